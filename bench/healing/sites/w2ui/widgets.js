// `label` is the property that holds a column's or a tab's title.
const widgets = (label) => ({
  tabs: { name: "tabs", active: "open", tabs: [{ id: "open", [label]: "Open" }, { id: "paid", [label]: "Paid", closable: true }, { id: "late", [label]: "Overdue", closable: true }] },
  grid: {
    name: "grid",
    show: { toolbar: true, toolbarAdd: true, toolbarSave: true, selectColumn: true, footer: true },
    columns: [["number", "Invoice"], ["client", "Client"], ["sum", "Amount"]].map(([field, title]) => ({ field, [label]: title, size: "33%", sortable: true, searchable: true })),
    records: ["Northwind", "Contoso", "Fabrikam", "Litware"].map((client, n) => ({ recid: n + 1, number: `IN-${520 + n}`, client, sum: 140 * (n + 1) })),
  },
  form: {
    name: "form",
    header: "New client",
    fields: [["company", "text", "Company"], ["email", "email", "Email"], ["credit", "int", "Credit limit"], ["since", "date", "Client since"], ["vip", "checkbox", "Key account"], ["notes", "textarea", "Notes"]]
      .map(([name, type, title]) => ({ name, field: name, type, html: { [label === "text" ? "label" : "caption"]: title } })),
    actions: { Reset() {}, Save() {} },
  },
});
