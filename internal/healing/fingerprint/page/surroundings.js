// The text and markup around a control. Each function looks at a bounded number of nodes or caches its result, so time grows in step with the page.

const HEADINGS = "h1,h2,h3,h4,h5,h6,legend,caption,[role=heading]";
const MENUS = "nav,body>header,body>footer,menu,[role=navigation],[role=menu],[role=menubar],[role=tablist],[role=toolbar]";
const ROWS = "tr,li,article,[role=row],[role=listitem]";
const MAX_AROUND = 40;

/**
 * The texts of a node's closest siblings.
 * @type {(node: Element) => string[]}
 */
const textsBeside = memo((/** @type {Element} */ node) => {
  /** @type {Node[]} */
  const siblings = [];
  const isCell = node.matches("td,th,[role=cell],[role=gridcell]");
  const reach = isCell ? 60 : 12;
  for (let at = node.previousSibling; at && siblings.length < reach; at = at.previousSibling) siblings.unshift(at);
  for (let at = node.nextSibling, n = 0; at && n < reach; at = at.nextSibling, n++) siblings.push(at);
  if (isCell && node.parentElement) siblings.push(...restOfRow(node.parentElement));
  return siblings.flatMap(textsOf).slice(0, MAX_AROUND);
});

/**
 * Whether an element is one item of a list: by its markup, or because a sibling is built the same.
 * @type {(element: Element) => boolean}
 */
const isItem = memo((/** @type {Element} */ element) => {
  if (element.matches(ROWS)) return true;
  if (element.matches("td,th") || element.childElementCount < 2) return false;
  const build = (/** @type {Element} */ item) =>
    [item.localName, item.classList[0], item.childElementCount, item.firstElementChild?.localName, item.lastElementChild?.localName].join();
  return [element.previousElementSibling, element.nextElementSibling].some((other) => other && build(other) === build(element));
});

/**
 * The texts of the controls beside a node, which say little about where it stands.
 * @param {Element} node
 */
function controlTextsBeside(node) {
  const texts = [];
  for (let at = node.parentElement?.firstElementChild, n = 0; at && n < 12; at = at.nextElementSibling, n++) {
    if (at.matches(CONTROLS)) texts.push(...textsOf(at));
  }
  return texts;
}

/**
 * The texts closest to a control, and whether they are those of its own row of a list.
 * @param {Element[]} line The control and its ancestors.
 */
function nearOf(line) {
  const label = labelOf(line[0]);
  const own = [...namesOf(line[0]), ...(label ? textsOf(label) : [])];
  const rowAt = line.slice(0, 8).findIndex((up) => up.matches(ROWS));
  /** @type {string[]} */
  const near = [];
  let prose = "";
  for (const [i, up] of line.entries()) {
    if (i === rowAt ? near.length : prose && i > rowAt && isItem(up)) return { near: near.slice(0, MAX_AROUND), row: i === rowAt && !!prose && !inMenu(line) };
    if (near.length >= MAX_AROUND || (prose.length >= 12 && i > rowAt)) break;
    const texts = textsBeside(up).filter((text) => !own.includes(text));
    const pressed = texts.length ? controlTextsBeside(up) : [];
    near.push(...texts);
    if (i !== rowAt) prose += texts.filter((text) => !pressed.includes(text) || i > 0).join("");
    else if (texts.length) break;
  }
  return { near: near.slice(0, MAX_AROUND), row: false };
}

/**
 * The texts of the widest part of the page that holds a control and none of its twins.
 * @param {Element[]} line The control and its ancestors.
 * @param {Element[]} twins
 */
function scopeOf(line, twins) {
  if (!twins.length) return [];
  const shared = new Set(twins.flatMap(lineage));
  const texts = [];
  for (let i = 0; i + 1 < line.length && !shared.has(line[i + 1]) && texts.length < MAX_AROUND; i++) {
    texts.push(...textsBeside(line[i]));
  }
  return texts.slice(0, MAX_AROUND);
}

// Only the start of the element is searched, which is where its heading would be.
const firstHeadingIn = memo((/** @type {Element} */ element) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT);
  for (let n = 0; n < 60 && walker.nextNode(); n++) {
    const inner = /** @type {Element} */ (walker.currentNode);
    if (inner.matches(HEADINGS) && textsOf(inner).length) return inner;
  }
  return null;
});

/** @type {(element: Element) => Element | null} */
const headingBefore = memo((/** @type {Element} */ element) => {
  for (let at = element.previousElementSibling, n = 0; at && n < 12; at = at.previousElementSibling, n++) {
    if (at.matches(HEADINGS) && textsOf(at).length) return at;
  }
  const parent = parentOf(element);
  return parent && firstHeadingIn(parent);
});

/**
 * @param {Element} heading
 * @param {Element} control
 */
function standsBelow(heading, control) {
  const margin = 100; // pixels, so that the tools of a card may stand just above its title
  return boxOf(heading).top > boxOf(control).bottom + margin;
}

/**
 * The heading over a control, and the next one of a higher level.
 * @param {Element[]} line The control and its ancestors.
 * @param {boolean} anywhere Whether to search as version 1 did, which took a heading far below the control too.
 */
function headingsOf(line, anywhere = false) {
  const level = (/** @type {Element} */ heading) => Number(/^h(\d)$/.exec(heading.localName)?.[1] ?? 7);
  const text = (/** @type {Element | null | undefined} */ heading) => (heading ? tidy(textsOf(heading).join(" ")) : "");
  let closest = anywhere ? undefined : line.slice(1, 5).find((up) => up.matches(HEADINGS) && textsOf(up).length > textsOf(line[0]).length);
  for (const up of line) {
    const heading = headingBefore(up);
    if (!heading || line.includes(heading) || (!anywhere && standsBelow(heading, line[0]))) continue;
    if (closest && level(heading) < level(closest)) return { heading: text(closest), title: text(heading) };
    closest ??= heading;
  }
  return { heading: text(closest), title: "" };
}

/**
 * The names of the closest ancestors that have any.
 * @param {Element[]} line The control and its ancestors.
 */
function areaOf(line) {
  return line.slice(1).map(areaName).filter(Boolean).slice(0, 3).join(" ");
}

const areaName = memo((/** @type {Element} */ element) =>
  tidy(`${idsOf(element)} ${element.matches("dialog,[role=dialog],[role=alertdialog]") ? "dialog" : ""}`));

/**
 * Whether a control is an entry of a list of data, whose name may change from day to day.
 * @param {Element[]} line The control and its ancestors.
 */
function isListed(line) {
  const [control] = line;
  const close = line.slice(0, 8);
  if (inMenu(line)) return false;
  if (control.matches("[role=option]") || close.some(isItem)) return true;
  return /link|element/.test(roleOf(control)) && close.slice(0, 3).some(isRepeated);
}

/** @param {Element[]} line The control and its ancestors. */
function inMenu(line) {
  const [control] = line;
  if (control.closest("td,[role=row]")) return false;
  const list = control.closest("ul,ol") ?? line[1];
  const named = list && /\b(nav|navbar|menu|tabs|toolbar)\b/i.test(`${list.id} ${attribute(list, "class")}`);
  return named || control.matches("[role=tab],[role=menuitem]") || !!list?.closest(MENUS);
}

/** @param {Element} element */
function isRepeated(element) {
  return [element.previousElementSibling, element.nextElementSibling].some((other) =>
    other?.localName === element.localName && other.classList[0] === element.classList[0]);
}
