// Remembers what a picture showed, so that a point chosen on it seconds later is not used on another page.

/** @typedef {{box: DOMRect, look: string}} Sight */

/** @type {Sight[]} */
let sights = [];

/**
 * What makes an element the one that was meant. A redrawn twin is as good; the same button in a row with other data is not.
 * @param {Element} element
 * @param {Map<Element, string>} rows the texts of rows that were already read
 */
function lookOf(element, rows) {
  const longestCaption = 300;
  const row = element.closest("tr, li, article, [role=row], [role=listitem]");
  if (row && !rows.has(row)) rows.set(row, (row.textContent ?? "").slice(0, longestCaption));
  const isRegion = element.childElementCount > 0 && !element.matches(pressable);
  const text = isRegion || takesText(element) ? "" : (element.textContent ?? "").slice(0, longestCaption);
  const caption = element.matches("input:is([type=button], [type=submit])") ? element.getAttribute("value") : "";
  const marks = ["aria-label", "name", "type", "href", "alt"].map((name) => element.getAttribute(name));
  return [element.localName, text, caption, ...marks, row && rows.get(row)].join("\n");
}

/** A control that lay under an overlay was not in the picture. @param {Element} control @param {DOMRect} box */
function wasCovered(control, box) {
  return [0.5, 0.1, 0.9].every((share) => {
    const top = topmostAt(box.x + box.width * share, box.y + box.height * share);
    return top !== null && !encloses(control, top) && !encloses(top, control);
  });
}

function remember() {
  const rows = new Map();
  sights = [];
  for (const element of allRoots(document).flatMap((root) => [...root.querySelectorAll("*")])) {
    if (!liesInView(element) || !isVisible(element)) continue;
    const box = element.getBoundingClientRect();
    if (!element.matches(pressable) || !wasCovered(element, box)) sights.push({ box, look: lookOf(element, rows) });
  }
}

/** @param {Point} point */
function recall({ x, y }) {
  const hit = topmostAt(x, y);
  if (!hit) return { same: false };
  // The page's own background reaches beyond its box.
  if (hit === document.documentElement || hit === document.body) return { same: sights.length > 0 };
  const look = lookOf(lineage(hit).find((at) => at.matches(pressable)) ?? hit, new Map());
  const slack = 3;
  const same = sights.some(
    ({ box, look: then }) => then === look && x >= box.left - slack && x <= box.right + slack && y >= box.top - slack && y <= box.bottom + slack,
  );
  if (!(hit instanceof HTMLIFrameElement || hit instanceof HTMLFrameElement)) return { same };
  return { same, frame: hold(hit), local: pointInFrame(hit, { x, y }) };
}
