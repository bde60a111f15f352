// Talks to the scripts in mainworld/, which run among the page's own. Only text crosses, as the detail of an event.

/** Starts the names of those events. start assigns it. */
let channel = "";

/**
 * @param {string} type
 * @param {(detail: string, element: Element | null) => void} listener
 * @param {AbortSignal} [signal]
 */
function onMainWorld(type, listener, signal) {
  performance.addEventListener(`${channel}:${type}`, (/** @type {any} */ event) => listener(String(event.detail), event.relatedTarget ?? null), { signal });
}

/** @type {string | null} */
let probeAnswer = null;

function listenToProbe() {
  onMainWorld("answer", (answer) => (probeAnswer = answer));
}

/**
 * @param {Element | null} element
 * @returns {string | null} null where the probe is turned off or was never run
 */
function askProbe(element) {
  probeAnswer = null;
  performance.dispatchEvent(new MouseEvent(`${channel}:question`, { relatedTarget: element }));
  return probeAnswer;
}

/**
 * What the page's scripts have scheduled. Without the probe, anything may be.
 * @returns {{timerMs: number, frame: boolean, shadow: boolean}} timerMs is the longest delay of a short timer, or -1
 */
function scheduled() {
  const [timerMs, frame, shadow] = JSON.parse(askProbe(null) ?? `[${animationDelayMs},false,true]`);
  return { timerMs, frame, shadow };
}

/**
 * A div with nothing but a listener is a control too, and no attribute says so.
 * @param {Element} element
 */
function listens(element) {
  return listenersOf(element).includes("press") || element.hasAttribute("onclick");
}

/**
 * The kinds of event that the element itself listens to: press, key, keyup and text.
 * @param {Element} element
 */
function listenersOf(element) {
  return (askProbe(element) ?? "").split(" ");
}

/**
 * Sends text to Session.Watch.
 * @param {string} text which must differ from that of other reports
 * @returns {Promise<void>} resolves when Go has handled it
 */
function sendReport(text) {
  return new Promise((resolve) => {
    const done = new AbortController();
    onMainWorld("handled", (handled) => handled === text && (done.abort(), resolve()), done.signal);
    performance.dispatchEvent(new CustomEvent(`${channel}:report`, { detail: text }));
  });
}
