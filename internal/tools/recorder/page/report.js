// Tells Go what happens, in order, and keeps an element on the page until Go has named it.

const later = window.setTimeout.bind(window);
const documentId = String(Math.random());
// Past this, a held action goes ahead although Go has not answered.
const longestHoldMs = 3000;

let reportsSent = 0;
/** @type {Promise<void>} Go deals with reports in order, so this stands for all so far */
let lastReport = Promise.resolve();
/** @type {Set<Promise<unknown>>} what must reach Go before the page may change: names, and the bytes of files */
const awaited = new Set();
/** @type {WeakMap<Element, {name: string, done: boolean}>} the elements that Go has been asked to name, as they were then */
const introduced = new WeakMap();
/** @type {(() => void) | null} */
let heldAction = null;
let replaying = false;
/** @type {(() => void)[]} */
const deferred = [];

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
  return (lastReport = rpa.sendReport(text));
}

/**
 * Reports an action, after whatever the person did before it.
 * @param {string} kind
 * @param {Element | null} element
 * @param {object} [details]
 */
function act(kind, element, details) {
  catchUp();
  reportLoad(element);
  reportScrolls(element);
  if (element) reportHovers(element);
  if (element && !introduced.has(element)) introduce(element);
  report(kind, element, details);
  expectLoad();
}

/** @param {string} what an action that no step can repeat, as the subject of a sentence */
function cannotRecord(what) {
  act("missing", null, { text: what });
}

/**
 * Waits until the page has handled the event in progress.
 * @param {() => void} decide
 */
function afterEvent(decide) {
  deferred.push(decide);
  later(runDeferred, 0);
}

function runDeferred() {
  for (const decide of deferred.splice(0)) decide();
}

/** Decides on all earlier input, so that steps keep their order. */
function catchUp() {
  runDeferred();
  noteRequests(requestObserver.takeRecords());
  closeQuestion();
  settleLineBreak();
}

/**
 * Has Go derive a locator and a fingerprint. A person's pointer or focus comes well before the action, so this is mostly done by then.
 * @param {Element} element
 */
function introduce(element) {
  // A container's name is all that it shows, and no part of its locator.
  const name = element.childElementCount > 1 && !rpa.roleOf(element) ? "" : rpa.nameOf(element);
  if (introduced.get(element)?.name === name) return;
  const naming = { name, done: false };
  introduced.set(element, naming);
  holdUntil(report("sighted", element).then(() => (naming.done = true)));
}

/**
 * A locator that was unique may no longer be, although the element is as it was.
 * @param {Element} element
 */
function introduceAnew(element) {
  introduced.delete(element);
  introduce(element);
}

/** @param {Promise<unknown>} work */
function holdUntil(work) {
  awaited.add(work);
  work.then(() => (awaited.delete(work), awaited.size || release()));
}

/**
 * Delays an event that may remove elements, until Go has generated their locators.
 * @param {Event} event
 * @param {() => void} replay
 * @returns {boolean} whether it did
 */
function holdBack(event, replay) {
  if (!awaited.size) return false;
  event.preventDefault();
  event.stopImmediatePropagation();
  release();
  heldAction = replay;
  later(() => heldAction === replay && release(), longestHoldMs);
  return true;
}

function release() {
  const replay = heldAction;
  if (!replay) return;
  heldAction = null;
  actedAt = performance.now();
  if (question) question.askedAt = actedAt;
  replaying = true;
  try {
    replay();
  } finally {
    replaying = false;
  }
}
