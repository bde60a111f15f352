const people = ["Ada Byrne", "Ben Okafor", "Cleo Marsh", "Dev Patel", "Eva Lund", "Finn Roy"];
document.querySelector("tbody").innerHTML = Array.from({ length: 38 }, (_, n) => `<tr><td><input type="checkbox"><td>T-${410 + n}<td>${people[n % 6]}
  <td>${n % 3 ? "Open" : "Closed"}<td><a href="/tickets/${410 + n}">View</a> <button>Assign</button>`).join("");
new simpleDatatables.DataTable("table", { perPage: 5, columns: [{ select: [0, 4], sortable: false }] });
