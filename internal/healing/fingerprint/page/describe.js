// The three entry points. Each returns one JSON string.

const MAX_OTHERS = 6;
const NAMESAKE = 4; // what likenessTo gives for the same name
const BIG_PAGE = 2500; // elements
const REACH = 300; // elements

/** @param {string} name */
function plain(name) {
  return name.toLowerCase().replace(/[!-/:-@]+|s\b/g, " ").trim() || name;
}

/**
 * Controls with the same key cannot be told apart by what they say of themselves.
 * @param {Element} control
 */
function twinKey(control) {
  const role = isPressed(control) ? "button" : roleOf(control);
  return `${role} ${plain(namesOf(control)[0] ?? "") || iconOf(control) || shapeOf(control) || attribute(control, "class")}`;
}

/**
 * @param {Element} control
 * @param {Element[]} twins The twins that stand before and after it.
 */
function describe(control, twins) {
  const surface = surfaceOf(control) ?? control;
  const box = surface.getBoundingClientRect();
  const line = lineage(control);
  const [name, ...aliases] = namesOf(control);
  return {
    role: roleOf(control),
    tag: control.localName,
    type: control instanceof HTMLInputElement ? control.type : "",
    name, aliases,
    caption: captionOf(control),
    icon: iconOf(control),
    shape: name ? "" : shapeOf(control),
    ids: idsOf(control),
    refs: refsOf(control),
    classes: tidy(attribute(control, "class")),
    ...nearOf(line),
    scope: scopeOf(line, twins),
    ...headingsOf(line),
    column: columnOf(control),
    area: areaOf(line),
    listed: isListed(line),
    twin: twins.length > 0,
    disabled: control.matches(":disabled,[aria-disabled=true]"),
    x: Math.round(box.x + box.width / 2 + scrollX),
    y: Math.round(box.y + box.height / 2 + scrollY),
  };
}

/** @param {Element[]} controls In document order. */
function describeAll(controls) {
  /** @type {Map<string, number>} */
  const last = new Map();
  /** @type {Element[][]} */
  const twins = controls.map(() => []);
  controls.forEach((control, i) => {
    const key = twinKey(control);
    const before = last.get(key);
    if (before !== undefined) {
      twins[before].push(control);
      twins[i].push(controls[before]);
    }
    last.set(key, i);
  });
  return controls.map((control, i) => describe(control, twins[i]));
}

/**
 * The controls that could be taken for one, itself among them, in document order.
 * @param {Element} control
 */
function rivalsOf(control) {
  const like = control.matches(CONTROLS) ? "" : `,${CSS.escape(control.localName)}${control.classList[0] ? `.${CSS.escape(control.classList[0])}` : ""}`;
  const selector = (isPressed(control) ? MAYBE_CONTROLS : CONTROLS) + like;
  const all = isBigPage() ? findAround(control, selector) : findAll(selector);
  const at = all.indexOf(control);
  const likeness = likenessTo(control);
  const ranked = all.map((other, i) => ({ i, rank: i === at ? -1 : likeness(other) })).filter(({ rank }) => rank >= 0)
    .sort((a, b) => b.rank - a.rank || Math.abs(a.i - at) - Math.abs(b.i - at));
  const shown = [];
  for (const rival of ranked) {
    if (shown.filter(({ rank }) => rank === rival.rank).length === MAX_OTHERS) continue;
    if (surfaceOf(all[rival.i]) && !isEcho(all[rival.i]) && shown.push(rival) === 2 * MAX_OTHERS) break;
  }
  // The rows of one list must not crowd out a namesake of another kind.
  const odd = shown.slice(MAX_OTHERS).find(({ rank }) => rank >= NAMESAKE);
  const chosen = [...shown.slice(0, odd ? MAX_OTHERS - 1 : MAX_OTHERS), ...(odd ? [odd] : [])].map(({ i }) => i);
  chosen.sort((a, b) => a - b);
  return [...chosen.filter((i) => i < at).map((i) => all[i]), control, ...chosen.filter((i) => i > at).map((i) => all[i])];
}

