const names = ["Ana Souza", "Ana", "Bruno Lima", "Caio Reis", "Dora Melo", "Enzo Dias", "Flor Nunes"];
const showTable = (day) => $("#table").bootstrapTable({
  locale: "pt-BR", toolbar: "#toolbar", search: true, showRefresh: true, showToggle: true, showColumns: true, showPaginationSwitch: true,
  pagination: true, pageSize: 5, pageList: [5, 10], detailView: true,
  columns: [
    { checkbox: true }, { field: "id", title: "Fatura", sortable: true }, { field: "name", title: "Cliente", sortable: true },
    { field: "total", title: "Total", sortable: true }, { field: "seen", title: "Consultada em" },
    { title: "Ações", formatter: () => '<a href="#">Editar</a> <a href="#">Excluir</a>' },
  ],
  data: Array.from({ length: 22 }, (_, n) => ({ id: 7300 + n, name: names[n % 7], total: `R$ ${40 + 15 * (n % 3)},00`, seen: `${day}/03/2024 10:${10 + n}` })),
});
