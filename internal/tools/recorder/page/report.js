// Tells Go what happens, in order, and keeps an element on the page until Go has named it.

const later = window.setTimeout.bind(window);
const documentId = String(Math.random());
// Past this, a held action goes ahead although Go has not answered.
const longestHoldMs = 3000;

let reportsSent = 0;
let unnamed = 0;
/** @type {WeakSet<Element>} the elements that Go has been asked to name as they are now */
const introduced = new WeakSet();
/** @type {(() => void) | null} */
let heldAction = null;
let replaying = false;

/**
 * @param {string} kind
 * @param {Element | null} [element]
 * @param {object} [details]
 * @returns {Promise<void>} resolves when Go has dealt with it
 */
function report(kind, element = null, details = {}) {
  const text = JSON.stringify({ kind, document: documentId, sequence: reportsSent, element: element && rpa.summarize(element), ...details });
  // Go waits for each number in turn, so none is used up before its report is ready.
  reportsSent++;
  return rpa.sendReport(text);
}

/**
 * Has Go derive a locator and a fingerprint. A person's pointer or focus comes well before the action, so this is mostly done by then.
 * @param {Element} element
 */
function introduce(element) {
  if (introduced.has(element)) return;
  introduced.add(element);
  unnamed++;
  report("sighted", element).then(() => --unnamed || release());
}

/**
 * Delays an event that may remove elements, until Go has generated their locators.
 * @param {Event} event
 * @param {() => void} replay
 */
function holdBack(event, replay) {
  if (!unnamed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  release();
  heldAction = replay;
  later(() => heldAction === replay && release(), longestHoldMs);
}

function release() {
  const replay = heldAction;
  heldAction = null;
  replaying = true;
  try {
    replay?.();
  } finally {
    replaying = false;
  }
}
