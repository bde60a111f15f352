// One page for both versions. `syntax` holds what they spell differently.
function app(ui, syntax) {
  const h = (name, ...rest) => React.createElement(ui[name] ?? name, ...rest);
  const ignore = () => {};
  const icon = (name, props) => h("IconButton", props, h("Icon", null, name));
  const field = (label, props, ...options) => h("TextField", { label, style: { margin: 8, width: 200 }, ...props }, ...options);
  const choice = (kind, label, value) => h("FormControlLabel", { control: h(kind), label, value });
  const row = (...cells) => h("TableRow", null, ...cells.map((cell) => h("TableCell", null, cell)));
  const trips = [["Göteborg", "1 240 kr"], ["Malmö", "860 kr"], ["Umeå", "2 915 kr"]];
  return h("div", null,
    h("AppBar", { position: "static" }, h("Toolbar", null,
      icon("menu", { color: "inherit" }),
      h("Typography", { variant: syntax.heading, color: "inherit", style: { flexGrow: 1 } }, "Reseräkningar"),
      h("Button", { color: "inherit" }, "Logga ut"))),
    h("Tabs", { value: 0 }, h("Tab", { label: "Mina resor" }), h("Tab", { label: "Att attestera" })),
    h("form", { style: { padding: 16 } },
      field("Namn"),
      field("Resmål"),
      field("Färdmedel", { select: true, value: "train" }, h("MenuItem", { value: "train" }, "Tåg"), h("MenuItem", { value: "car" }, "Bil")),
      field("Belopp", { type: "number" }),
      syntax.fifth && field("Projekt"),
      h("RadioGroup", { row: true, value: "home" }, choice("Radio", "Inrikes", "home"), choice("Radio", "Utrikes", "abroad")),
      choice("Checkbox", "Kvitto finns"),
      choice("Switch", "Traktamente"),
      syntax.fifth && h("Button", null, "Spara utkast"),
      h("Button", { variant: "contained", color: "primary" }, "Skicka in"),
      h("Button", null, "Rensa")),
    h("Chip", { label: "Ej utbetalda", onDelete: ignore }),
    h("Table", null,
      h("TableHead", null, row(h("Checkbox"), h("TableSortLabel", { active: true }, "Resmål"), h("TableSortLabel", null, "Belopp"), "")),
      h("TableBody", null, ...trips.map((trip) => row(h("Checkbox"), ...trip, h("div", null, icon("edit"), icon("delete")))))),
    h("TablePagination", {
      component: "div", count: 23, page: 1, rowsPerPage: 5, rowsPerPageOptions: [5, 10], labelRowsPerPage: "Rader per sida:",
      labelDisplayedRows: ({ from, to, count }) => `${from}–${to} av ${count}`,
    }),
    h("Dialog", { open: new URL(location).searchParams.has("dialog") },
      h("DialogTitle", null, "Ändra resa"),
      h("DialogContent", null, field("Resmål"), field("Orsak")),
      h("DialogActions", null, h("Button", null, "Avbryt"), h("Button", { color: "primary" }, "Spara"))));
}
