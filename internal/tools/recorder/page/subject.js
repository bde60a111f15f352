// Decides which element a press is meant for, and whether the point within it matters.

const wholeControls = "a[href], button, summary, input, select, textarea, option, label";
const popups = "[role=listbox], [role=menu], [role=dialog], dialog, [popover], [aria-haspopup][aria-expanded=true]";
// On anything larger than an icon that has no words, such as a slider's track, the point may matter.
const largestIcon = 64;

/**
 * @param {Element} hit
 * @returns {Element | null}
 */
function controlAt(hit) {
  if (hit instanceof HTMLCanvasElement) return hit;
  // A click below the text of an editor's frame places the caret too.
  if (hit === document.documentElement && document.body?.isContentEditable) return hit;
  const editor = editorOf(hit) ?? editorOf(rpa.fieldOf(hit));
  if (editor) return rpa.surfaceOf(editor);
  const control = rpa.pressedControl(hit);
  return control && (iconIn(control, hit) ?? control);
}

/**
 * An icon in a row, a tab or a tag often does something else than its text: it expands, closes or removes.
 * @param {Element} control
 * @param {Element} hit
 */
function iconIn(control, hit) {
  if (!control.contains(hit) || !rpa.textOf(control)) return null;
  const line = rpa.lineage(hit), icon = line.slice(0, line.indexOf(control)).findLast((part) => isSmall(part) && !/[\p{L}\p{N}]/u.test(rpa.textOf(part)));
  return icon && (rpa.listens(icon) || !control.matches(`${wholeControls}, [role=button], [role=link], [role^=menuitem], [role=combobox]`)) ? icon : null;
}

/** @param {Element} element */
function isSmall(element) {
  const { width, height } = element.getBoundingClientRect();
  return Math.max(width, height) <= largestIcon;
}

/** @param {Element} hit */
function subjectAt(hit) {
  return controlAt(hit) ?? hit;
}

/**
 * Whether a click on its middle, which is where a step clicks, might do something else.
 * @param {Element} subject
 */
function needsPosition(subject) {
  if (subject instanceof HTMLCanvasElement) return true;
  if (editorOf(subject)) return /\S/.test(rpa.textOf(subject)) || subject.childElementCount > 1;
  if (subject.matches(wholeControls) || isSmall(subject)) return false;
  const { x, y, width, height } = subject.getBoundingClientRect(), middle = rpa.topmostAt(x + width / 2, y + height / 2);
  if (middle && subject.contains(middle) && (controlAt(middle) ?? subject) !== subject) return true;
  const isUnmarked = !subject.matches("[role=button], [role=link], [role=gridcell], td, th, img");
  return isUnmarked && (!rpa.nameOf(subject) || height > 3 * largestIcon || subject.matches("html, body, [role=slider]"));
}

/**
 * A point of the window as a step's position.
 * @param {Element} element
 * @param {{clientX: number, clientY: number}} point
 */
function positionIn(element, { clientX, clientY }) {
  const { x, y } = element.getBoundingClientRect();
  return { x: Math.round(clientX - x - element.clientLeft), y: Math.round(clientY - y - element.clientTop) };
}

/**
 * A click on empty space that closes a menu is replayed on a plain text in view, which is easier to find again than a point.
 * @param {Element} hit on no control
 */
function standInFor(hit) {
  const closesPopup = [...document.querySelectorAll(popups)].some((popup) => rpa.isVisible(popup) && !popup.contains(hit));
  return closesPopup && !(hit instanceof SVGElement) && needsPosition(hit) ? plainTextInView() : undefined;
}

/** @param {(element: Element) => boolean} suits */
function plainTextInView(suits = () => true) {
  return [...document.querySelectorAll("h1, h2, h3, h4"), ...document.querySelectorAll("body :not(:has(*))")].find((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2) === element && isPlainText(element) && !element.closest(popups) && suits(element);
  });
}

/**
 * Text with a number does not count, as it may differ on replay.
 * @param {Element} element
 */
function isPlainText(element) {
  return /^\D+$/.test(rpa.textOf(element)) && ![element, ...element.querySelectorAll("*")].some(controlAt);
}
