// The checks before an action, and the parts of actions that happen inside the page.

/**
 * @typedef {object} Intent
 * @property {string} kind
 * @property {Point | null} position
 * @property {boolean} alwaysWatch
 * @property {string} text what to enter, or the key to press
 * @property {string[] | null} options
 * @property {EntryRef[]} entries
 */

/**
 * @typedef {object} Prepared
 * @property {Point} point
 * @property {string} input the kind of event that the guard is armed for, if any
 * @property {boolean} [done]
 * @property {boolean} [sends]
 * @property {boolean} [oneLine]
 * @property {boolean} [selectByKey]
 * @property {object} [field]
 */

const byPointer = /^(click|check|uncheck|hover|drag|drop)$/;
const reviewsEntries = /^(click|check|uncheck|select|press)$/;

/**
 * Checks that the element can take the action now and, if so, arms the guard for it.
 * @param {number} id
 * @param {Intent} intent
 * @returns {Promise<Obstacle | Prepared | {obstacle: string, changed: object[]}>}
 */
async function prepare(id, intent) {
  const element = held(id);
  if (!element || !isVisible(element)) return { obstacle: "gone" };
  keepEntries(intent.entries);
  const { kind, text } = intent, entersText = kind === "fill" || kind === "type";
  const control = entersText ? fieldOf(element) : controlOf(element);
  const obstacle = mismatch(control, intent);
  if (obstacle) return obstacle;
  if ((kind === "check" || kind === "uncheck") && checkedState(control) === (kind === "check")) {
    const box = drawn(element).getBoundingClientRect();
    return { point: { x: box.x + box.width / 2, y: box.y + box.height / 2 }, input: "", done: true };
  }
  const seen = !byPointer.test(kind) && isKeyCollector(control) ? surfaceOf(control) : element;
  let aimed = await aimAtRest(seen, intent);
  if ("point" in aimed && byPointer.test(kind) && scrolledSinceWatch()) aimed = await aimAtRest(element, intent);
  if ("obstacle" in aimed) return aimed;

  const assigns = kind === "select" || (isPicker(control) && (kind === "fill" || (kind === "type" && isPickerValue(control, text))));
  const refusal = byPointer.test(kind) || assigns ? null : takeFocus(control, kind);
  if (refusal) return refusal;
  if (kind === "click") releaseForChoice(element);
  if (kind === "click" ? !takesText(control) : kind === "press" && text === "Enter") sender = control;
  if (reviewsEntries.test(kind) || kind === "type") {
    // A page may answer the loss of the focus in a microtask.
    await null;
    const changed = changedEntries(kind === "type" ? control : undefined);
    if (changed.length) return { obstacle: "changed", changed };
  }
  if (byPointer.test(kind)) {
    const input = kind === "hover" ? "move" : kind === "drop" ? "" : "press";
    if (input) arm(landingPlaces(element), input);
    return { ...aimed, input, sends: kind === "click" && clickMaySend(element) };
  }
  const field = entersText ? beginEntry(control, text) : undefined;
  // An editor keeps a selection of its own, which may reach beyond what it has drawn.
  const isEditor = isKeyCollector(control) || (!hasValue(control) && editingHost(control) === control && !!field?.content.trim());
  const selectByKey = kind === "fill" && isEditor, byKeys = kind === "fill" && needsKeys(control, text);
  const input = assigns || kind === "focus" ? "" : kind === "type" || selectByKey || byKeys ? "typing" : kind === "fill" && text ? "text" : "keys";
  if (input) arm([control, editingHost(control)], input);
  return { ...aimed, input, field, selectByKey, oneLine: control instanceof HTMLInputElement, sends: kind === "press" && keyMaySend(text) };
}

/**
 * Prepares a key that goes wherever the focus is.
 * @param {EntryRef[]} refs
 * @param {string} key
 */
function prepareKey(refs, key) {
  keepEntries(refs);
  if (key === "Enter") sender = focusedElement();
  const changed = changedEntries();
  if (changed.length) return { obstacle: "changed", changed };
  arm([document.documentElement], "keys");
  return { input: "keys", sends: keyMaySend(key) };
}

