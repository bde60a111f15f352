// Stands between trusted input and the page. Input that would reach another element than the one that
// was aimed at is swallowed, so it can be sent again; input that arrives is noted, so it never is.

/** @typedef {"pending" | "landed" | "blocked"} Verdict */

const guardedEvents = {
  press: ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"],
  move: ["pointermove", "mousemove"],
  text: ["beforeinput"],
  keys: ["keydown", "keypress", "keyup", "beforeinput"],
};

/** @type {{wanted: Element[], events: string[], verdict: Verdict, until: number} | null} */
let watch = null;
/** @type {Event | null} the last request to leave this document */
let departure = null;

/** @param {Event} event */
function guardEvent(event) {
  if (!watch || !event.isTrusted || !watch.events.includes(event.type)) return;
  if (watch.verdict === "pending") {
    if (now() > watch.until) return;
    const path = event.composedPath();
    watch.verdict = watch.wanted.some((element) => path.includes(element)) ? "landed" : "blocked";
  }
  if (watch.verdict === "blocked") {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** @param {Event} event */
function noteDeparture(event) {
  const { destination, downloadRequest } = /** @type {any} */ (event);
  if (!destination.sameDocument && downloadRequest === null && /^(https?|file):/.test(destination.url)) departure = event;
}

/** Runs before the page's scripts, so as to be first in line, and again when armed, since document.open drops listeners. */
function installGuard() {
  for (const type of new Set(Object.values(guardedEvents).flat())) addEventListener(type, guardEvent, true);
  /** @type {any} */ (window).navigation?.addEventListener?.("navigate", noteDeparture);
}

/**
 * @param {Element[]} wanted where the input may land; none where it is meant for a frame inside this one
 * @param {keyof typeof guardedEvents} input
 */
function arm(wanted, input) {
  installGuard();
  departure = null;
  // An abandoned watch must not go on swallowing a person's input.
  watch = { wanted, events: guardedEvents[input], verdict: scriptsRun() ? "pending" : "landed", until: now() + 30_000 };
}

/** Says what became of the input, and whether the page has begun to navigate. */
async function disarm() {
  const verdict = watch?.verdict ?? "unknown";
  watch = null;
  // A form is submitted in a task of its own.
  if (scriptsRun()) await new Promise((resolve) => nativeSetTimeout(resolve, 0));
  const leaving = departure !== null && !departure.defaultPrevented;
  departure = null;
  return { verdict, leaving };
}
