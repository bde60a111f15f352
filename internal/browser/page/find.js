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

/** @type {Map<Element, Element[]>} what one selector matched from each of several elements */
const gathered = new Map();
/** @type {Element[]} */
let gathering = [];

/**
 * The selector engine rpa-held. Its body is held ids, or one of two words that stand around
 * a selector to note which element each match was found from.
 * @param {Element} root
 * @param {string} body
 * @returns {Element[]}
 */
function heldEngine(root, body) {
  if (body === "from") gathered.set(root, (gathering = []));
  else if (body === "match") gathering.push(root);
  else return body.split(",").flatMap((id) => held(Number(id)) ?? []);
  return [root];
}

/**
 * @param {number[]} ids
 * @param {Query} query
 * @returns the matches gathered from each element, or null if one has left the page
 */
function findGathered(ids, query) {
  const lists = ids.map((id) => gathered.get(/** @type {Element} */ (held(id))));
  gathered.clear();
  return lists.every((list) => list) ? lists.map((list) => find(list ?? [], query)) : null;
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
      // A field's innerText is empty whatever it shows.
      return element.matches("input:not([type=password]), textarea") && takesText(element) ? squash(valueOf(element) ?? "") : textOf(element);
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
