const people = ["Ann Lee", "Ann", "Bo Chen", "Carla Diaz", "Dev Patel", "Eva Novak", "Femi Ade", "Gus Berg"];
// The "Last seen" column differs from one visit to the next, as it would on a live site.
const gridOptions = (minutes) => ({
  pagination: true,
  paginationPageSize: 6,
  rowSelection: "multiple",
  floatingFilter: true,
  defaultColDef: { sortable: true, filter: true, floatingFilter: true, width: 190 },
  columnDefs: [
    { field: "ticket", headerName: "Ticket", checkboxSelection: true, headerCheckboxSelection: true },
    { field: "owner", headerName: "Owner" },
    { field: "city", headerName: "City" },
    { field: "hours", headerName: "Hours", filter: "agNumberColumnFilter" },
    { field: "seen", headerName: "Last seen" },
    { headerName: "Actions", filter: false, cellRenderer: () => "<button>Edit</button> <button>Close</button>" },
  ],
  rowData: Array.from({ length: 20 }, (_, n) => ({
    ticket: `T-${4100 + n}`, owner: people[n % 8], city: ["Oslo", "Lima", "Pune"][n % 3], hours: 2 + (n % 4), seen: `${minutes + 7 * n} minutes ago`,
  })),
});
