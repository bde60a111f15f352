// A click on empty space is recorded if it closes a menu, which would otherwise cover the next target on replay.

const popups = "[role=listbox], [role=menu], [role=dialog], dialog, [popover], [aria-expanded=true]";
// A popup may fade out.
const closingMs = 500;

/** @type {(() => void) | null} reports the last press on nothing, if a popup has closed since */
let pendingClickAway = null;

/** @param {Element} popup */
function isOpen(popup) {
  return rpa.isVisible(popup) && popup.getAttribute("aria-expanded") !== "false";
}

/**
 * Whether the element is plain text with no control in it. Text with a number is unsafe, as it may differ on replay.
 * @param {Element} element
 */
function isSafeToClick(element) {
  return !/\d/.test(rpa.textOf(element)) && !rpa.pressedControl(element) && ![...element.querySelectorAll("*")].some(rpa.pressedControl);
}

/**
 * The middle of an empty region may hold a control, so a plain text that is in view stands in for it.
 * @param {Element} target
 */
function placeToClick(target) {
  if (isSafeToClick(target)) return target;
  return [...document.querySelectorAll("h1, h2, h3, h4"), ...document.querySelectorAll("body :not(:has(*))")].find((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2) === element && rpa.textOf(element) && isSafeToClick(element) && !element.closest(popups);
  });
}

/** @param {Element} target what a press that is on no control has hit */
function expectClickAway(target) {
  const open = [...document.querySelectorAll(popups)].filter((popup) => isOpen(popup) && !popup.contains(target));
  const place = open.length ? placeToClick(target) : null;
  if (!place) return;
  introduce(place);
  const pending = (pendingClickAway = () => void (open.every(isOpen) || report("click", place)));
  addEventListener("pointerup", () => later(() => pendingClickAway === pending && settleClickAway(), closingMs), { capture: true, once: true });
}

function settleClickAway() {
  pendingClickAway?.();
  pendingClickAway = null;
}
