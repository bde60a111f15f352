const events = [["Планёрка", "04"], ["Планёрка", "11"], ["Отчёт за квартал", "13"], ["Обед с Анной", "13"], ["Отпуск", "21"]]
  .map(([title, day], n) => ({ title, start: `2024-03-${day}T1${n}:00`, url: `/events/${500 + n}` }));
const list = new URL(location).searchParams.has("list");
