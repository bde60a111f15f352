// The text that stands beside a field with no label of its own, as a person would read it.

const TICKED = "[type=checkbox],[type=radio],[role=checkbox],[role=radio]";

/** @param {Element} field */
function captionOf(field) {
  const label = labelOf(field);
  const isNative = field.matches(FIELDS);
  if (!(isNative || isDrawnField(field)) || roleOf(field) === "button" || (label && textsOf(label).length)) return "";
  const after = field.matches(TICKED);
  for (const [depth, up] of lineage(field).slice(0, 8).entries()) {
    // Frameworks wrap a field many times. Far from it, a text is its caption only if no other field shares it.
    if (depth >= 4 && hasSeveralFields(up)) break;
    // A wrapper that ends with a label has its own, so what stands before the wrapper is about something else.
    const last = up.lastElementChild;
    if (!after && last instanceof HTMLLabelElement && textsOf(last).some(hasWords)) return "";
    const floating = up.nextElementSibling;
    if (depth < 2 && floating instanceof HTMLLabelElement && !floating.control && overlaps(floating, field)) return textsOf(floating).find(hasWords) ?? "";
    /** @type {Node | null} */
    let node = up;
    for (let steps = 0; steps < 8 && (node = after ? node.nextSibling : node.previousSibling); steps++) {
      const element = node instanceof Element ? node : null;
      const text = textsOf(node).find(hasWords);
      // A field that is drawn by script often has a hidden one beside it.
      if (element && (isNative || text) && holds(element, FIELDS)) return "";
      if (!text) continue;
      const isOnNextLine = after && !!element && boxOf(up).height > 0 && boxOf(element).top >= boxOf(up).bottom;
      return isOnNextLine || (!isNative && !(element && holds(element, "label"))) ? "" : text;
    }
  }
  return "";
}

/**
 * Whether an element is a checkbox, radio button or drop-down that a script draws. Only a label can be its caption.
 * @param {Element} element
 */
function isDrawnField(element) {
  return element.matches(`${TICKED},[role=combobox]`) || (roleOf(element) === "element" && /select|dropdown/.test(attribute(element, "class")));
}

/**
 * @param {Element} element
 * @param {string} selector
 */
function holds(element, selector) {
  return element.matches(selector) || !!element.querySelector(selector);
}

const hasSeveralFields = memo((/** @type {Element} */ element) => element.querySelectorAll(FIELDS).length > 1);
