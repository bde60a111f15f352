// Follows a mouse button from its press to its release, and reports the click.

/**
 * @typedef {object} Press
 * @property {Element} subject
 * @property {boolean} isControl
 * @property {PointerEvent} event
 * @property {{x: number, y: number}} position
 * @property {boolean} byPosition
 * @property {number} count
 * @property {number} changesBefore
 * @property {Drag} [drag]
 */

// These are recorded by what they hold afterwards.
const valueControls = "select, option, input:is([type=checkbox], [type=radio], [type=file], [type=range], [type=color])";

/** @type {Press | null} the press that is not yet accounted for */
let press = null;
/** @type {Press | null} the press before it, if that was reported as a click */
let lastClick = null;

/**
 * @param {PointerEvent} event
 * @param {Element} hit
 */
function onPress(event, hit) {
  press = null;
  scrollsByHand = isOnScrollBar(event, hit);
  if (scrollsByHand) return;
  scanForReveals();
  const control = controlAt(hit), subject = control ?? standInFor(hit) ?? hit;
  introduceWithHovers(subject);
  if (!editorOf(subject) && !editorOf(rpa.fieldOf(subject)) && !document.body?.isContentEditable) {
    if (isInToolbar(hit)) useToolbar();
    else checkEditors();
  }
  const byPosition = (subject === hit || subject === control) && needsPosition(subject);
  press = { subject, isControl: !!control, event, position: positionIn(subject, event), byPosition, count: 1, changesBefore: countChanges() };
}

/**
 * @param {Press} pressed
 * @param {MouseEvent} event a mousedown, or the click where the page has suppressed that
 */
function countClicks(pressed, event) {
  const first = lastClick?.subject, { subject } = pressed;
  // A quick click on a second control that the first one has put under the pointer is no double click.
  const isOther = first && rpa.isVisible(first) && !rpa.encloses(first, subject) && !rpa.encloses(subject, first);
  pressed.count = isOther ? 1 : Math.max(event.detail, 1);
  if (pressed.count === 1) lastClick = null;
}

/** @param {MouseEvent} event */
function modifiersOf(event) {
  return ["Alt", "Control", "Meta", "Shift"].filter((key) => event.getModifierState(key)).map(portableModifier);
}

/** @param {Press} clicked */
function reportClick(clicked) {
  const { subject, event, count } = clicked;
  act("click", subject, {
    count, again: count > 1 && !!lastClick, button: ["", "middle", "right"][event.button], modifiers: modifiersOf(event),
    position: clicked.byPosition ? clicked.position : null,
  });
  lastClick = clicked;
  forgetPointerPath(subject);
  if (!rpa.takesText(subject)) introduced.delete(subject);
}

/** @param {Press} clicked */
function reportClickIfItMatters(clicked) {
  if (clicked.isControl || (clicked.count > 1 && lastClick)) reportClick(clicked);
  else ifAnswered(clicked.changesBefore, () => reportClick(clicked));
}

/**
 * @param {MouseEvent} event
 * @param {Element} target
 */
function onClick(event, target) {
  const clicked = press;
  press = null;
  if (target instanceof HTMLInputElement && target.matches("[type=checkbox], [type=radio]")) return onTick(event, target);
  if (target.matches("input[type=file]")) chooserInput = target;
  // With no press, a key or a label has caused the click.
  if (!clicked) return;
  if (clicked.subject.matches(valueControls)) return;
  countClicks(clicked, event);
  reportClickIfItMatters(clicked);
  if (clicked.count < 2 && !rpa.takesText(clicked.subject)) holdBack(event, () => target.dispatchEvent(new PointerEvent(event.type, event)));
}

/**
 * @param {MouseEvent} event
 * @param {HTMLInputElement} box
 */
function onTick(event, box) {
  const shown = rpa.isVisible(box) ? box : box.labels?.[0] ?? box, { checked } = box, modifiers = modifiersOf(event);
  afterEvent(() => {
    // A page that cancels the click keeps the box's state by itself.
    if (event.defaultPrevented || modifiers.length) act("click", shown, { modifiers });
    else act(checked ? "check" : "uncheck", shown);
    forgetPointerPath(shown);
  });
}

/** @param {PointerEvent} event */
function onRelease(event) {
  const released = press;
  if (!released || event.button === 2) return;
  if (endsDrag(released, event)) press = null;
  // An item that leaves the page under the press gets no click.
  else afterEvent(() => press === released && finishPress());
}

/** Reports a press to which the page has responded before its release, if that ever comes. */
function finishPress() {
  const pressed = press;
  press = null;
  if (pressed && pressed.event.button < 2 && !pressed.subject.matches(`${valueControls}, :disabled`)) reportClickIfItMatters(pressed);
}

/** @param {MouseEvent} event */
function onContextMenu(event) {
  const pressed = press;
  press = null;
  // The browser's own menu is no part of the page.
  afterEvent(() => pressed && event.defaultPrevented && reportClick(pressed));
}

function watchClicks() {
  onTrusted("pointerdown", onPress);
  onTrusted("mousedown", (event) => press && countClicks(press, event));
  onTrusted("pointerup", onRelease);
  // The browser's own list or picker takes the release of the press that opened it.
  onTrusted("pointerover", (event) => void (!event.buttons && press?.subject.matches(valueControls) && (press = null)));
  onTrusted("click", onClick);
  onTrusted("auxclick", (event, target) => event.button === 1 && onClick(event, target));
  onTrusted("contextmenu", onContextMenu);
  onTrusted("dblclick", (event, target) => {
    // A single click on a list box's option is recorded as select.
    if (target instanceof HTMLOptionElement) act("click", target, { count: 2 });
    holdBack(event, () => target.dispatchEvent(new MouseEvent("dblclick", event)));
  });
  onTrusted("submit", (event, form) => holdBack(event, () => HTMLFormElement.prototype.requestSubmit.call(form, event.submitter)));
}
