// An element in a few words, for messages and quick checks.

/** @typedef {{id: number, tag: string, role: string, name: string, domId: string}} Summary */

/** @type {[string, string][]} */
const implicitRoles = [
  ["a[href]", "link"],
  ["button, summary, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file])", "button"],
  ["input[type=checkbox]", "checkbox"],
  ["input[type=radio]", "radio"],
  ["input[type=range]", "slider"],
  ["input[type=number]", "spinbutton"],
  ["input[type=search]", "searchbox"],
  ["input, textarea", "textbox"],
  ["select[multiple]", "listbox"],
  ["select", "combobox"],
  ["option", "option"],
  ["h1, h2, h3, h4, h5, h6", "heading"],
  ["img", "img"],
  ["tr", "row"],
  ["td", "cell"],
  ["li", "listitem"],
  ["dialog", "dialog"],
];

/** @param {Element} element */
function roleOf(element) {
  return element.getAttribute("role")?.split(" ")[0] || implicitRoles.find(([css]) => element.matches(css))?.[1] || "";
}

/** @param {Element} element */
function labelledBy(element) {
  // An element that has left the page has no root with ids.
  const root = element.isConnected ? /** @type {Document | ShadowRoot} */ (element.getRootNode()) : document;
  return (element.getAttribute("aria-labelledby") ?? "").split(" ").flatMap((id) => root.getElementById(id) ?? []);
}

/**
 * Near enough to the accessible name for a person to know the element. Never a field's content.
 * @param {Element} element
 */
function nameOf(element) {
  const holdsValue = takesText(element) || element instanceof HTMLSelectElement;
  return squash(
    labelledBy(element).map(textOf).join(" ") ||
      element.getAttribute("aria-label") ||
      labelsOf(element).map((label) => labelText(label, element)).join(" ") ||
      (holdsValue ? "" : textOf(element)) ||
      element.getAttribute("placeholder") ||
      element.getAttribute("title") ||
      element.getAttribute("alt") ||
      element.querySelector("img[alt]")?.getAttribute("alt") ||
      "",
  );
}

/**
 * A label's words without those of a select inside it.
 * @param {Element} label
 * @param {Element} control
 */
function labelText(label, control) {
  const text = textOf(label);
  return label.contains(control) ? text.replace(textOf(control), "") : text;
}

/**
 * Names are cut in Go, after redaction: a secret that was cut in half would no longer be recognised.
 * @param {Element} element
 * @returns {Summary}
 */
function summarize(element) {
  const name = nameOf(element).slice(0, 8192);
  return { id: hold(element), tag: element.localName, role: roleOf(element), name, domId: element.getAttribute("id") ?? "" };
}
