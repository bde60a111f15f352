// Follows the text that a step enters: while it is typed, and afterwards until an action sends it.

/**
 * @typedef {object} EntryRef how Go names an entry, also to a document that has been loaded again
 * @property {number} id
 * @property {string} key
 * @property {number} nth
 * @property {string} address
 */

/**
 * @typedef {object} Entry
 * @property {EntryRef} ref
 * @property {Element | null} field
 * @property {Element | null} typingIn the field, or the box that it has passed the focus to
 * @property {HTMLInputElement[]} boxes the field and those that the text may run on into, if any
 * @property {string} text
 * @property {string | null} reported the content that Go last saw
 * @property {number} echoes how often the rest of the page showed the text while the field held it
 * @property {boolean} [heldWhole] the field has held the whole text, if only for a moment
 * @property {boolean} [committed] it still held its text when it lost the focus or got Enter
 * @property {boolean} [released] the flow itself has changed it since
 * @property {boolean} [replacing]
 */

// What a flow clicks on only to take the focus from a field.
const plainText = "html, body, h1, h2, h3, h4, legend";

/** @type {Map<number, Entry>} the latest last */
let entries = new Map();
/** @type {Entry | null} the one that the action in progress enters */
let entering = null;
/** @type {Element | null} what the click or Enter in progress goes to */
let sender = null;
/** @type {{event: Event, unchanged: Entry[]} | null} */
let dispatching = null;

/**
 * @param {Element} field
 * @param {string} text
 */
function beginEntry(field, text) {
  const key = keyOf(field), ref = { id: hold(field), key, nth: fieldsWithKey(key).indexOf(field), address: location.href };
  entering = { ref, field, typingIn: field, boxes: text.length > 1 || !text ? boxesFrom(field) : [], text, reported: null, echoes: echoesOf(field, text) };
  const before = contentOf(field), { selectionStart = null, selectionEnd = null } = /** @type {HTMLInputElement} */ (field);
  return { ref, boxes: entering.boxes.map((box) => box.value), head: before.slice(0, selectionStart ?? before.length), tail: before.slice(selectionEnd ?? before.length), ...describeField(field, before) };
}

/**
 * A field outside any form may hand its text to the page and clear itself, as one for a barcode does.
 * @param {Element} field
 * @param {string} text
 */
function echoesOf(field, text) {
  if (!hasValue(field) || field.form || field.type === "password" || text.trim().length < 3) return 0;
  return (document.body?.textContent ?? "").split(text.trim()).length - 1;
}

/** @param {EntryRef[]} refs the entries that Go still follows in this frame */
function keepEntries(refs) {
  /** @param {EntryRef} ref @returns {Entry} */
  const afterReload = (ref) => ({ ref, field: null, typingIn: null, boxes: [], text: "", reported: null, echoes: 0, released: ref.address !== location.href });
  entries = new Map(refs.map((ref) => [ref.id, entries.get(ref.id) ?? afterReload(ref)]));
  entering = sender = null;
}

/**
 * The entry's field, or the one that was drawn in its place.
 * @param {Entry} entry
 */
function currentField(entry) {
  const successor = entry.field?.isConnected ? null : fieldsWithKey(entry.ref.key)[entry.ref.nth];
  if (successor) {
    const at = entry.boxes.findIndex((box) => box === entry.typingIn), boxes = boxesFrom(successor);
    Object.assign(entry, { field: successor, boxes, typingIn: boxes[at] ?? successor });
  }
  return entry.field;
}

/**
 * The content, with that of the following boxes where the text runs on into them.
 * @param {Entry} entry
 */
function snapshotOf({ field, boxes, text }) {
  const content = field ? contentOf(field) : "";
  return content.length < text.length && boxes.length ? boxes.map((box) => box.value).join("") : content;
}

/**
 * A field that is gone, hidden or put to another use is not about to be sent.
 * @param {Entry} entry
 */
function hasChanged(entry) {
  const field = entry.released ? null : currentField(entry);
  if (!field?.isConnected || snapshotOf(entry) === entry.reported) return false;
  return field.checkVisibility() && !field.matches(":disabled") && keyOf(field) === entry.ref.key;
}

/** @param {Entry} entry */
function reportEntry(entry) {
  const field = /** @type {Element} */ (currentField(entry)), state = describeField(field, entry.text);
  const echoes = echoesOf(field, entry.text), echoed = echoes > entry.echoes && !field.matches("[aria-invalid=true]");
  if (state.content) entry.echoes = echoes;
  entry.reported = snapshotOf(entry);
  const { ref, boxes, heldWhole, committed } = entry, transient = isTransient(field) && !isSentBy(field, sender);
  return { ...state, id: ref.id, boxes: boxes.map((box) => box.value), echoed, transient, heldWhole, committed, gone: !field.isConnected };
}

