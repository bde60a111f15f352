// The checks before an action, and the parts of actions that happen inside the page.

/** @typedef {{kind: string, position: Point | null, alwaysWatch: boolean, empty: boolean, options: string[] | null}} Intent */

const pickerTypes = /^(color|date|datetime-local|month|range|time|week)$/;
const byPointer = /^(click|check|uncheck|hover|drag|drop)$/;

/** @type {string | null} what the field held before the action in progress */
let contentBefore = null;

/**
 * Checks that the element can take the action now and, if so, arms the guard for it.
 * @param {number} id
 * @param {Intent} intent
 * @returns {Promise<Obstacle | {point: Point, input: string, done?: boolean, oneLine?: boolean}>}
 */
async function prepare(id, intent) {
  const element = held(id);
  if (!element || !isVisible(element)) return { obstacle: "gone" };
  const { kind } = intent;
  const control = controlOf(element);
  const obstacle = mismatch(control, intent);
  if (obstacle) return obstacle;
  if ((kind === "check" || kind === "uncheck") && checkedState(control) === (kind === "check")) {
    const box = drawn(element).getBoundingClientRect();
    return { point: { x: box.x + box.width / 2, y: box.y + box.height / 2 }, input: "", done: true };
  }
  let aimed = await aimAtRest(element, intent);
  if ("point" in aimed && byPointer.test(kind) && scrolledSinceWatch()) aimed = await aimAtRest(element, intent);
  if ("obstacle" in aimed) return aimed;

  if (byPointer.test(kind)) {
    const input = kind === "hover" ? "move" : kind === "drop" ? "" : "press";
    if (input) arm(landingPlaces(element), input);
    return { ...aimed, input };
  }
  contentBefore = contentOf(control);
  if (kind === "select" || (kind === "fill" && isPicker(control))) return { ...aimed, input: "" };
  const refusal = takeFocus(control, kind);
  if (refusal) return refusal;
  const input = kind === "focus" ? "" : kind === "fill" && !intent.empty ? "text" : "keys";
  if (input) arm([control, editingHost(control)], input);
  return { ...aimed, input, oneLine: control instanceof HTMLInputElement };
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

/** @param {Element} field */
function isPicker(field) {
  return field instanceof HTMLInputElement && pickerTypes.test(field.type);
}

/**
 * @param {Element} control
 * @param {Intent} intent
 * @returns {Obstacle | null}
 */
function mismatch(control, { kind, options }) {
  if (kind === "fill" && !takesText(control)) return { obstacle: "not_text" };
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
    (option) => option.value === wanted,
    (option) => squash(option.label).toLowerCase() === squash(wanted).toLowerCase(),
  ];
  return rules.map((rule) => options.filter(rule)).find((named) => named.length) ?? [];
}

/**
 * Text typed anywhere in a rich editor is reported at the editor's root.
 * @param {Element} element
 */
function editingHost(element) {
  let host = element;
  while (host.parentElement?.isContentEditable) host = host.parentElement;
  return host;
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
  if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement) {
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
    // React watches the element's own setter, and ignores a change that went through it.
    const setValue = /** @type {(text: string) => void} */ (Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set);
    const before = control.value;
    setValue.call(control, value.trim());
    if (control.value.toLowerCase() !== value.trim().toLowerCase()) {
      setValue.call(control, before);
      return "malformed:" + control.type;
    }
    control.focus({ preventScroll: true });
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
  // Not held(): a page may replace a field in answer to its input.
  const element = heldById.get(id)?.deref();
  const outcome = await disarm();
  if (!element) return outcome;
  const control = controlOf(element);
  const field = { value: contentOf(control), before: contentBefore, focused: focusedElement() === control };
  const { type, maxLength } = /** @type {HTMLInputElement} */ (control);
  return { ...outcome, ...field, checked: checkedState(control), type: String(type), maxLength: Number(maxLength) || 0 };
}

/** @param {Element} control */
function contentOf(control) {
  return control instanceof HTMLElement && control.isContentEditable ? squash(control.textContent ?? "") : valueOf(control);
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
