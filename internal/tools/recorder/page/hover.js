// Notes which elements came into view because of the pointer. A hover is a step only once the person uses what it showed.

// Go starts to name an element when the pointer has rested on it for this long.
const restOnControlMs = 40;
const restElsewhereMs = 120;
// A menu opens within this time of the pointer's arrival, and at most this far from it.
const openingMs = 1500;
const menuGap = 30;
// Pages hide a menu by placing it at least this far off the screen.
const farOff = 450;

/** @type {Element | null} */
let hovered = null;
/** @type {{element: Element, enteredAt: number}[]} where the pointer has been since its last action */
let pointerPath = [];
/** @type {{element: Element, at: number} | null} */
let lastPointerAction = null;
/** @type {Set<Element>} */
let shownElements = new Set();
/** @type {Map<Element, Element>} for each element that a hover has shown, what to hover over */
const triggers = new Map();
/** @type {{menu: Element, box: DOMRect} | null} the hover menu of the last action, where a replay's pointer stays */
let usedMenu = null;
/** @type {WeakSet<Element>} the elements that were in the document at some scan, shown or not */
const scanned = new WeakSet();
let scanScheduled = false;
let nextScanAt = 0;

/** @param {Element} target */
function onPointerOver(target) {
  const now = performance.now(), left = hovered && subjectAt(hovered), subject = subjectAt(target);
  hovered = target;
  if (target.getRootNode() !== document) observeChanges(target.getRootNode());
  if (press) return;
  // Only what is known to show can open a menu, and the pointer may get there before the next scan.
  if (scanScheduled && !scanned.has(target)) scanForReveals();
  if (question) question.pointerLeft = true;
  if (left && left !== subject && left !== rpa.focusedElement() && !question) introduced.delete(left);
  pointerPath = pointerPath.filter(({ enteredAt }) => now - enteredAt < openingMs);
  pointerPath.push({ element: target, enteredAt: now });
  scheduleScan();
  // One element at a time, or those that the pointer has left would keep Go from the one that it is on.
  const nameIt = () => hovered === target && !press && (awaited.size ? later(nameIt, restOnControlMs) : introduceWithHovers(subject));
  later(nameIt, controlAt(target) ? restOnControlMs : restElsewhereMs);
}

/** @param {Element} subject where a replay's pointer is too, from now on */
function forgetPointerPath(subject) {
  pointerPath = [];
  triggers.clear();
  lastPointerAction = { element: subject, at: performance.now() };
}

function scheduleScan() {
  if (scanScheduled) return;
  scanScheduled = true;
  later(() => ((scanScheduled = false), scanForReveals()), nextScanAt - performance.now());
}

/** No event tells of a change that CSS makes, so this compares what shows with what did. */
function scanForReveals() {
  const started = performance.now(), before = shownElements;
  shownElements = new Set();
  /** @type {Element[]} the outermost of those that have appeared */
  const revealed = [];
  const inserted = new Set();
  /** @param {Element} element @param {boolean} insideRevealed */
  const visit = (element, insideRevealed) => {
    if (!scanned.has(element)) inserted.add(element);
    scanned.add(element);
    if (!element.checkVisibility({ opacityProperty: true }) && getComputedStyle(element).display !== "contents") return;
    const { width, height, right, bottom } = element.getBoundingClientRect(), hasArea = width > 1 && height > 1;
    // The body's overflow is the window's, so it clips nothing where an application's panels leave it no height.
    if (!hasArea && element.childElementCount && element !== document.body && getComputedStyle(element).overflow !== "visible") return;
    const shows = hasArea && Math.min(right, bottom) > -farOff && element.checkVisibility({ visibilityProperty: true });
    const isNew = shows && !before.has(element);
    if (shows) shownElements.add(element);
    if (isNew && !insideRevealed) revealed.push(element);
    for (const child of childrenOf(element)) visit(child, insideRevealed || isNew);
  };
  if (document.body) visit(document.body, false);
  for (const element of revealed) {
    const trigger = triggerOf(element, before, inserted.has(element));
    if (trigger) triggers.set(element, trigger);
    else triggers.delete(element);
  }
  // A large page is scanned less often.
  nextScanAt = performance.now() + Math.max(5 * (performance.now() - started), 20);
}

/**
 * @param {Element} revealed
 * @param {Set<Element>} before what showed before it did
 * @param {boolean} isInserted
 */
