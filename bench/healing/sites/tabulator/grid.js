// `tick` is the name of the editor that is a checkbox.
const settings = (tick) => ({
  layout: "fitColumns",
  paginationSize: 4,
  data: Array.from({ length: 14 }, (_, n) => ({
    id: `SH-${700 + n}`, to: ["Lisbon", "Ghent", "Turin", "Bergen", "Porto"][n % 5], weight: 12 + n * 3, insured: n % 2 === 0,
  })),
  columns: [
    { title: "Shipment", field: "id", headerFilter: "input", formatter: "link", formatterParams: { urlPrefix: "/shipments/" } },
    { title: "Destination", field: "to", headerFilter: "input" },
    { title: "Weight", field: "weight", headerFilter: "number" },
    { title: "Insured", field: "insured", formatter: "tickCross", headerFilter: tick },
    { title: "", headerSort: false, formatter: () => "<button>Track</button>" },
  ],
});
