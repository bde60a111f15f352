addEventListener("trix-initialize", ({ target }) => {
  target.editor.loadHTML("<div>The office is closed on Friday.</div>");
  if (!location.search.includes("dialog")) return;
  target.focus();
  target.editor.setSelectedRange([4, 10]);
  target.editorController.toolbarController.showDialog("href");
});