function isBigPage() {
  return !!document.getElementsByTagName("*").item(BIG_PAGE);
}

/** @param {string} selector */
function findAll(selector) {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    if (/** @type {Element} */ (walker.currentNode).shadowRoot) return findDeep(document, (element) => element.matches(selector));
  }
  return [...document.querySelectorAll(selector)];
}

/**
 * The matches close to a control and at both ends of the page, so that a long table costs no more than a short one.
 * @param {Element} control
 * @param {string} selector
 */
function findAround(control, selector) {
  const walk = (/** @type {Element} */ from, /** @type {"nextNode" | "previousNode"} */ step) => {
    const walker = document.createTreeWalker(from.getRootNode(), NodeFilter.SHOW_ELEMENT);
    walker.currentNode = from;
    const found = [];
    for (let n = 0; n < REACH && walker[step](); n++) {
      const element = /** @type {Element} */ (walker.currentNode);
      if (element.matches(selector)) found.push(element);
    }
    return step === "nextNode" ? found : found.reverse();
  };
  /** @type {Element} */
  let last = document.body;
  while (last.lastElementChild) last = last.lastElementChild;
  const close = new Set([...walk(control, "previousNode"), control, ...walk(control, "nextNode")]);
  const far = (/** @type {Element[]} */ found) => found.filter((element) => !close.has(element));
  return [...new Set([...far(walk(document.body, "nextNode")), ...close, ...far(walk(last, "previousNode"))])];
}

/** @param {Element} control */
function isPressed(control) {
  return /^(button|link|element|tab|menuitem|option|treeitem)$/.test(roleOf(control));
}

/**
 * A quick measure of how much other controls resemble one. It reads no layout.
 * @param {Element} control
 * @returns {(other: Element) => number}
 */
function likenessTo(control) {
  const drawn = (/** @type {Element} */ element) => element.firstElementChild?.getAttribute("class");
  const family = (/** @type {Element} */ element) => (isPressed(element) ? "button" : roleOf(element));
  const own = { drawn: drawn(control), family: family(control), classes: attribute(control, "class") };
  const name = plain(namesOf(control)[0] ?? "");
  const words = name.split(" ").filter(Boolean).slice(0, 8);
  return (other) => {
    if (family(other) !== own.family) return -10;
    const names = quickNamesOf(other);
    const shared = words.filter((word) => names.some((text) => text.includes(word))).length / (words.length || 1);
    return ((name ? names.includes(name) : !names.length) ? NAMESAKE : 0) + 3 * shared +
      (own.drawn && drawn(other) === own.drawn ? 2 : 0) + (attribute(other, "class") === own.classes ? 0.4 : 0);
  };
}

/** @param {Element} control */
function quickNamesOf(control) {
  const names = [tidy((labelOf(control) ?? control).textContent)];
  for (const element of [control, control.firstElementChild ?? control]) {
    for (const name of element.getAttributeNames()) {
      if (/label$|title$|tip$|^(placeholder|alt|value)$/.test(name)) names.push(attribute(element, name));
    }
  }
  return names.filter(Boolean).map(plain);
}

/** @param {Element} element */
function glance(element) {
  return JSON.stringify({ control: describe(controlOf(element), []) });
}

/** @param {Element} element */
function sight(element) {
  const control = controlOf(element);
  const rivals = rivalsOf(control);
  const others = describeAll(rivals);
  const [described] = others.splice(rivals.indexOf(control), 1);
  return JSON.stringify({ control: described, others });
}

function list() {
  const controls = findDeep(document, (element) => (element.matches(CONTROLS) ? !isEcho(element) : isClickable(element)) && !!surfaceOf(element));
  return JSON.stringify(describeAll(controls).map((described, i) => ({ id: rpa.hold(/** @type {Element} */ (surfaceOf(controls[i]))), ...described })));
}
