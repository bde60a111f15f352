// Lists the text that a screenshot could show, and where parts of it lie. Go does the searching,
// so that no secret is ever handed to a frame.

/** @type {(Text | Element)[]} */
let shownPieces = [];

/** @returns {string[]} the text of each piece, in reading order */
function shownText() {
  shownPieces = [];
  /** @type {string[]} */
  const texts = [];
  /** @param {Node} node */
  const visit = (node) => {
    if (node instanceof Text) {
      shownPieces.push(node);
      texts.push(node.data);
    } else if (node instanceof Element) {
      if (!node.checkVisibility() && getComputedStyle(node).display !== "contents") return;
      const own = drawnWithoutTextNodes(node);
      if (own) {
        shownPieces.push(node);
        texts.push(own);
      }
      if (node.matches("textarea, select")) return;
      const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
      for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes) visit(child);
    }
  };
  if (document.documentElement) visit(document.documentElement);
  return texts;
}

/** @param {Element} element */
function drawnWithoutTextNodes(element) {
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value || element.placeholder;
  if (element instanceof HTMLSelectElement) return [...element.options].map((option) => option.label).join("\n");
  if (element instanceof HTMLImageElement && !element.naturalWidth) return element.alt;
  // Only an attribute can carry a page's data into generated content.
  if (!element.getAttributeNames().some((name) => /^(data-|title$|aria-label$)/.test(name))) return "";
  const generated = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo).content);
  return generated.filter((content) => content.startsWith('"')).join("\n");
}

/**
 * @param {{piece: number, from: number, to: number}[]} parts of the last shownText
 */
function shownBoxes(parts) {
  return parts.flatMap(({ piece, from, to }) => {
    const node = shownPieces[piece];
    if (node instanceof Element) return maskedBoxes([node], null);
    const range = contentsOf(node);
    if (to <= node.length) {
      range.setStart(node, from);
      range.setEnd(node, to);
    }
    toConceal.push(range);
    return [...range.getClientRects()].map(plainBox);
  });
}

/**
 * @param {Element[]} matches
 * @param {number | null} nth one that is beyond the matches hides them all
 */
function maskedBoxes(matches, nth) {
  const visible = matches.filter(isVisible);
  const one = nth === null ? undefined : visible.at(nth);
  const chosen = one ? [one] : visible;
  toConceal.push(...chosen);
  return chosen.map((element) => plainBox(drawn(element).getBoundingClientRect()));
}

/** @type {(Range | Element)[]} what has been measured since the last picture */
let toConceal = [];
/** @type {(() => void)[]} */
const unconcealers = [];

/** Keeps what was measured from being drawn, wherever it moves. The DOM stays as it is, so the page does not react. */
function conceal() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("::highlight(rpa-concealed) { color: transparent; text-shadow: none; background-color: #333 }");
  const ranges = toConceal.filter((piece) => piece instanceof Range);
  /** @type {any} */
  const highlights = CSS.highlights;
  highlights.set("rpa-concealed", new Highlight(...ranges));
  unconcealers.push(() => highlights.delete("rpa-concealed"));
  for (const root of new Set(ranges.map((range) => range.startContainer.getRootNode()))) {
    if (!(root instanceof Document || root instanceof ShadowRoot)) continue;
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    unconcealers.push(() => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet)));
  }
  for (const element of toConceal.filter((piece) => piece instanceof Element)) {
    // It ends by itself where an interrupt keeps unconceal from running.
    const fade = element.animate({ opacity: [0, 0] }, 60_000);
    unconcealers.push(() => fade.cancel());
  }
  toConceal = [];
}

function unconceal() {
  for (const undo of unconcealers.splice(0)) undo();
}

/** @param {DOMRect} box */
function plainBox({ x, y, width, height }) {
  return { x, y, width, height };
}

/**
 * @param {string} selector
 * @param {number | null} nth
 */
function maskedBoxesOf(selector, nth) {
  return maskedBoxes(match(selector), nth);
}
