// A person waits for the page to load what an action has asked for. A replay does so by itself only for an element that is yet to come.

// A search field may wait this long after a key before it asks.
const requestDelayMs = 1000;

const requestObserver = new PerformanceObserver((list) => noteRequests(list.getEntries()));
let actedAt = 0;
/** Whether the page went on changing for a while after the last action. */
let changedLate = false;
let loadReported = false;
let lastResponseAt = -Infinity;
/** @type {Set<Element>} */
let shownAtAction = new Set();

function expectLoad() {
  [actedAt, loadReported, changedLate, shownAtAction] = [performance.now(), false, false, shownElements];
}

/** @param {MutationRecord[]} records */
function noteLateChange(records) {
  const elapsed = performance.now() - actedAt;
  changedLate ||= elapsed > 100 && elapsed < 2 * requestDelayMs && records.some(({ type }) => type === "childList");
}

/** @param {number} startedAt of a request by a script, which has ended */
function noteRequest(startedAt) {
  lastResponseAt = performance.now();
  if (question) noteChange(startedAt);
  // A click is reported after its press, on which the page may have acted already.
  if (loadReported || startedAt < actedAt - answerMs || startedAt > actedAt + requestDelayMs) return;
  loadReported = true;
  report("loaded");
}

/** @param {Element | null} subject of the action that follows */
function reportLoad(subject) {
  if (loadReported && subject && !shownAtAction.has(hoversFor(subject)[0] ?? subject)) report("appeared");
}

/** @param {PerformanceEntry[]} entries */
function noteRequests(entries) {
  for (const { initiatorType, startTime } of /** @type {PerformanceResourceTiming[]} */ (entries)) {
    if (/fetch|xmlhttprequest/.test(initiatorType)) noteRequest(startTime);
  }
}

function watchLoads() {
  requestObserver.observe({ type: "resource" });
}
