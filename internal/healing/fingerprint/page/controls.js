// Which elements count as controls.

const FIELDS = "input:not([type=hidden]),select,textarea,[contenteditable]:not([contenteditable=false])";
const ROLES = ("button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem " +
  "textbox searchbox combobox slider spinbutton").split(" ");
const CONTROLS = `a,button,summary,${FIELDS},${ROLES.map((role) => `[role=${role}]`).join(",")}`;
const HANDLES_CLICKS = '[onclick],[aria-sort],th[class*=sortable],[tabindex="0"]:not([role=tabpanel],[role=region],[role=dialog],[role=document])';
const MAYBE_CONTROLS = `${CONTROLS},${HANDLES_CLICKS}`;

/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button", submit: "button", reset: "button", image: "button", color: "button",
  checkbox: "checkbox", radio: "radio", range: "slider", file: "file",
};

/** @type {Map<object, unknown>[]} */
const memoCaches = [];

/**
 * Caches a function's result for each argument, until clearCaches is called.
 * @template {object} K
 * @template V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
function memo(compute) {
  /** @type {Map<K, V>} */
  const known = new Map();
  memoCaches.push(known);
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return /** @type {V} */ (known.get(key));
  };
}

function clearCaches() {
  for (const cache of memoCaches) cache.clear();
}

/**
 * @param {Element} element
 * @param {string} name
 */
