const buttons = "heading bold italic strike hr quote ul ol task indent outdent table image link code codeblock".split(" ");

const settings = {
  el: document.getElementById("editor"),
  height: "400px",
  initialEditType: "markdown",
  previewStyle: "tab",
  initialValue: "- Book the room\n- Send the agenda",
  usageStatistics: false,
};
