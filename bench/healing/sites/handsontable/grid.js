function draw(settings) {
  const grid = new Handsontable(document.querySelector("#grid"), {
    data: [
      ["Schrauben", "Hamburg", 1200, true], ["Muttern", "Köln", 850, false], ["Dübel", "Hamburg", 430, true],
      ["Winkel", "Leipzig", 75, false], ["Scharniere", "München", 210, true],
    ],
    colHeaders: ["Artikel", "Lager", "Bestand", "Lieferbar"],
    columns: [{}, { type: "dropdown", source: ["Hamburg", "Köln", "Leipzig", "München"] }, { type: "numeric" }, { type: "checkbox" }],
    colWidths: 160,
    rowHeaders: true,
    columnSorting: true,
    dropdownMenu: true,
    filters: true,
    language: "de-DE",
    licenseKey: "non-commercial-and-evaluation",
    ...settings,
  });
  if (new URL(location).searchParams.has("menu")) {
    addEventListener("load", () => {
      grid.selectColumns(1);
      document.querySelectorAll(".ht_clone_top .changeType")[1].click();
    });
  }
}
