// The dialog, the month, the row and the column that a control is in.

const DIALOGS = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";
const CELLS = "td,th,[role=cell],[role=gridcell],[role=columnheader],[class*=cell],[class*=-col]";
const COLUMN_HEADERS = "th,[role=columnheader],[class*=header-cell],[class*=columnheader],[class*=header-column]";

const isDialog = memo((/** @type {Element} */ element) => element.matches(DIALOGS) ||
  (/modal|dialog|popup/i.test(attribute(element, "class")) && getComputedStyle(element).position === "fixed"));

const titleOfDialog = memo((/** @type {Element} */ dialog) => {
  const root = /** @type {Document} */ (dialog.getRootNode());
  const titles = [root.getElementById(attribute(dialog, "aria-labelledby")), dialog.querySelector(`${HEADINGS},[class*=title]`)];
  return titles.map((title) => (title && dialog.contains(title) && textsOf(title).length <= 4 ? tidy(textsOf(title).join(" ")) : "")).find(hasWords) ?? tidy(attribute(dialog, "aria-label"));
});

/**
 * The month and year over a day of a calendar, or "" for any other control.
 * @param {Element[]} line The control and its ancestors.
 */
function monthOf(line) {
  const isDay = (/** @type {string} */ text) => /^[0-3]?\d$/.test(text);
  if (!isDay(textsOf(line[0]).join())) return "";
  const weeksAt = line.slice(0, 7).findIndex((up) => textsOf(up).filter(isDay).length >= 10);
  for (const up of weeksAt < 0 ? [] : line.slice(weeksAt, weeksAt + 5)) {
    const texts = textsOf(up).filter(hasWords), at = texts.findIndex((text) => text.length < 30 && /\b(19|20)\d\d\b/.test(text));
    // The month may stand in an element of its own, before or after the year.
    if (at >= 0) return texts[at].length > 6 ? texts[at] : `${texts[at - 1] ?? texts[at + 1]} ${texts[at]}`;
  }
  return "";
}

// A grid may keep its headers in another table than its cells, or use no table, so the two are matched by position.
const columnHeadersIn = memo((/** @type {Element} */ grid) => {
  const headers = [];
  const walker = document.createTreeWalker(grid, NodeFilter.SHOW_ELEMENT);
  for (let n = 0; n < 600 && walker.nextNode(); n++) {
    const header = /** @type {Element} */ (walker.currentNode);
    const headsRow = !header.previousElementSibling && header.nextElementSibling?.localName === "td";
    const text = header.matches(COLUMN_HEADERS) && !headsRow ? tidy(textsOf(header).join(" ")) : "";
    if (hasWords(text)) headers.push({ text, box: header.getBoundingClientRect() });
  }
  return headers.sort((a, b) => a.box.width - b.box.width);
});

/**
 * The header of the column that a control stands in.
 * @param {Element[]} line The control and its ancestors.
 * @param {DOMRect} box The control's.
 */
function columnOf(line, box) {
  const cellAt = line.slice(0, 8).findIndex((up) => up.matches(CELLS));
  if (cellAt < 0) return "";
  const x = box.x + box.width / 2;
  for (const up of line.slice(cellAt + 1, cellAt + 11)) {
    const headers = columnHeadersIn(up);
    if (!headers.length) continue;
    // A control in a header cell belongs to that header. Any other header must stand above it.
    const found = headers.find((header) => header.box.left <= x && x < header.box.right && header.box.top < box.bottom);
    if (found || up.matches("table,[role=grid],[role=treegrid]")) return found?.text ?? "";
  }
  return "";
}

const PANES = "table,[role=rowgroup]";
const SLACK = 2; // pixels

const panesIn = memo((/** @type {Element} */ element) => [...element.querySelectorAll(PANES)].slice(0, 20));

/**
 * The tables that touch or overlap one at its side.
 * @type {(pane: Element) => Element[]}
 */
const panesBeside = memo((/** @type {Element} */ pane) => {
  const own = boxOf(pane);
  return panesIn(lineage(pane).slice(0, 6).at(-1) ?? pane).filter((other) => {
    if (other.contains(pane) || pane.contains(other) || !isRendered(other)) return false;
    const box = boxOf(other);
    return box.left <= own.right + SLACK && own.left <= box.right + SLACK && box.top < own.bottom - SLACK && own.top < box.bottom - SLACK;
  });
});

const rowsByTop = memo((/** @type {Element} */ pane) =>
  new Map([...pane.querySelectorAll("tr,[role=row]")].map((row) => [Math.round(boxOf(row).top), row])));

/**
 * A grid with frozen columns draws each row in several tables, side by side. These are a row's other pieces.
 * @type {(row: Element) => Element[]}
 */
const restOfRow = memo((/** @type {Element} */ row) => {
  const pane = row.closest(PANES);
  return (pane ? panesBeside(pane) : []).flatMap((other) => {
    const { top, height } = boxOf(row);
    const level = [0, -1, 1].map((offset) => rowsByTop(other).get(Math.round(top) + offset));
    return level.find((piece) => piece && Math.abs(boxOf(piece).height - height) <= SLACK) ?? [];
  });
});
