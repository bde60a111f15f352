// `settings` holds what only one version knows.
function start(settings) {
  const editor = grapesjs.init({
    container: "#editor",
    height: "860px",
    components: "<h1>Spring sale</h1><p>Everything for the garden.</p>",
    storageManager: { autoload: false, autosave: false },
    ...settings,
  });
  editor.on("load", () => {
    const heading = editor.getComponents().at(0);
    editor.select(heading);
    editor.Panels.getButton("views", "open-sm").set("active", true);
  });
}
