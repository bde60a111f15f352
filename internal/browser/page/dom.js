// What the other scripts ask about an element. The files of this folder share one scope.

/** @type {Map<number, WeakRef<Element>>} */
const heldById = new Map();
/** @type {WeakMap<Element, number>} */
const heldIds = new WeakMap();
// A random start keeps an id from one document from naming an element of the next.
let lastHeldId = Math.floor(Math.random() * 2 ** 30) * 2 ** 20;

/**
 * Gives an id by which Go can name exactly this element later.
 * @param {Element} element
 */
function hold(element) {
  let id = heldIds.get(element);
  if (id === undefined) {
    id = ++lastHeldId;
    heldIds.set(element, id);
    heldById.set(id, new WeakRef(element));
  }
  return id;
}

/**
 * @param {number} id
 * @returns {Element | null} null once the element has left the page
 */
function held(id) {
  const element = heldById.get(id)?.deref();
  return element?.isConnected ? element : null;
}

/**
 * The element and its ancestors as they are drawn: through slots and out of shadow roots.
 * @param {Element} element
 */
function lineage(element) {
  const line = [];
  for (let /** @type {Element | null} */ at = element; at; at = drawnParent(at)) line.push(at);
  return line;
}

/**
 * @param {Element | Text} node
 * @returns {Element | null}
 */
function drawnParent(node) {
  return node.assignedSlot ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement);
}

/**
 * @param {Element} outer
 * @param {Element} inner
 */
function encloses(outer, inner) {
  return outer.contains(inner) || lineage(inner).includes(outer);
}

/**
 * Whether it has an area and is not styled away, which is all that an action asks. isSeen says what a person can see.
 * @param {Element} element
 * @returns {boolean}
 */
function isVisible(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) {
    return getComputedStyle(element).display === "contents" && hasArea(contentsOf(element).getBoundingClientRect());
  }
  return hasArea(element.getBoundingClientRect());
}

/** @param {Element} element */
function isTransparent(element) {
  return element.checkVisibility() && !element.checkVisibility({ opacityProperty: true });
}

/** @param {DOMRect} box */
function hasArea(box) {
  return box.width > 0 && box.height > 0;
}

/** @param {Node} node */
function contentsOf(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range;
}

/**
 * An element with display: contents has no box of its own.
 * @param {Element} element
 */
function drawn(element) {
  return element.getClientRects().length ? element : contentsOf(element);
}

/**
 * The field that a label, or something inside one, stands for.
 * @param {Element} element
 * @returns {Element}
 */
function controlOf(element) {
  if (element.matches("a[href], input, textarea, select, button, [role], [contenteditable]")) return element;
  return element.closest("label")?.control ?? element;
}

/** @param {Element} element */
function labelsOf(element) {
  return [...(/** @type {HTMLInputElement} */ (element).labels ?? [])];
}

/** @param {Element} element */
function isEnabled(element) {
  const control = controlOf(element.closest("button") ?? element);
  if (control.matches(":disabled")) return false;
  const marked = lineage(control).find((at) => at.hasAttribute("aria-disabled"));
  return marked?.getAttribute("aria-disabled") !== "true";
}

/**
 * @param {Element} element
 * @returns {boolean | null} null for what cannot be checked
 */
function checkedState(element) {
  const control = controlOf(element);
  if (control.matches("input[type=checkbox], input[type=radio]")) return /** @type {HTMLInputElement} */ (control).checked;
  if (control.matches("[aria-checked], [role=checkbox], [role=radio], [role=switch]")) {
    return control.getAttribute("aria-checked") === "true";
  }
  return null;
}

/** @param {Element} element */
function takesText(element) {
  if (element instanceof HTMLInputElement) return !/^(button|submit|reset|image|checkbox|radio|file|hidden)$/.test(element.type);
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable);
}

/** @param {string} text */
function squash(text) {
  return text.replace(/\s+/g, " ").trim();
}

/**
 * The rendered text, with what is transparent or clipped, as in a name for screen readers. seenText leaves that out.
 * @param {Element} element
 * @returns {string}
 */
function textOf(element) {
  if (element.matches("input[type=button], input[type=submit], input[type=reset]")) {
    return squash(/** @type {HTMLInputElement} */ (element).value);
  }
  if (!(element instanceof HTMLElement)) return squash(element.textContent ?? "");
  if (element.shadowRoot) return squash(shadowText(element.shadowRoot));
  const composed = [...element.getElementsByTagName("*")].some((inner) => inner.shadowRoot || inner instanceof HTMLSlotElement);
  return squash(composed ? shadowText(element) : element.innerText);
}

/**
 * innerText stops at a shadow root.
 * @param {Node} node
 * @returns {string}
 */
function shadowText(node) {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLSlotElement) return node.assignedNodes({ flatten: true }).map(shadowText).join("");
  if (!(node instanceof Element)) return [...node.childNodes].map(shadowText).join("");
  const { display } = getComputedStyle(node);
  if (node.localName === "textarea" || (display !== "contents" && !node.checkVisibility({ visibilityProperty: true }))) return "";
  const text = [...(node.shadowRoot ?? node).childNodes].map(shadowText).join("");
  return /^(inline|contents)/.test(display) && node.localName !== "br" ? text : ` ${text} `;
}

/**
 * The topmost element at a point of this frame, inside open shadow roots too.
 * @param {number} x
 * @param {number} y
 */
function topmostAt(x, y) {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const root = element.shadowRoot, top = root.elementFromPoint(x, y);
    // Slotted text counts as its host's, although it is drawn inside one of the root's elements.
    const inner = top === element ? root.elementsFromPoint(x, y).find((under) => root.contains(under)) : top;
    if (!inner) break;
    element = inner;
  }
  return element;
}

function focusedElement() {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** @param {Element} element */
function boxOf(element) {
  return plainBox(drawn(element).getBoundingClientRect());
}

/**
 * @param {Element} element
 * @param {string} css
 */
function matchesCSS(element, css) {
  return element.matches(css);
}

/**
 * The file input that the element is or labels. The id is 0 where there is none.
 * @param {Element} element
 */
function fileInputOf(element) {
  const input = controlOf(element);
  return input instanceof HTMLInputElement && input.type === "file" ? { id: hold(input), multiple: input.multiple, enabled: isEnabled(input) } : { id: 0 };
}
