function start() {
  scheduler.config.first_hour = 8;
  scheduler.config.last_hour = 19;
  scheduler.init("plan", new Date(2024, 4, 15), "week");
  scheduler.parse([
    ["Boiler service", 13, 9], ["Roof survey", 14, 11], ["Meter reading", 15, 9], ["Lift inspection", 16, 14],
  ].map(([text, day, hour], n) => ({ id: n + 1, text, start_date: new Date(2024, 4, day, hour), end_date: new Date(2024, 4, day, hour + 2) })), "json");
  if (new URL(location).searchParams.has("dialog")) scheduler.showLightbox(2);
  else scheduler.select(2);
}