function triggerOf(revealed, before, isInserted) {
  const now = performance.now(), box = revealed.getBoundingClientRect();
  if (!pointerPath.length || box.bottom < 0 || box.top > innerHeight) return null;
  // A list that draws more rows is no menu.
  const isNextItem = [revealed.previousElementSibling, revealed.nextElementSibling].some((other) =>
    other && shownElements.has(other) && other.nodeName === revealed.nodeName && !!other.className && other.classList[0] === revealed.classList[0]);
  const floats = rpa.lineage(revealed).some((element, i) => (i === 0 || !before.has(element)) && /absolute|fixed/.test(getComputedStyle(element).position));
  const clicked = lastPointerAction?.element, followsClick = lastPointerAction && now - lastPointerAction.at < openingMs;
  for (const { element, enteredAt } of pointerPath.toReversed()) {
    if (!before.has(element) || !shownElements.has(element)) continue;
    const subject = subjectAt(element), opensBeside = floats && liesBeside(box, subject);
    if (opensBeside && subject.matches("[role=menu] [aria-haspopup]:not([aria-haspopup=false])")) return subject;
    if (now - enteredAt > openingMs) continue;
    // What a page draws as it loads is not for a pointer that happens to lie nearby.
    const mayBeLoaded = element.clientHeight > largestIcon || now - lastResponseAt < requestDelayMs;
    if (isInserted && mayBeLoaded && !controlAt(element) && !element.contains(revealed)) continue;
    const owner = rpa.lineage(revealed).slice(1, 5).find((outer) => rpa.encloses(outer, element));
    const isNear = owner && owner !== document.body && owner.getBoundingClientRect().height < innerHeight / 3 && !revealed.matches("tr, li, [role=row]");
    if (isNear && !(clicked && followsClick && rpa.encloses(owner, clicked))) return hoverTarget(element, owner, revealed);
    if (opensBeside && !isNextItem && !(clicked?.isConnected && followsClick && liesBeside(box, clicked))) return subject;
  }
  return null;
}

/**
 * @param {DOMRect} box
 * @param {Element} element
 */
function liesBeside(box, element) {
  const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
  const gap = Math.max(left - box.right, box.left - right, top - box.bottom, box.top - bottom);
  return gap < menuGap && gap > -Math.min(width, height) / 2 && height < innerHeight / 3;
}

/**
 * Any part of a row shows its actions, and its link names it better than the cell where the pointer came in.
 * @param {Element} entered
 * @param {Element} owner
 * @param {Element} revealed
 */
function hoverTarget(entered, owner, revealed) {
  const control = controlAt(entered), row = owner.closest("tr, li, [role=row]");
  if (control && !control.matches("input") && !rpa.encloses(control, revealed)) return control;
  const inRow = row && row.getBoundingClientRect().height <= owner.getBoundingClientRect().height + menuGap;
  const links = inRow ? [...owner.querySelectorAll("a[href], button")] : [];
  return links.find((link) => shownElements.has(link) && !rpa.encloses(revealed, link) && rpa.textOf(link)) ?? entered;
}

/**
 * What to hover over for the element to show, the outermost menu first.
 * @param {Element} element
 * @param {Element[]} chain
 * @returns {Element[]}
 */
function hoversFor(element, chain = []) {
  // A menu that acts on the release has left the page, with all its levels, by the time of the click.
  const trigger = rpa.lineage(element).map((outer) => triggers.get(outer)).find((found) => found && (found.isConnected || !element.isConnected));
  return trigger && !chain.includes(trigger) ? hoversFor(trigger, [trigger, ...chain]) : chain;
}

/** @param {Element} element */
function introduceWithHovers(element) {
  introduce(element);
  for (const trigger of hoversFor(element)) if (!introduced.has(trigger)) introduce(trigger);
}

/**
 * The person has left a menu that would still be open on replay, over the next element.
 * @param {Element} next
 */
function placeOutsideUsedMenu(next) {
  if (!usedMenu || !usedMenu.menu.isConnected || shownElements.has(usedMenu.menu)) return undefined;
  const { menu, box } = usedMenu;
  /** @param {Element} element */
  const isUnder = (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return left < box.right && right > box.left && top < box.bottom && bottom > box.top;
  };
  return isUnder(next) ? plainTextInView((text) => !isUnder(text) && !menu.parentElement?.contains(text)) : undefined;
}

/** @param {Element} element */
function reportHovers(element) {
  const chain = hoversFor(element), menu = rpa.lineage(element).findLast((outer) => triggers.has(outer));
  const outside = placeOutsideUsedMenu(chain[0] ?? element);
  if (outside) chain.unshift(outside);
  if (menu) usedMenu = { menu, box: menu.getBoundingClientRect() };
  else if (outside || !usedMenu?.menu.contains(element)) usedMenu = null;
  for (const trigger of chain) {
    if (!introduced.has(trigger)) introduce(trigger);
    report("hover", trigger);
  }
  if (chain.length) triggers.clear();
}

function watchHovers() {
  onTrusted("pointerover", (_, target) => onPointerOver(target));
  listen("transitionend", scheduleScan);
  listen("animationend", scheduleScan);
  listen("load", scheduleScan);
}
