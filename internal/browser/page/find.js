// Matches selectors, and sorts and reads the matches.

/** @typedef {{parseSelector(selector: string): unknown, querySelectorAll(parsed: unknown, root: Node): Element[]}} Engines */

/** @type {() => Engines} Playwright's own selector engines. start assigns this. */
let loadEngines;
/** @type {Engines | undefined} */
let engines;

/**
 * @param {string} selector
 * @param {Node} [root]
 */
function match(selector, root = document) {
  if (!engines) speedUpButtonLabels();
  const loaded = (engines ??= loadEngines());
  return matchAsRead(selector, () => loaded.querySelectorAll(loaded.parseSelector(selector), root));
}

/**
 * The engines read each button's labels for its name, and the browser searches the whole document for those of each one.
 * Few buttons have a label, so this world's copy of the property first checks that.
 */
function speedUpButtonLabels() {
  const search = Object.getOwnPropertyDescriptor(HTMLButtonElement.prototype, "labels")?.get;
  const labels = document.getElementsByTagName("label");
  Object.defineProperty(HTMLButtonElement.prototype, "labels", {
    /** @this {HTMLButtonElement} */
    get() {
      const mayHaveOne = this.getRootNode() !== document || this.closest("label") || (this.id && [...labels].some((label) => label.htmlFor === this.id));
      return mayHaveOne ? search?.call(this) : [];
    },
  });
}

/**
 * @typedef {object} Query
 * @property {string} selector empty for the root itself
 * @property {"visible" | "filled" | "seen" | "readable" | "all"} among
 * @property {string} words that must show in a match that is to be seen
 * @property {number | null} nth
 * @property {number} limit
 * @property {string} read
 * @property {string} attr
 * @property {string} inspect the name of a function that describes a sole match
 * @property {number} [scrolled]
 * @property {Query} [otherwise]
 */

/**
 * @param {Node} root
 * @param {Query} query
 * @param {Look} look
 */
function find(root, query, look) {
  let matches = [/** @type {Element} */ (root)];
  try {
    if (query.selector) matches = match(query.selector, root);
  } catch (cause) {
    return { invalid: String(cause).replace(/^Error: /, "").split("\n")[0] };
  }
  let chosen = matches;
  if (query.among === "visible") chosen = chosen.filter(isVisible);
  else if (query.among === "filled") chosen = chosen.filter(chosen.some(isVisible) ? isVisible : backsWidget);
  else if (query.among !== "all") chosen = chosen.filter((element) => isSeen(element, look));
  if (query.among === "seen" && query.words) chosen = chosen.filter((element) => showsWords(element, query.words, look));
  const counted = chosen.length;
  if (query.nth !== null) chosen = chosen.slice(query.nth).slice(0, query.nth < -counted ? 0 : 1);
  // One match that is only read needs no words, which can be costly for a large element.
  const quiet = query.read !== "" && (chosen.length === 1 || query.limit < 0);
  const elements = (query.limit < 0 ? chosen : chosen.slice(0, query.limit)).map((element) => ({
    ...(quiet ? { id: hold(element), tag: element.localName } : summarize(element)),
    value: read(element, query, look),
    inspection: chosen.length === 1 && query.inspect ? inspected(element, query.inspect) : undefined,
  }));
  return { count: chosen.length, counted, hidden: matches.length - counted, elements };
}

/**
 * Whether the field is hidden on its own, and not with a closed dialog or panel.
 * @param {Element} field
 */
function backsWidget(field) {
  return field.matches("input, textarea, select") && field.parentElement !== null && field.parentElement.checkVisibility({ visibilityProperty: true });
}

/**
 * @param {Element} element
 * @param {string} inspect
 */
function inspected(element, inspect) {
  try {
    return functionNamed(inspect)(element);
  } catch (cause) {
    throw new Error(`the element could not be described: ${cause}`);
  }
}

/**
 * @param {(number | null)[]} ids of the elements to search in; null is the document
 * @param {Query} query
 * @returns what each holds, or null if one has left the page
 */
function findFrom(ids, query) {
  const roots = ids.flatMap((id) => (id === null ? document : held(id) ?? []));
  if (roots.length < ids.length) return null;
  const extracts = query.among === "readable";
  const slides = extracts && (query.limit < 0 || roots.some((root) => root instanceof Element && !isSeen(root)));
  const look = { ...newLook(), fadesIn: extracts, slides, scrolled: query.scrolled ? held(query.scrolled) : null };
  return roots.map((root) => {
    const found = find(root, query, look);
    if (found.counted !== 0 || !query.otherwise) return found;
    // An error in the second target must not fail the first. A later search for the second alone reports it.
    try {
      const otherwise = find(root, query.otherwise, look);
      return otherwise.invalid ? found : { ...found, otherwise, idle: isIdle(), status: documentStatus() };
    } catch {
      return found;
    }
  });
}

/**
 * findFrom, followed by prepare for a sole match that has the expected name. See Early in Go.
 * @param {(number | null)[]} ids
 * @param {Query} query
 * @param {{intent: Intent, names: string[], otherName?: string} | null} early otherName is for query.otherwise
 */
async function findAndPrepare(ids, query, early) {
  const answers = findFrom(ids, query);
  /** @type {any} */
  const first = answers?.[0];
  if (!early || !first) return answers;
  const healed = first.idle && early.otherName !== undefined;
  const { count, elements } = healed ? first.otherwise : first;
  /** @param {string} text */
  const fold = (text) => asRead(text).toLowerCase();
  if (count === 1 && (healed ? [early.otherName ?? ""] : early.names).every((name) => fold(name) === fold(elements[0].name))) {
    elements[0].prepared = await prepare(elements[0].id, early.intent);
  }
  return answers;
}

/**
 * @param {Element} element
 * @param {Query} query
 * @param {Look} look
 * @returns {string | boolean | null} null where the element has no such thing
 */
function read(element, query, look) {
  const control = controlOf(element);
  switch (query.read) {
    case "text":
      // A field's innerText is empty whatever it shows.
      return element.matches("input:not([type=password]), textarea") && takesText(element) ? asRead(valueOf(element) ?? "") : seenText(element, look);
    case "attr":
      return element.getAttribute(query.attr);
    case "value":
      return valueOf(control);
    case "selected":
      return control instanceof HTMLSelectElement ? [...control.selectedOptions].map((option) => asRead(option.label)).join(", ") : shownChoice(control);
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
