function showTable(isNew) {
  const customers = ["Bäckerei Vogt", "Druckerei Lenz", "Elektro Haas", "Gärtnerei Roth", "Hotel Seeblick", "Möbel Krause", "Praxis Sommer"];
  const cities = ["Bremen", "Erfurt", "Kassel", "Ulm"];
  const data = Array.from({ length: 28 }, (_, n) => [`L-${4101 + n}`, customers[n % 7], cities[n % 4], 3 + (n * 7) % 19]);
  const own = (text) => ({ text, action() {} });
  const buttons = [own("Neue Lieferung"), "copy", "csv", "print", own("Importieren"), "colvis", own("Neu laden")];
  const actions = '<a href="#" title="Anzeigen"><i class="fa fa-eye"></i></a> <button>Bearbeiten</button> <button><i class="fa fa-trash"></i></button>';
  $("#lieferungen").DataTable({
    data,
    columns: [{ title: "Nummer" }, { title: "Kunde" }, { title: "Ort" }, { title: "Pakete" }, { title: "Aktionen", data: null, orderable: false, defaultContent: actions }],
    language: { url: `/deliveries-${isNew ? "new" : "old"}/i18n/de-DE.json` },
    lengthMenu: [5, 10, 25],
    pagingType: "full_numbers",
    buttons: buttons.filter((_, n) => !isNew || n % 5 !== 4),
    ...(isNew ? { layout: { top2Start: "buttons" } } : { dom: "Blfrtip" }),
  });
}