/**
 * @param {Element} element
 * @param {Intent} intent
 * @returns {Promise<{point: Point} | Obstacle>}
 */
async function aimAtRest(element, { kind, position, alwaysWatch }) {
  const pointing = byPointer.test(kind);
  if (!(await isAtRest(element, alwaysWatch || (pointing && scrolledSinceWatch())))) return { obstacle: "moving" };
  if (!element.isConnected || !isVisible(element)) return { obstacle: "gone" };
  if (kind !== "hover" && kind !== "drop" && !isEnabled(element)) return { obstacle: "disabled" };
  return aim(element, position, !pointing);
}

/**
 * Whether the text is written as the picker's value is, such as 2026-01-31.
 * @param {Element} picker
 * @param {string} text
 */
function isPickerValue(picker, text) {
  const trial = /** @type {HTMLInputElement} */ (picker.cloneNode());
  trial.value = text.trim();
  // The browser leaves out zero seconds of a date and time, and puts a colour or a range that it cannot read to a default.
  if (trial.type === "range") return text.trim() !== "" && trial.valueAsNumber === Number(text);
  return trial.type === "color" ? trial.value === text.trim().toLowerCase() : trial.value !== "" || text.trim() === "";
}

/**
 * @param {Element} control
 * @param {Intent} intent
 * @returns {Obstacle | null}
 */
function mismatch(control, { kind, options }) {
  if (kind === "fill" && !takesText(control) && !isKeyCollector(control)) return { obstacle: "not_text" };
  if ((kind === "fill" || kind === "type") && control.matches("[readonly], [aria-readonly=true]") && !control.matches(":disabled")) {
    // Some fields are read-only until they get the focus, to keep autofill away.
    /** @type {HTMLElement} */ (control).focus({ preventScroll: true });
    if (control.matches("[readonly], [aria-readonly=true]")) return { obstacle: "readonly" };
  }
  if ((kind === "check" || kind === "uncheck") && checkedState(control) === null) return { obstacle: "not_checkable" };
  if (kind === "uncheck" && control.matches("input[type=radio]:checked")) return { obstacle: "radio" };
  if (kind === "uncheck" && control.matches("[type=checkbox]:indeterminate, [aria-checked=mixed]")) return { obstacle: "mixed" };
  if (kind !== "select") return null;
  if (!(control instanceof HTMLSelectElement)) return { obstacle: "not_select" };
  if (!control.multiple && options?.length !== 1) return { obstacle: "single_select" };
  const found = (options ?? []).map((wanted) => optionsNamed(control, wanted));
  const labels = () => [...control.options].map((option) => squash(option.label));
  if (found.some((named) => named.length === 0)) return { obstacle: "no_option", options: labels() };
  if (found.some((named) => new Set(named.map((option) => option.value)).size > 1)) return { obstacle: "twin_options", options: labels() };
  return found.some(([option]) => option.matches(":disabled")) ? { obstacle: "disabled_option" } : null;
}

/**
 * A label, which is what people see, goes before a value.
 * @param {HTMLSelectElement} select
 * @param {string} wanted
 */
function optionsNamed(select, wanted) {
  const options = [...select.options];
  /** @type {((option: HTMLOptionElement) => boolean)[]} */
  const rules = [
    (option) => squash(option.label) === squash(wanted),
    (option) => asRead(wanted) !== "" && asRead(option.label) === asRead(wanted),
    (option) => option.value === wanted,
    (option) => squash(option.label).toLowerCase() === squash(wanted).toLowerCase(),
  ];
  return rules.map((rule) => options.filter(rule)).find((named) => named.length) ?? [];
}

/**
 * @param {Element} control
 * @param {string} kind
 * @returns {Obstacle | null}
 */