/**
 * Whether input to the element is plainly meant to send the field.
 * @param {Element} field
 * @param {Element | null} element
 */
function isSentBy(field, element) {
  const button = element?.closest("[type=submit], button:not([type])"), group = field.closest("form, [role=search], search") ?? field.parentElement;
  return element === field || (!!button && !!group?.contains(button) && group !== document.body && !field.matches("[autocomplete=one-time-code], [maxlength='1']"));
}

/** @param {Element} [only] */
function changedEntries(only) {
  return [...entries.values()].filter((entry) => hasChanged(entry) && (!only || entry.field === only)).map(reportEntry);
}

/** Reports the field of the action in progress, and follows it from now on. */
function endEntry() {
  if (!entering) return null;
  entries.delete(entering.ref.id);
  entries.set(entering.ref.id, entering);
  return reportEntry(entering);
}

/** @param {Event} event a blur, or Enter */
function noteCommit(event) {
  for (const entry of entries.values()) {
    if (entry.field === event.composedPath()[0]) entry.committed = !hasChanged(entry);
  }
}

/**
 * What changes while the page handles the flow's own input is the flow's doing. No timer can run in that time.
 * @param {Event} event as it sets out from the window
 */
function beforeHandlers(event) {
  const target = /** @type {Element} */ (event.composedPath()[0]);
  if (event.type === "input" && entering && snapshotOf(entering) === entering.text) entering.heldWhole = true;
  if (!watch?.wanted.some((wanted) => event.composedPath().includes(wanted))) return;
  // A field that loses the focus sends a change event, in which it may correct its text.
  const others = [...entries.values()].filter((entry) => entry.field !== target || event.type !== "change");
  dispatching = { event, unchanged: others.filter((entry) => !hasChanged(entry)) };
  if (event.type === "input") for (const entry of dispatching.unchanged) entry.committed = false;
  if (isEnter(event)) noteCommit(event);
  if (watch.input !== "press") return;
  // A calendar or a list answers a press outside it as a field answers a blur, and listens on the document for that.
  if (/down$/.test(event.type)) document.documentElement.addEventListener(event.type, afterHandlers);
  if (takesText(target) || target.matches(plainText) || (/down$/.test(event.type) && target.closest("[type=submit]"))) dispatching = null;
}

/** @param {Event} event after the listeners of its target, or a blur that follows from it */
function afterHandlers(event) {
  if (!dispatching || (event !== dispatching.event && event.type !== "blur")) return;
  const cause = dispatching.event, target = cause.composedPath()[0];
  for (const entry of dispatching.unchanged.filter(hasChanged)) {
    const field = /** @type {Element} */ (entry.field), emptied = !contentOf(field).trim();
    // A form that is wiped in answer to another field has lost its text, and Enter corrects a text as a blur does.
    if (watch?.input === "press") entry.released = true;
    else if (field !== target) entry.released = !emptied;
    else entry.released = !isEnter(cause) || emptied || suggests(field);
  }
  dispatching = null;
}

/** @param {Event} event */
function isEnter(event) {
  return event instanceof KeyboardEvent && event.key === "Enter";
}

/** @param {Event} event */
function noteBlur(event) {
  afterHandlers(event);
  noteCommit(event);
}

function listenForEntries() {
  for (const type of ["pointerdown", "mousedown", "click", "keydown", "input", "change"]) {
    addEventListener(type, beforeHandlers, true);
    addEventListener(type, afterHandlers);
  }
  addEventListener("blur", noteBlur, true);
}

/**
 * A click on a suggestion or a link finishes with the latest text, whatever becomes of its field.
 * @param {Element} target
 */
function releaseForChoice(target) {
  const latest = [...entries.values()].at(-1);
  if (!latest?.text.trim() || target.closest("[type=submit], form button:not([type], [role=option])")) return;
  const isOption = target.closest("[role=option], [role=listbox]") !== null;
  const isLink = target.closest("a[href]:not([href^='#'], [href^='javascript:'], [role=button])") !== null;
  const isResult = !target.closest("button, input, [role=button]") && textOf(target).toLowerCase().includes(latest.text.trim().toLowerCase());
  if (latest.field === focusedElement() || isOption ? isOption || isLink || isResult : isResult) latest.released = true;
}

/**
 * Whether the page may send or clear its fields in answer to a click on the element.
 * @param {Element} element
 */
function clickMaySend(element) {
  const control = controlOf(element);
  const editsForm = takesText(control) || checkedState(control) !== null || control.closest("select, [role=combobox], [role=option]") !== null;
  return !editsForm && (pressedControl(element) !== null || !element.matches(plainText));
}

