// The frame around the screens: which one the address names, keeping it up to date, and saying when the server is away.

const refreshInterval = 2500;

const app = {
  screen: /** @type {PageScreen | undefined} */ (undefined),
  loaded: false,
  /** Why the screen could not be loaded. @type {Refusal | undefined} */
  refusal: undefined,
  away: false,
  answeredAt: new Date().toISOString(),
  loading: Promise.resolve(),
  waiting: 0,
  noticeTimer: 0,
};

/** @returns {PageScreen} */
function screenInAddress() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [kind, ...rest] = path.split("/");
  // Unlike decodeURIComponent, this takes a link that was cut short.
  const name = new URLSearchParams(`name=${rest.join("/")}`).get("name");
  if (kind === "runs") return name ? runScreen(name) : historyScreen(new URLSearchParams(query));
  if (kind === "flows" && name) return formScreen(name);
  return kind === "todo" ? todoScreen() : kind === "heals" ? healsScreen() : flowsScreen();
}

/** @param {string} route @param {string} word @param {number} [count] */
function tabLink(route, word, count) {
  return having(link(route, "", `${word} `, count && make("span", "count", String(count))), { ariaCurrent: app.screen?.tab === route ? "page" : null });
}

function redraw() {
  const { screen, loaded, refusal, away, answeredAt } = app;
  patch(part("tabs"), tabLink("", "Flows"), tabLink("todo", "To do", todoCount()), tabLink("runs", "History"), tabLink("heals", "Heals", heals.edits.flatMap((edit) => edit.heals).length));
  patch(part("outage"), away && noteBox("failed", "The server does not answer.", `What you see is from ${whenText(answeredAt)}. This page keeps trying.`));
  if (loaded && screen) patch(part("screen"), refusal?.failures.map(problemBox), ...screen.draw());
  else patch(part("screen"), refusal ? [...heading("This cannot be shown"), ...refusal.failures.map(problemBox)] : make("p", "quiet", "Loading…"));
  document.title = (todoCount() > 0 ? `(${todoCount()}) ` : "") + factsText(part("screen").querySelector("h1")?.lastChild?.textContent, "rpa");
}

async function load() {
  const { screen } = app;
  const [own, ...others] = await Promise.allSettled([screen?.load(), loadTodo(), Date.now() - heals.loadedAt > 20_000 && screen?.tab !== "heals" && loadHeals()]);
  if (screen !== app.screen) return screen?.leave?.();
  const errors = [own, ...others].flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : []));
  app.away = errors.some((error) => error instanceof Unreachable);
  if (!app.away) app.answeredAt = new Date().toISOString();
  app.refusal = own.status === "rejected" && own.reason instanceof Refusal ? own.reason : undefined;
  app.loaded ||= own.status === "fulfilled";
  for (const error of errors) if (!(error instanceof Unreachable || error instanceof Refusal)) reportError(error);
  redraw();
}

/** Loads come one after another, so that an old answer never replaces a newer one. */
function refresh() {
  app.waiting++;
  app.loading = app.loading.then(load).catch(reportError).finally(() => app.waiting--);
  return app.loading;
}

/** @param {string} kind @param {string} text */
function notify(kind, text) {
  part("notice").replaceChildren(text && make("p", `note ${kind}`, text));
  clearTimeout(app.noticeTimer);
  app.noticeTimer = setTimeout(() => part("notice").replaceChildren(), kind === "passed" ? 6000 : 20_000);
}

function showScreen() {
  app.screen?.leave?.();
  if (app.screen) part("screen").focus();
  Object.assign(app, { screen: screenInAddress(), loaded: false, refusal: undefined });
  scrollTo(0, 0);
  notify("passed", "");
  redraw();
  refresh();
}

addEventListener("hashchange", showScreen);
document.addEventListener("visibilitychange", refresh);
// A hidden tab still shows the count in its title, so it goes on, but slowly.
setInterval(() => document.hidden || app.waiting > 0 || refresh(), refreshInterval);
setInterval(() => document.hidden && refresh(), 60_000);
showScreen();
