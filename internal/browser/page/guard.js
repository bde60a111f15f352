// Checks real input before the page gets it. Input that would reach another element than the one that was aimed at
// is cancelled, so that it can be sent again. Input that arrives is noted, so that it never is.

/**
 * Blocked input missed from its start, and interrupted input lost the focus on the way.
 * Held input was stopped short of sending a field that had just changed.
 * @typedef {"pending" | "landed" | "blocked" | "interrupted" | "held"} Verdict
 */

const keyEvents = ["keydown", "keypress", "keyup", "beforeinput"];
const guardedEvents = {
  press: ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"],
  move: ["pointermove", "mousemove"],
  text: ["beforeinput"],
  keys: keyEvents,
  typing: keyEvents,
};

// An abandoned watch must not go on cancelling a person's input.
const watchLimitMs = 30_000;

/**
 * @typedef {object} Watch
 * @property {Element[]} wanted
 * @property {keyof typeof guardedEvents} input
 * @property {Verdict} verdict
 * @property {number} until
 * @property {object[]} [changed] the fields that had changed when the input was about to send them
 * @property {Set<string>} [repeated] events that the page has already had, before the input was held
 */

/** @type {Watch | null} */
let watch = null;
/** @type {Watch | null} */
let lastWatch = null;
/** @type {Event | null} the last request to leave this document */
let departure = null;

/** @type {((event: Event) => void) | null} */
let firstListener = null;

/** @param {((event: Event) => void) | null} listener hears the guarded events before the page does, and may stop them */
function listenFirst(listener) {
  firstListener = listener;
}

/** @param {Event} event */
function guardEvent(event) {
  firstListener?.(event);
  if (!watch || !event.isTrusted || !guardedEvents[watch.input].includes(event.type) || now() > watch.until) return;
  // The last key of a complete card number may come up in the frame of the next field.
  if (event.type === "keyup" && !watch.wanted.length) return;
  const path = event.composedPath();
  const onTarget = watch.input === "typing" && entering ? keepsFocus(entering) : watch.wanted.some((element) => path.includes(element));
  if (watch.verdict === "pending") watch.verdict = onTarget ? "landed" : "blocked";
  else if (watch.verdict === "landed" && watch.input === "typing" && !onTarget && event.type !== "keyup") watch.verdict = "interrupted";
  if (watch.verdict === "landed" && !watch.changed && comesBeforeSending(event)) {
    watch.changed = changedEntries();
    if (watch.changed.length && onTarget) watch.verdict = "held";
  }
  const repeated = watch.repeated?.delete(event.type);
  if (watch.verdict !== "landed" || repeated) event.stopImmediatePropagation();
  if (watch.verdict !== "landed" || (repeated && event.type === "mousedown")) event.preventDefault();
}

/**
 * By now the field has lost the focus or handled its Enter, and the click or the form's submission is yet to come.
 * @param {Event} event
 */
function comesBeforeSending(event) {
  const target = event.composedPath()[0];
  return event.type === "pointerup" || (event.type === "keypress" && isEnter(event) && target instanceof HTMLInputElement && target.form !== null);
}

/** @param {Event} event */
function noteDeparture(event) {
  const { destination, downloadRequest } = /** @type {any} */ (event);
  if (!destination.sameDocument && downloadRequest === null && /^(https?|file):/.test(destination.url)) departure = event;
}

/** Runs before the page's scripts, so that its listeners come first, and again when armed, since document.open drops listeners. */
function installGuard() {
  for (const type of new Set(Object.values(guardedEvents).flat())) addEventListener(type, guardEvent, true);
  listenForEntries();
  /** @type {any} */ (window).navigation?.addEventListener?.("navigate", noteDeparture);
}

/**
 * @param {Element[]} wanted where the input may land; none where it is meant for another frame
 * @param {keyof typeof guardedEvents} input
 */
function arm(wanted, input) {
  installGuard();
  departure = null;
  watch = { wanted, input, verdict: scriptsRun() ? "pending" : "landed", until: now() + watchLimitMs };
}

/** Arms the guard for held input that is sent again, so that the page gets only the part that it has not had. */
function armForRest() {
  if (!lastWatch) return;
  arm(lastWatch.wanted, lastWatch.input);
  Object.assign(watch ?? {}, { changed: [], repeated: new Set(["pointerdown", "mousedown", "keydown"]) });
}

/** Keeps all keys from this frame, while they are meant for another. */
function refuseKeys() {
  arm([], "keys");
}

async function nextTask() {
  if (scriptsRun()) await new Promise((resolve) => nativeSetTimeout(resolve, 0));
}

/** Says what became of the input, and whether the page has begun to navigate. */
async function disarm() {
  const { verdict = "unknown", changed = [] } = watch ?? {};
  lastWatch = watch;
  watch = dispatching = null;
  // A form is submitted in a task of its own.
  await nextTask();
  const leaving = departure !== null && !departure.defaultPrevented;
  departure = null;
  return { verdict, leaving, changed };
}
