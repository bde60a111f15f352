// Sorts and reads the elements that Playwright's selector engines matched.

/** @typedef {{among: "visible" | "seen" | "all", nth: number | null, limit: number, read: string, attr: string}} Query */

/**
 * @param {Element[]} matches
 * @param {Query} query
 */
function find(matches, query) {
  let chosen = matches;
  if (query.among !== "all") chosen = chosen.filter(isVisible);
  if (query.among === "seen") chosen = chosen.filter((element) => !isTransparent(element));
  const counted = chosen.length;
  if (query.nth !== null) chosen = chosen.slice(query.nth).slice(0, query.nth < -counted ? 0 : 1);
  // One match that is only read needs no words, which can be costly for a large element.
  const quiet = query.read !== "" && (chosen.length === 1 || query.limit < 0);
  const elements = (query.limit < 0 ? chosen : chosen.slice(0, query.limit)).map((element) => ({
    ...(quiet ? { id: hold(element), tag: element.localName } : summarize(element)),
    value: read(element, query),
  }));
  return { count: chosen.length, counted, hidden: matches.length - counted, elements };
}

/**
 * @param {Element} element
 * @param {Query} query
 * @returns {string | boolean | null} null where the element has no such thing
 */
function read(element, query) {
  const control = controlOf(element);
  switch (query.read) {
    case "text":
      return textOf(element);
    case "attr":
      return element.getAttribute(query.attr);
    case "value":
      return valueOf(control);
    case "selected":
      return control instanceof HTMLSelectElement ? [...control.selectedOptions].map((option) => squash(option.label)).join(", ") : null;
    case "enabled":
      return isEnabled(element);
    case "checked":
      return checkedState(element);
  }
  return null;
}

/** @param {Element} field */
function valueOf(field) {
  if (field.matches("input, textarea, select")) return /** @type {HTMLInputElement} */ (field).value;
  return takesText(field) ? textOf(field) : null;
}