function takeFocus(control, kind) {
  const host = /** @type {HTMLElement} */ (editingHost(control));
  const hadFocus = focusedElement() === host;
  host.focus({ preventScroll: true });
  const focused = focusedElement();
  // The keys would go to another document than the one whose origin was checked.
  if (kind === "type" && focused?.matches("iframe, frame, object, embed")) return { obstacle: "in_frame" };
  if (host === document.body && !host.isContentEditable) return null;
  if (!focused || !encloses(host, focused)) {
    return focused && focused !== document.body ? { obstacle: "focus_moved", other: summarize(focused) } : { obstacle: "no_focus" };
  }
  const selection = getSelection();
  if (isKeyCollector(control)) return null;
  if (hasValue(control)) {
    if (kind === "fill") control.select();
    // Unlike setSelectionRange, this works in email and number fields too.
    else if (kind === "type" && !hadFocus) selection?.modify("move", "forward", "documentboundary");
  } else if (takesText(control) && (kind === "fill" || (kind === "type" && !hadFocus))) {
    selection?.selectAllChildren(control);
    if (kind === "type") selection?.collapseToEnd();
  }
  return null;
}

/**
 * Sets what has no keyboard input of its own: a select's options, or a date, colour or range.
 * @param {number} id
 * @param {{value: string, options: string[] | null}} wanted
 * @returns {string} an obstacle's name, or nothing
 */
function assign(id, { value, options }) {
  const element = held(id);
  if (!element) return "gone";
  const control = /** @type {HTMLInputElement | HTMLSelectElement} */ (controlOf(element));
  if (control instanceof HTMLSelectElement) {
    const chosen = (options ?? []).map((wanted) => optionsNamed(control, wanted)[0]);
    if (chosen.some((option) => !option)) return "gone";
    for (const option of control.options) option.selected = chosen.includes(option);
  } else {
    if (!isPickerValue(control, value)) return "malformed:" + control.type;
    control.focus({ preventScroll: true });
    control.value = value.trim();
  }
  arm([control], "text");
  if (watch) watch.verdict = "landed";
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
  return "";
}

/**
 * Ends an action: what became of its input, and the state that it left the element in.
 * @param {number} id
 */
async function finish(id) {
  // Not held(): a page may replace an element in answer to its input.
  const element = heldById.get(id)?.deref();
  const outcome = await disarm();
  return { ...outcome, field: endEntry(), checked: element ? checkedState(controlOf(element)) : null };
}

/**
 * @param {number | null} id the element to scroll, or null for the page
 * @param {{x: number, y: number, pixels: number}} by a direction, and 0 pixels for most of a screenful
 */
function scrollIn(id, { x, y, pixels }) {
  /** @param {Element} element */
  const overflows = (element) => (y ? element.scrollHeight > element.clientHeight : element.scrollWidth > element.clientWidth);
  /** @param {Element} element */
  const scrolls = (element) => overflows(element) && /auto|scroll/.test(getComputedStyle(element)[y ? "overflowY" : "overflowX"]);
  const page = document.scrollingElement ?? document.documentElement;
  // An app shell keeps the page still and scrolls its main panel.
  const start = id !== null ? held(id) : overflows(page) ? page : topmostAt(innerWidth / 2, innerHeight / 2);
  const box = (start && lineage(start).find((element) => element !== document.body && scrolls(element))) ?? page;
  const distance = pixels || 0.8 * (y ? box.clientHeight : box.clientWidth);
  box.scrollBy({ left: x * distance, top: y * distance, behavior: "instant" });
  return scriptsRun() ? nextFrame() : null;
}

/**
 * @param {Element} element
 * @param {Point} offset
 * @returns {Promise<Point>} the offset once the page has drawn what lies there
 */
async function scrollContentTo(element, offset) {
  const box = (element === document.documentElement && document.scrollingElement) || element;
  // A page may load more only for a list that is in view.
  if (box !== document.scrollingElement) reveal(box, "nearest");
  box.scrollTo({ left: offset.x, top: offset.y, behavior: "instant" });
  await twoFrames();
  return { x: box.scrollLeft, y: box.scrollTop };
}
