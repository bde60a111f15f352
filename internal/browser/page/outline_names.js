// The words of the outline: what each element is called there, with what vision.mask hides left out.

const maskedWords = "***";
/** @type {WeakSet<Element>} what vision.mask hides */
let maskedElements = new WeakSet();

/** @param {string} selector @param {boolean} afresh */
function markMasked(selector, afresh) {
  if (afresh) maskedElements = new WeakSet();
  for (const element of match(selector)) maskedElements.add(element);
}

/** @param {Element} element */
function isMasked(element) {
  return lineage(element).some((at) => maskedElements.has(at));
}

/** A masked field keeps its line, without its content. @param {Element} element */
function isBlanked(element) {
  return maskedElements.has(element) && !element.matches("input, textarea, select");
}

/**
 * The children that are drawn, through shadow roots and slots.
 * @param {Element} element
 * @returns {Node[]}
 */
function drawnChildren(element) {
  const showsText = getComputedStyle(element).visibility === "visible" && !element.matches("details:not([open])");
  return renderedChildren(element).filter((child) => (child instanceof Element ? isRendered(child) : showsText));
}

/** @param {Element} element */
function breaksText(element) {
  return element.localName === "br" || !/^(inline|contents)$/.test(getComputedStyle(element).display);
}

/** @param {Node} node @returns {string} */
function wordsIn(node) {
  if (!(node instanceof Element)) return node.nodeValue ?? "";
  if (maskedElements.has(node)) return maskedWords;
  const words = node.getAttribute("alt") ?? drawnChildren(node).map(wordsIn).join("");
  return breaksText(node) ? ` ${words} ` : words;
}

/** @param {Element[]} sources */
function wordsFrom(sources) {
  return asRead(sources.map((source) => (isMasked(source) ? maskedWords : wordsIn(source))).join(" "));
}

/**
 * The name that the page gives the element itself, as opposed to one from its content.
 * @param {Element} element
 */
function declaredName(element) {
  const own = wordsFrom(labelledBy(element)) || element.getAttribute("aria-label") || element.getAttribute("alt");
  return own || (element.textContent?.trim() ? "" : element.getAttribute("title") ?? "");
}

/**
 * A control's name.
 * @param {Element} control
 * @param {string} role
 */
function outlineName(control, role) {
  const holdsValue = takesText(control) || control instanceof HTMLSelectElement || widgetRole.test(role);
  const caption = control.matches("input:is([type=button], [type=submit], [type=reset])") ? textOf(control) : "";
  // An icon inside a button may carry the button's name.
  const icon = holdsValue ? undefined : [...control.querySelectorAll("[aria-label]")].find((inner) => !inner.matches(pressable) && !isMasked(inner));
  return (
    wordsFrom(labelledBy(control)) ||
    control.getAttribute("aria-label") ||
    wordsFrom(labelsOf(control)) ||
    caption ||
    (holdsValue ? "" : wordsFrom([control])) ||
    wordsFrom(looseLabelOf(control)) ||
    control.getAttribute("placeholder") ||
    control.getAttribute("title") ||
    icon?.getAttribute("aria-label") ||
    ""
  );
}

/**
 * The label that stands beside a field without being tied to it, if there is one.
 * @param {Element} field
 * @returns {Element[]}
 */
function looseLabelOf(field) {
  const fields = "input:not([type=hidden]), select, textarea";
  /** @param {Element | null} element @returns {element is HTMLLabelElement} */
  const isLoose = (element) => element instanceof HTMLLabelElement && !element.control && element.checkVisibility();
  if (!field.matches(fields)) return [];
  for (const wrapper of lineage(field).slice(1, 4)) {
    if (wrapper.querySelectorAll(fields).length > 1) break;
    const labels = [...wrapper.querySelectorAll("label")].filter(isLoose);
    if (labels.length === 1) return labels;
  }
  const beside = field.matches("[type=checkbox], [type=radio]") ? field.nextElementSibling : field.previousElementSibling;
  return isLoose(beside) ? [beside] : [];
}

/**
 * The words in the markup that say what an element with no name is for, such as its icon's class.
 * @param {Element} element
 */
function hintFor(element) {
  const longest = 6;
  const parts = [element, ...[...element.querySelectorAll("i, svg, use, img, span")].slice(0, 3)].filter((part) => !isMasked(part));
  const words = parts.flatMap((part) => [part.id, part.getAttribute("name"), part.getAttribute("href")?.split("#")[1], ...part.classList]);
  return [...new Set(words)].filter(Boolean).slice(0, longest).join(" ");
}
