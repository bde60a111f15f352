const columns = [
  { label: "Ticket", field: "ticket" },
  { label: "Customer", field: "customer", filter: { placeholder: "Filter customer" } },
  { label: "Subject", field: "subject", filter: {} },
  { label: "Status", field: "status", filter: { items: ["Open", "Waiting", "Closed"] } },
  { label: "Hours", field: "hours", type: "number" },
  { label: "Actions", field: "actions", sortable: false },
];
const rows = Array.from({ length: 23 }, (_, n) => ({
  ticket: `T-${701 + n}`,
  customer: ["North Bakery", "Harbour Taxis", "Elm Dental", "City Florist", "Mill Garage"][n % 5],
  subject: ["Printer jams", "Cannot sign in", "Slow network", "Missing invoice"][n % 4],
  status: ["Open", "Waiting", "Closed"][n % 3],
  hours: 1 + (n * 3) % 8,
}));
