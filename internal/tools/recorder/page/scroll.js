// A replay scrolls to any element by itself, so a scroll is a step only where the page drew other content for it.

/** Whether the last input was the wheel, a scroll bar or a key that scrolls. */
let scrollsByHand = false;
/** @type {Map<Element, {redrawn: boolean}>} what the person has scrolled since the last action */
const scrolled = new Map();
/** @type {WeakSet<Node>} */
let drawnSinceScroll = new WeakSet();
let scrollEvents = 0;

/**
 * @param {MouseEvent} event
 * @param {Element} hit
 */
function isOnScrollBar(event, hit) {
  const { x, y } = hit === document.documentElement ? { x: event.clientX, y: event.clientY } : positionIn(hit, event);
  const { scrollHeight, clientHeight, scrollWidth, clientWidth } = hit;
  return clientWidth > 0 && ((scrollHeight > clientHeight && (x > clientWidth || x < -1)) || (scrollWidth > clientWidth && y > clientHeight));
}

/** @param {Event} event */
function onScroll(event) {
  scrollEvents++;
  const box = event.target instanceof Element ? event.target : document.documentElement;
  if (!scrollsByHand || scrolled.has(box) || rpa.takesText(box)) return;
  // A grid moves its header along with its rows, but a person can scroll only what has a scroll bar.
  if (box !== document.documentElement && !/auto|scroll/.test(getComputedStyle(box).overflow) && !(hovered && rpa.encloses(box, hovered))) return;
  scrolled.set(box, { redrawn: false });
}

/** @param {MutationRecord[]} records */
function noteDrawnContent(records) {
  for (const { type, target, addedNodes } of scrolled.size ? records : []) {
    if (type === "attributes") continue;
    for (const node of addedNodes) drawnSinceScroll.add(node);
    for (const [box, scroll] of scrolled) scroll.redrawn ||= box.contains(target);
  }
}

/** @param {Element | null} subject of the action that follows */
function reportScrolls(subject) {
  countChanges();
  for (const [box, { redrawn }] of scrolled) {
    const isPage = box === document.documentElement, { scrollLeft, scrollTop } = (isPage && document.scrollingElement) || box;
    // Something on a page always changes, so there the subject itself must be new. Terms may have to be read to their end.
    const matters = isPage ? subject && rpa.lineage(subject).some((outer) => drawnSinceScroll.has(outer)) : redrawn || isAtEnd(box);
    if (!matters || !rpa.isVisible(box)) continue;
    introduceAnew(box);
    report("scroll", box, { position: { x: Math.round(scrollLeft), y: Math.round(scrollTop) } });
  }
  scrolled.clear();
  drawnSinceScroll = new WeakSet();
}

/** @param {Element} box */
function isAtEnd(box) {
  return box.scrollTop > 0 && box.scrollHeight - box.scrollTop - box.clientHeight < 2;
}

/** @param {WheelEvent} event */
function onWheel(event) {
  scrollsByHand = true;
  const before = scrollEvents;
  // The page may scroll by script, a frame later.
  later(() => event.defaultPrevented && scrollEvents === before && !scrolled.size && cannotRecord("a turn of the mouse wheel that the page handles by itself"), 200);
}

function watchScrolling() {
  onTrusted("wheel", onWheel);
  listen("scroll", onScroll);
}
