// Statuses, times and values in plain words.

Object.assign(statusStyles, {
  queued: { word: "Waiting to start", sign: "…" },
  running: { word: "Running", sign: "▸" },
  paused: { word: "Needs approval", sign: "‖" },
  interrupted: { word: "Cut off", sign: "■" },
  cancelled: { word: "Cancelled", sign: "–" },
  missed: { word: "Missed", sign: "!" },
});

/** @param {ApiRun} run */
function isActive(run) {
  return ["queued", "running", "paused"].includes(run.status);
}

/** A run that sent nothing must not look as if it had. @param {ApiRun} run */
function shownStatus(run) {
  return run.status === "passed" && run.counts?.skipped === run.total ? "skipped" : run.status;
}

/** Only a plain first word is changed, and not the name of a file. @param {string} text */
function capitalized(text) {
  return text.replace(/^(?!rpa\b)\p{Ll}(?=\p{Ll}*(:? |$))/u, (letter) => letter.toUpperCase());
}

/** A name such as invoice_number, as a label. @param {string} name */
function labelText(name) {
  return capitalized(name.replaceAll("_", " ").trim() || name);
}

/** In the reader's own time zone. @param {string} time */
function whenText(time) {
  const at = new Date(time), now = new Date();
  /** @param {Date} date */
  const dayOf = (date) => Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / 86_400_000;
  const day = ["yesterday", "today", "tomorrow"][dayOf(at) - dayOf(now) + 1] ??
    at.toLocaleDateString([], { weekday: "short", day: "numeric", month: "short", year: at.getFullYear() === now.getFullYear() ? undefined : "numeric" });
  return `${day} at ${at.toLocaleTimeString([], { timeStyle: "short" })}`;
}

/** @param {ApiRun} run */
function runTime(run) {
  return run.scheduled_for ?? run.created_at;
}

/** @param {unknown} value */
function valueText(value) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (Array.isArray(value) && value.every((item) => typeof item === "string" && !item.includes(","))) return value.join(", ");
  return typeof value === "string" ? value : JSON.stringify(value ?? undefined) ?? "";
}

/** @param {number} bytes */
function sizeText(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** @param {{row?: ?number, key?: ?string}} row */
function rowText({ row, key }) {
  return row ? `Row ${row}${key ? ` (${key})` : ""}` : "";
}

/** How the rows of a table have ended so far. @param {ApiRun} run */
function countsText({ total, counts = {} }) {
  const ended = Object.entries(counts).filter(([, n]) => n > 0).map(([status, n]) => `${n.toLocaleString("en")} ${styleOf(status).word.toLowerCase()}`);
  return total > 1 ? countText(total, "row") + (ended.length > 0 ? `: ${ended.join(", ")}` : "") : "";
}

/** The usual schedules in words, and any other as it is written. @param {{cron: string, timezone?: string}} schedule */
function scheduleText({ cron, timezone }) {
  const [minute, hour, day, month, weekday] = cron.toLowerCase().trim().split(/\s+/);
  const zone = ` (${timezone?.replaceAll("_", " ") || "the server's"} time)`;
  const single = /^\d+$/, everyMinutes = /^\*\/(2|3|4|5|6|10|12|15|20|30)$/.exec(minute);
  if (minute.startsWith("@")) return minute === "@midnight" ? `Daily${zone}` : capitalized(minute.slice(1)) + zone;
  if (hour + day + month + weekday === "****") {
    if (minute === "*") return "Every minute";
    if (everyMinutes) return `Every ${everyMinutes[1]} minutes`;
    if (single.test(minute)) return "Every hour";
  }
  const names = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
  const weekdays = weekday.replace(/\w+/g, (word) => names[Number(word)] ?? names.find((name) => name.toLowerCase().startsWith(word)));
  const days = day === "*" && weekday === "*" ? "Every day"
    : day === "*" && !weekday.includes("/") && !weekday.includes("*") ? weekdays.replaceAll("-", " to ").replaceAll(",", ", ")
    : single.test(day) && weekday === "*" && `On day ${day} of each month`;
  if (!days || month !== "*" || !single.test(minute) || !/^[\d,]+$/.test(hour)) return `On the schedule ${cron}${zone}`;
  return `${days} at ${hour.split(",").map((h) => `${h.padStart(2, "0")}:${minute.padStart(2, "0")}`).join(", ")}${zone}`;
}
