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
    if (node instanceof Element) return [plainBox(node.getBoundingClientRect())];
    const range = contentsOf(node);
    if (to <= node.length) {
      range.setStart(node, from);
      range.setEnd(node, to);
    }
    return [...range.getClientRects()].map(plainBox);
  });
}

/** @param {DOMRect} box */
function plainBox({ x, y, width, height }) {
  return { x, y, width, height };
}
