const groups = [
  ["style", ["style"]],
  ["font", ["bold", "italic", "underline", "strikethrough", "superscript", "subscript", "clear"]],
  ["fontname", ["fontname", "fontsize"]],
  ["color", ["color"]],
  ["para", ["ul", "ol", "paragraph", "height"]],
  ["insert", ["table", "link", "picture", "hr"]],
  ["view", ["undo", "redo", "fullscreen", "codeview", "help"]],
];

function start(dropFifth) {
  let count = 0;
  const toolbar = groups.map(([name, buttons]) => [name, buttons.filter(() => !dropFifth || ++count % 5)]);
  $("#text").summernote({ lang: "de-DE", height: 220, toolbar });
  if (new URL(location).searchParams.has("dialog")) $(".note-insert button").filter((_, button) => button.querySelector("[class*='-link']")).trigger("click");
}
