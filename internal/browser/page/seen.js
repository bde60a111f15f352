// The one definition of what a person can see: it is drawn, not transparent, and not clipped away.
// What only needs scrolling counts, and so does what lies under another element.

/** @typedef {{left: number, right: number, top: number, bottom: number}} Area in the window's coordinates */

/**
 * Where an element and its content can be seen. Positioned content escapes some of the boxes around it.
 * @typedef {object} Clip
 * @property {CSSStyleDeclaration} style
 * @property {Area} own for the element's box
 * @property {Area} flow for its text and ordinary children
 * @property {Area} absolute
 * @property {Area} fixed
 */

/**
 * One look at the page. It keeps what it has measured, so it must not outlive a call from Go.
 * @typedef {object} Look
 * @property {Map<Element, Clip>} clips
 * @property {boolean} [fadesIn] counts transparent content beyond the window, which many pages fade in as it scrolls into view
 * @property {boolean} [slides] counts what is clipped at the side, as the other slides of a carousel are
 * @property {Element | null} [scrolled] a box that scrolls, whatever its style says
 */

const everywhere = { left: -Infinity, right: Infinity, top: -Infinity, bottom: Infinity };
const nowhere = { left: 0, right: 0, top: 0, bottom: 0 };
const drawsItself = "img, svg, canvas, video, iframe, object, embed, input, select, textarea, progress, meter";
const transparentColour = /^rgba\(.*, 0\)$|\/ 0\)$/;

/** @returns {Look} */
function newLook() {
  return { clips: new Map() };
}

/**
 * Whether a person can see any of the element.
 * @param {Element} element
 * @param {Look} [look] shared by many questions, to measure each ancestor once
 */
function isSeen(element, look = newLook()) {
  return showsAnything(element, look) || isStyledControl(element, look) || namesGraphic(element, look);
}

/**
 * Whether a person can see any of the text node.
 * @param {Text} text
 * @param {Look} [look]
 */
function isTextSeen(text, look = newLook()) {
  const parent = drawnParent(text);
  if (!parent) return false;
  const { style, flow } = clipOf(parent, look);
  if (style.visibility !== "visible" || hidesOwnText(parent, style) || parseFloat(style.fontSize) < 1 || !hasInk(parent, style)) return false;
  // Content that the browser puts off laying out has no place yet.
  return flow === everywhere || [...contentsOf(text).getClientRects()].some((box) => showsIn(box, flow));
}

/**
 * @param {Element} element
 * @param {Look} look
 * @returns {boolean}
 */
function showsAnything(element, look) {
  if (!isRendered(element)) return false;
  const { style, own } = clipOf(element, look);
  const children = renderedChildren(element);
  const texts = children.filter((child) => child instanceof Text && /\S/.test(child.data));
  const boxShows = style.visibility === "visible" && showsIn(element.getBoundingClientRect(), own);
  // An element that draws nothing but text is seen only if the text is.
  // The text of a list box's option has no place that could be measured.
  if (boxShows && (texts.length === 0 || element instanceof HTMLOptionElement || isPainted(element, style))) return true;
  // Content can show outside its parent's box, as a fixed dialog does in a wrapper with no height.
  return children.some((child) => (child instanceof Element ? showsAnything(child, look) : texts.includes(child) && isTextSeen(child, look)));
}

/**
 * A checkbox or the like is often hidden behind a drawing of itself.
 * @param {Element} element
 * @param {Look} look
 */
function isStyledControl(element, look) {
  const wrapper = element.parentElement;
  if (!wrapper || !element.matches("select, input:is([type=checkbox], [type=radio], [type=file], [type=range], [role=combobox])")) return false;
  if (!element.checkVisibility({ visibilityProperty: true }) || !showsAnything(wrapper, look)) return false;
  const drawings = wrapper !== document.body && wrapper.childElementCount <= 3 ? [...wrapper.children] : [];
  return [...labelsOf(element), ...drawings.filter((drawing) => !drawing.matches(pressable))].some((drawing) => showsAnything(drawing, look));
}

/**
 * Words for screen readers stand for the control that they name, or for the icon or spinner that has no others.
 * @param {Element} element
 * @param {Look} look
 */
function namesGraphic(element, look) {
  const largestIcon = 100;
  const parent = drawnParent(element);
  if (!parent || !isForScreenReaders(element)) return false;
  const control = parent.closest("a[href], button, summary, [role=button], [role=link], [role=tab], [role=menuitem]");
  if (control) return showsAnything(control, look);
  const { width, height } = parent.getBoundingClientRect();
  const isGraphic = parent.childElementCount > 1 || isPainted(parent, getComputedStyle(parent));
  return isGraphic && Math.min(width, height) <= largestIcon && showsAnything(parent, look) && !seenText(parent, look);
}

/** @param {Element} element */
function isForScreenReaders(element) {
  const { width, height } = element.getBoundingClientRect();
  return width <= 1 && height <= 1 && element.checkVisibility({ visibilityProperty: true }) && getComputedStyle(element).position === "absolute";
}

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isRendered(element) {
  if (element.checkVisibility()) return true;
  const parent = drawnParent(element);
  return getComputedStyle(element).display === "contents" && parent !== null && isRendered(parent);
}

/**
 * @param {Element} element
 * @returns {(Element | Text)[]} through shadow roots and slots
 */
function renderedChildren(element) {
  if (element.matches("textarea, select, canvas, iframe, video")) return [];
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return [...(slotted.length ? slotted : (element.shadowRoot ?? element).childNodes)].filter((child) => child instanceof Element || child instanceof Text);
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function hidesOwnText(element, style) {
  return style.contentVisibility === "hidden" || (element instanceof HTMLDetailsElement && !element.open);
}

/**
 * Letters with no colour still show by a shadow, an outline, or a background that is cut to their shape.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function hasInk(element, style) {
  if (element instanceof SVGElement || !transparentColour.test(style.webkitTextFillColor)) return true;
  if (style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  return lineage(element).some((at) => getComputedStyle(at).backgroundClip.includes("text"));
}

/**
 * Whether the element draws something besides its children.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isPainted(element, style) {
  if (element.matches(drawsItself) || style.backgroundImage !== "none" || !transparentColour.test(style.backgroundColor)) return true;
  if (style.borderWidth !== "0px" || style.boxShadow !== "none") return true;
  return ["::before", "::after"].some((pseudo) => getComputedStyle(element, pseudo).content !== "none");
}

/**
 * One pixel of something larger shows nothing, and neither does a box of one pixel.
 * @param {DOMRect} box
 * @param {Area} area
 */
function showsIn(box, area) {
  const shown = overlap(box, area), width = shown.right - shown.left, height = shown.bottom - shown.top;
  return width > 0 && height > 0 && (width > 1 || height > 1) && (width > 1 || box.width <= 1) && (height > 1 || box.height <= 1);
}

/**
 * @param {Area} one
 * @param {Area} other
 * @returns {Area}
 */
function overlap(one, other) {
  const left = Math.max(one.left, other.left), right = Math.min(one.right, other.right);
  const top = Math.max(one.top, other.top), bottom = Math.min(one.bottom, other.bottom);
  return left < right && top < bottom ? { left, right, top, bottom } : nowhere;
}
