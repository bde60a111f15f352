// Measures and scrolls a list whose rows come as it is scrolled.

function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

/**
 * The nearest box that scrolls the row up and down.
 * @param {Element} row
 */
function scrollerOf(row) {
  const scrolls = (/** @type {Element} */ box) => box.scrollHeight > box.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(box).overflowY);
  // The body's overflow is the page's, unless the root has its own.
  const isPage = (/** @type {Element} */ box) => box === document.documentElement || (box === document.body && getComputedStyle(document.documentElement).overflowY === "visible");
  return rpa.lineage(row).slice(1).find((box) => !isPage(box) && scrolls(box)) ?? pageScroller();
}

/**
 * The box that scrolls most of the rows. A header may stand outside it.
 * @param {Element} middle
 */
function listBoxOf(middle) {
  const box = scrollerOf(middle);
  // A box that clips its rows and has no scroll bar is moved by script, which cannot be told to go on.
  const clipper = rpa.lineage(middle).slice(1).find((at) => at === box || (
    at !== document.body && at.scrollHeight > 1.5 * at.clientHeight && at.clientHeight > middle.clientHeight && getComputedStyle(at).overflowY === "hidden"
  ));
  return clipper ?? box;
}

/** @param {Element} middle */
function holdScroller(middle) {
  return rpa.hold(listBoxOf(middle));
}

/**
 * @param {Element} box
 * @param {number} top
 */
async function scrollListTo(box, top) {
  // A list that loads when its end is seen must be in view itself.
  if (box !== pageScroller()) rpa.reveal(box, "nearest");
  box.scrollTo({ top, behavior: "instant" });
  await rpa.nextFrame();
  await rpa.nextFrame();
}

/**
 * Where the rows lie in the box's content, which scrolling does not change.
 * @param {Element} box
 * @param {number[]} ids
 * @returns null if a row has left the page
 */
function measureRows(box, ids) {
  const rows = ids.flatMap((id) => rpa.held(id) ?? []);
  if (rows.length < ids.length) return null;
  const origin = box === pageScroller() ? { top: 0, left: 0 } : box.getBoundingClientRect();
  /** @param {Element} row */
  const pinnedBy = (row) => {
    const line = rpa.lineage(row), inside = line.indexOf(box);
    return inside < 0 ? row : line.slice(0, inside).find((at) => /sticky|fixed/.test(getComputedStyle(at).position));
  };
  // Some grids keep all of their rows in one sticky box.
  const pins = rows.map(pinnedBy), common = pins[pins.length >> 1];
  const boxNow = rows.length ? listBoxOf(rows[rows.length >> 1]) : box;
  return {
    nested: boxNow !== box && rpa.lineage(boxNow).includes(box),
    top: box.scrollTop, height: box.clientHeight, length: box.scrollHeight,
    busy: box.closest("[aria-busy=true]") !== null || [...box.querySelectorAll("[aria-busy=true]")].some(rpa.isVisible),
    rows: rows.map((row, i) => {
      const { x, y, height } = rpa.boxOf(row);
      const pinned = pins[i] !== undefined && (pins[i] !== common || pins[i] === row);
      return { id: ids[i], x: x - origin.left + box.scrollLeft, y: y - origin.top + box.scrollTop, height, pinned, text: rpa.textOf(row) };
    }),
  };
}
