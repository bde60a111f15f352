const buttons = ("viewHTML formatting bold italic underline strikethrough link insertImage justifyLeft justifyCenter justifyRight " +
  "justifyFull unorderedList orderedList horizontalRule removeformat").split(" ");

function start(btns) {
  const editor = $("textarea").trumbowyg({ lang: "fr", btns });
  if (!new URL(location).searchParams.has("dialog")) return;
  addEventListener("load", () => {
    $(".trumbowyg-editor")[0].focus();
    editor.data("trumbowyg").insertImage();
  });
}
