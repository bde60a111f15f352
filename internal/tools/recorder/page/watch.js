// Starts and ends the recording of a document, and reports assertions, dialogs and navigation.

/** @type {[string, (event: any) => void][]} */
const listeners = [];

/** @param {Event} event */
function targetOf(event) {
  const target = event.composedPath()[0];
  return target instanceof Element ? target : document.documentElement;
}

/**
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type]) => void} listener
 */
function listen(type, listener) {
  listeners.push([type, listener]);
}

/**
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type], target: Element) => void} listener
 */
function onTrusted(type, listener) {
  listen(type, (event) => event.isTrusted && !replaying && listener(event, targetOf(event)));
}

/** A listener that is there already is not added twice. */
function attachListeners() {
  for (const [type, listener] of listeners) addEventListener(type, listener, true);
}

/** @param {Element} hit */
function assertOn(hit) {
  scanForReveals();
  const control = rpa.controlOf(hit);
  const { x, y, width, height } = hit.getBoundingClientRect();
  rpa.highlight({ x: x + width / 2, y: y + height / 2 });
  if (rpa.checkedState(control) !== null) return act("assert", control, { read: "checked", checked: rpa.checkedState(control) });
  if (control instanceof HTMLSelectElement) return act("assert", control, { read: "selected", text: control.selectedOptions[0]?.label.trim() ?? "" });
  if (control.matches("input, textarea") && rpa.takesText(control)) {
    return act("assert", control, isSecret(control) ? { read: "visible" } : { read: "value", text: rpa.valueOf(control) });
  }
  const shown = rpa.pressedControl(hit) ?? hit;
  introduce(shown);
  act("assert", shown, { read: "text", text: rpa.textOf(shown) });
}

/** @param {string} answer */
function onDialog(answer) {
  noteChange();
  finishPress();
  catchUp();
  report("dialog", null, { checked: answer !== "dismissed", texts: answer.startsWith("=") ? [answer.slice(1)] : [] });
}

/** @param {any} from @param {any} to */
function direction(from, to) {
  return from && to && from.index >= 0 && to.index > from.index ? "forward" : "back";
}

/** The old page gets no event for the address bar or the browser's buttons, so the new page reports how it was reached. */
function watchNavigation() {
  const navigation = /** @type {any} */ (window).navigation;
  navigation.addEventListener("navigate", (/** @type {any} */ event) => {
    const byHand = event.navigationType === "traverse" && event.userInitiated;
    if (!byHand) noteChange();
    if (!event.destination.sameDocument) ((lineBreak = null), catchUp(), finishPress());
    if (window !== top) return;
    if (event.destination.sameDocument && byHand) report("arrived", null, { read: direction(navigation.currentEntry, event.destination) });
    else if (!event.destination.sameDocument && !byHand) report("leaving");
  });
}

function reportArrival() {
  const navigation = /** @type {any} */ (window).navigation;
  const { navigationType, from, entry } = navigation.activation ?? {};
  if (navigationType === "traverse") report("arrived", null, { read: direction(from, entry) });
  else if (navigationType === "reload") report("arrived", null, { read: "reload" });
  else if (/^https?:/.test(location.href)) report("arrived", null, { read: document.referrer ? "" : "goto", text: location.href });
}

/** Runs again where a frame's first document hands its window on to the next. */
function startWatching() {
  if (!listeners.length) {
    // What is held or undecided goes first, to keep the order.
    for (const type of /** @type {const} */ (["pointerdown", "keydown"])) onTrusted(type, () => (release(), catchUp()));
    onTrusted("beforeinput", release);
    for (const watch of [watchAnswers, watchLoads, watchClicks, watchDrags, watchHovers, watchScrolling, watchEditors, watchKeys, watchFields, watchNavigation]) watch();
    rpa.onMainWorld("dialog", onDialog);
  }
  attachListeners();
  observeChanges(document);
  if (window === top) reportArrival();
}

/** Resolves when Go has all that the person did here. */
async function stopWatching() {
  while (awaited.size) await Promise.all(awaited);
  release();
  catchUp();
  checkEditors();
  await lastReport;
}
