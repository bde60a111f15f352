// Tells whether the page responded to an input. A click on plain text, or a key outside a field, is a step only if it did.

// A page may wait this long, to see whether a second click follows.
const answerMs = 500;

/** How often the page has changed. */
let changes = 0;
/** @type {{since: number, askedAt: number, pointerLeft: boolean, answered: () => void} | null} */
let question = null;
const pageObserver = new MutationObserver(noteMutations);

/** @param {Node} root the document, or a shadow root */
function observeChanges(root) {
  pageObserver.observe(root, { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true });
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (!records.length) return;
  // document.open, with which many editors fill their frame, drops the window's listeners.
  if (records.some(({ target }) => target === document)) attachListeners();
  noteDrawnContent(records);
  noteLateChange(records);
  scheduleScan();
  // Once the pointer has moved on, a changed class is more likely its doing.
  if (records.some(({ type }) => type !== "attributes") || (!question?.pointerLeft && changesAnAttribute(records))) noteChange();
}

/**
 * Scripts often set an attribute to the value that it has, or set it and put it back.
 * @param {MutationRecord[]} records
 */
function changesAnAttribute(records) {
  /** @type {Map<Node, Set<string | null>>} */
  const compared = new Map();
  return records.some(({ target, attributeName, oldValue }) => {
    const names = compared.get(target) ?? new Set(), isFirst = !names.has(attributeName);
    compared.set(target, names.add(attributeName));
    const value = /** @type {Element} */ (target).getAttribute(attributeName ?? "");
    return isFirst && value !== oldValue && !(/^(class|style)$/.test(attributeName ?? "") && !value && !oldValue);
  });
}

/** @param {number} [at] when the page began it */
function noteChange(at = performance.now()) {
  changes++;
  if (question && at >= question.askedAt && at - question.askedAt < answerMs) answerQuestion();
}

function countChanges() {
  noteMutations(pageObserver.takeRecords());
  return changes;
}

/**
 * Calls back if the page has changed since a count, or does so in a moment and before the next input.
 * @param {number} since
 * @param {() => void} answered
 */
function ifAnswered(since, answered) {
  catchUp();
  question = { since, askedAt: performance.now(), pointerLeft: false, answered };
  if (countChanges() > since) answerQuestion();
}

function answerQuestion() {
  const answered = question?.answered;
  question = null;
  answered?.();
}

function closeQuestion() {
  countChanges();
  question = null;
}

function watchAnswers() {
  // A popover opens and closes with no change to the document.
  listen("beforetoggle", () => noteChange());
  listen("hashchange", () => noteChange());
}
