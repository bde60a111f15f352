const asked = new URLSearchParams(location.search);
if (asked.has("confirm")) alertify.confirm("Delete the file budget.ods?", () => {});
else if (asked.has("prompt")) alertify.prompt("New name of the folder");
else alertify.alert("The upload has finished.");