/**
 * The same for a key. One that edits the focused field makes that field's content the flow's own business.
 * @param {string} key
 */
function keyMaySend(key) {
  if (/^((Shift\+)?Tab|Escape|Home|End)$/.test(key)) return false;
  const focused = focusedElement(), edits = !!focused && takesText(focused) && !/Enter|(Control|Meta)\+(Key)?s$/i.test(key);
  for (const entry of entries.values()) entry.released ||= edits && !!entry.field && [entry.field, ...entry.boxes].includes(focused);
  return !edits;
}

/**
 * Reports the entries that have changed, for an action that has no prepare in this frame.
 * @param {EntryRef[]} refs
 * @param {boolean} leave whether to take the focus from them first
 */
async function reviewEntries(refs, leave) {
  keepEntries(refs);
  if (leave && [...entries.values()].some((entry) => entry.field === focusedElement() && !entry.released)) await leaveField();
  return changedEntries();
}

/** An editor keeps the focus, since it would lose its selection too. */
async function leaveField() {
  const focused = focusedElement();
  if (!focused || !hasValue(focused) || isKeyCollector(focused)) return;
  focused.blur();
  await nextTask();
}

/**
 * Whether the next key would go where it should: to the field, to its successor, or to the next box of a code.
 * @param {Entry} entry
 */
function keepsFocus(entry) {
  const field = currentField(entry), focused = focusedElement(), { typingIn } = entry;
  if (!field || !typingIn || !focused || focused.matches("iframe, frame, object, embed")) return false;
  if (encloses(editingHost(typingIn), focused)) return true;
  const { boxes } = entry, at = boxes.findIndex((box) => box === typingIn);
  if (at < 0 || boxes[at + 1] !== focused || !boxes[at].value) return false;
  entry.typingIn = focused;
  if (entry.replacing) boxes[at + 1].select();
  return true;
}

/** Waits until the page has handled a key, and says whether another may follow. */
async function readyForKey() {
  const entry = entering;
  if (!entry?.field || watch?.verdict === "interrupted" || watch?.verdict === "blocked") return false;
  if (watch) watch.until = now() + watchLimitMs;
  await nextTask();
  const { boxes } = entry, until = now() + 300;
  /** @param {HTMLInputElement} box */
  const isFull = (box) => box === focusedElement() && box.value.length === box.maxLength && box.selectionStart === box.selectionEnd;
  // A full box may pass the focus on a moment later.
  while (scriptsRun() && boxes.slice(0, -1).some(isFull) && now() < until) await nextFrame();
  return keepsFocus(entry);
}

/**
 * Follows the focus for keys that no step aims: a goal's.
 * @param {Element} field
 */
function beginTyping(field) {
  beginEntry(takesText(field) ? field : document.body, "");
  arm([document.documentElement], "typing");
}

/**
 * Gives an entry's field the focus again, for another try.
 * @param {number} id
 * @returns {Promise<boolean>} whether it took it
 */
async function resumeEntry(id) {
  const entry = entries.get(id), field = entry && currentField(entry);
  if (!entry || !field || takeFocus(field, "fill")) return false;
  entering = Object.assign(entry, { typingIn: field, replacing: true, heldWhole: false, committed: false });
  // Masks place the caret a moment after the focus.
  if (scriptsRun()) await nextFrame();
  arm([field], "typing");
  return keepsFocus(entry);
}

/**
 * Reads the field of the entry in progress once the page has drawn its answer.
 * @param {boolean} leave whether to take the focus from it first
 */
async function readEntry(leave) {
  if (leave) await leaveField();
  if (scriptsRun()) await nextFrame();
  return endEntry();
}

async function readSelectedDocument() {
  if (scriptsRun()) await nextFrame();
  return entering?.field ? selectedDocument(entering.field) : "";
}

/** @param {string} text */
function pasteIntoEntry(text) {
  return !!entering?.field && keepsFocus(entering) && offerPaste(entering.field, text);
}

/**
 * A part of a secret is not recognised as one, so a screenshot would show it.
 * @param {number} id
 */
function eraseEntry(id) {
  const { field, boxes = [] } = entries.get(id) ?? {};
  for (const part of field ? [field, ...boxes] : []) {
    if (hasValue(part)) part.value = "";
    else part.textContent = "";
  }
}

function refocusEntry() {
  if (entering?.field instanceof HTMLElement) restoreFocus(entering.field);
}

/** @param {HTMLElement} element */
function restoreFocus(element) {
  element.focus({ preventScroll: true });
}

/** Gives the guard's verdict on the keys since beginTyping. */
function endTyping() {
  const verdict = watch?.verdict;
  watch = entering = null;
  return verdict;
}
