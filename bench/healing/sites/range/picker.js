// One picker for both versions. Its dates are fixed, so the page is the same on every day.
function openPicker({ fifth }) {
  moment.locale("pt-br");
  const today = () => moment("2024-03-14");
  const lastMonth = () => today().subtract(1, "month");
  const ranges = [
    ["Hoje", [today(), today().endOf("day")]],
    ["Ontem", [today().subtract(1, "day"), today().subtract(1, "day").endOf("day")]],
    ["Últimos 7 dias", [today().subtract(6, "days"), today()]],
    ["Últimos 30 dias", [today().subtract(29, "days"), today()]],
    ["Este mês", [today().startOf("month"), today().endOf("month")]],
    ["Mês passado", [lastMonth().startOf("month"), lastMonth().endOf("month")]],
  ].filter((_, index) => fifth || index % 5 !== 4);
  const field = $("[name=periodo]").daterangepicker({
    startDate: moment("2024-03-05 09:00"), endDate: moment("2024-04-10 18:30"), ranges: Object.fromEntries(ranges),
    timePicker: true, timePicker24Hour: true, timePickerIncrement: 15,
    locale: { format: "DD/MM/YYYY HH:mm", applyLabel: "Aplicar", cancelLabel: "Cancelar", customRangeLabel: "Personalizado" },
  });
  addEventListener("load", () => field.data("daterangepicker").show());
}