function attribute(element, name) {
  return element.getAttribute(name) ?? "";
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
function parentOf(node) {
  const parent = node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : node.parentElement;
}

/**
 * The element and its ancestors below the body, innermost first.
 * @param {Element} element
 */
function lineage(element) {
  const line = [element];
  for (let up = parentOf(element); up && up !== document.body && up !== document.documentElement; up = parentOf(up)) {
    line.push(up);
  }
  return line;
}

/** @param {Element} element */
function roleOf(element) {
  if (element instanceof HTMLInputElement) return INPUT_ROLES[element.type] ?? "textbox";
  if (element.localName === "select") return "combobox";
  if (element.matches(FIELDS)) return "textbox";
  const role = attribute(element, "role");
  if (ROLES.includes(role)) return role;
  if (element.localName === "a") return "link";
  return element.matches("button,summary") ? "button" : "element";
}

const isRendered = memo((/** @type {Element} */ element) =>
  element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === "contents");

const boxOf = memo((/** @type {Element} */ element) => element.getBoundingClientRect());

/** @param {Element} element */
function isVisible(element) {
  if (!isRendered(element)) return false;
  const box = boxOf(element);
  return box.width > 1 && box.height > 1 && box.right + scrollX > (document.dir === "rtl" ? -Infinity : 0);
}

// input.labels searches the whole document on each use, which takes quadratic time on a long form.
const labelsIn = memo((/** @type {Node} */ root) => {
  /** @type {Map<string, Element>} */
  const labels = new Map();
  for (const label of /** @type {Document} */ (root).querySelectorAll("label[for]")) {
    if (!labels.has(attribute(label, "for"))) labels.set(attribute(label, "for"), label);
  }
  return labels;
});

/**
 * @param {Element} control
 * @returns {Element | null}
 */
function labelOf(control) {
  if (!control.matches("input,select,textarea")) return null;
  const around = control.closest("label");
  if (around?.control === control) return around;
  if (!control.id) return null;
  const beside = [control.previousElementSibling, control.nextElementSibling].find((other) => other?.getAttribute("for") === control.id);
  const label = /** @type {HTMLLabelElement | undefined} */ (beside ?? labelsIn(control.getRootNode()).get(control.id));
  return label?.control === control ? label : null;
}

/**
 * The element that a person clicks to use a control: itself, or the styled label that hides it.
 * @type {(control: Element) => Element | null}
 */
const surfaceOf = memo((/** @type {Element} */ control) => {
  const label = control.matches("[type=checkbox],[type=radio],[type=file]") ? labelOf(control) : null;
  const shown = isVisible(control);
  if (label && (!shown || !control.checkVisibility({ opacityProperty: true })) && isVisible(label)) return label;
  return shown ? control : null;
});

const hasPointer = memo((/** @type {Element} */ element) => getComputedStyle(element).cursor === "pointer");

/**
 * Whether an element with no role looks clickable, and is neither inside a control nor a wrapper of one.
 * @param {Element} element
 */
function isClickable(element) {
  const parent = parentOf(element);
  if (!parent || element === document.body) return false;
  if (!element.matches(HANDLES_CLICKS) && (!hasPointer(element) || hasPointer(parent))) return false;
  if (parent.closest(CONTROLS) || element.closest("label")?.control) return false;
  const inner = (element.shadowRoot ?? element).querySelector(CONTROLS);
  return !inner || (!element.shadowRoot && !saysTheSame(element, inner));
}

/**
 * Whether an element shows no text but that of one inside it, as a menu's item does while its submenu is closed.
 * @param {Element} outer
 * @param {Element} inner
 */
function saysTheSame(outer, inner) {
  return outer.textContent?.trim() === inner.textContent?.trim() || (textsOf(inner).length > 0 && textsOf(outer).length === textsOf(inner).length);
}

/**
 * Whether an element with no role holds another that shows all its text. A click on the inner one reaches both.
 * @param {Element} outer
 * @param {Element} inner
 */
function wraps(outer, inner) {
  return outer.contains(inner) && !outer.matches(CONTROLS) && textsOf(inner).some(hasWords) && saysTheSame(outer, inner);
}

/**
 * Whether an element is in a box that is folded to no height or width, as a closed menu may be.
 * @type {(element: Element) => boolean}
 */
const isFolded = memo((/** @type {Element} */ element) => {
  const parent = parentOf(element);
  if (!parent || parent === document.body) return false;
  const box = boxOf(parent);
  const folds = (box.width < 1 || box.height < 1) && getComputedStyle(parent).overflow !== "visible" && parent.getClientRects().length > 0;
  return (folds || isFolded(parent)) && !/absolute|fixed/.test(getComputedStyle(element).position);
});

/**
 * Whether a control only repeats the one around it, as a button inside a link does.
 * @param {Element} control
 */
function isEcho(control) {
  const outer = control.parentElement?.closest(CONTROLS);
  if (control.matches("[type=checkbox],[type=radio]")) return !!outer?.matches("[role=checkbox],[role=radio],[role=switch]");
  return !!outer && !control.matches(FIELDS) && outer.childElementCount === 1 && outer.querySelectorAll(CONTROLS).length === 1 &&
    outer.textContent?.trim() === control.textContent?.trim();
}

/**
 * Whether a heal may choose this element.
 * @param {Element} element
 */
function isCandidate(element) {
  return (element.matches(CONTROLS) ? !isEcho(element) : isClickable(element)) && !!surfaceOf(element);
}

/**
 * The control that an element stands for: a label's field, or the button around an icon.
 * @param {Element} element
 */
function controlOf(element) {
  const line = lineage(element).slice(0, 8);
  for (const up of line) {
    if (up.matches(CONTROLS) && !isEcho(up)) return up;
    if (up instanceof HTMLLabelElement && up.control) return up.control;
  }
  const inner = (element.shadowRoot ?? element).querySelectorAll(CONTROLS);
  if (inner.length === 1 && (element.shadowRoot || inner[0].textContent?.trim() === element.textContent?.trim())) {
    return inner[0];
  }
  return line.find(isClickable) ?? element;
}

/**
 * The elements that pass a test, in document order, those of open shadow roots included.
 * @param {Document | ShadowRoot} root
 * @param {(element: Element) => boolean} test
 * @param {Element[]} found
 */
function findDeep(root, test, found = []) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const element = /** @type {Element} */ (walker.currentNode);
    if (test(element)) found.push(element);
    if (element.shadowRoot) findDeep(element.shadowRoot, test, found);
  }
  return found;
}
