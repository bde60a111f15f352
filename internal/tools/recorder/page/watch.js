// Turns a person's input into the few kinds of report that steps are made of.

/** @type {WeakSet<Element>} fields stay secret when the page shows their text */
const secretFields = new WeakSet();
/** @type {Element | null} */
let hovered = null;
/** @type {Element | null} the control under a press that no click has followed yet */
let pressed = null;
let enterPressed = false;

/** @param {Event} event */
function targetOf(event) {
  const target = event.composedPath()[0];
  return target instanceof Element ? target : document.documentElement;
}

/**
 * @param {Element} hit
 * @returns {Element | null}
 */
function controlAt(hit) {
  return hit instanceof HTMLCanvasElement ? hit : rpa.pressedControl(hit);
}

/** @param {Element} field */
function isSecret(field) {
  if (field.matches("[type=password], [autocomplete*=password], [autocomplete=one-time-code], [autocomplete=cc-number], [autocomplete=cc-csc]")) {
    secretFields.add(field);
  }
  return secretFields.has(field);
}

/**
 * @param {string} kind
 * @param {Element} element
 * @param {object} [details]
 */
function act(kind, element, details) {
  introduce(element);
  report(kind, element, details);
}

/**
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type], target: Element) => void} listener
 */
function onTrusted(type, listener) {
  addEventListener(type, (event) => event.isTrusted && !replaying && listener(event, targetOf(event)), true);
}

/**
 * @param {MouseEvent} event
 * @param {Element} control
 */
function clickDetails(event, control) {
  return {
    count: event.detail,
    button: ["", "middle", "right"][event.button],
    modifiers: ["Alt", "Control", "Meta", "Shift"].filter((key) => event.getModifierState(key)),
    position: control instanceof HTMLCanvasElement ? { x: Math.round(event.offsetX), y: Math.round(event.offsetY) } : null,
  };
}

/**
 * @param {MouseEvent} event
 * @param {Element} target
 */
function onClick(event, target) {
  const control = controlAt(target);
  const wasPressed = pressed;
  pressed = null;
  // These clicks are recorded through their input event, and one caused by Enter as that key press.
  if (enterPressed || control?.matches("select, option, input:is([type=checkbox], [type=radio], [type=file], [type=range])")) return;
  if (!control) return void (wasPressed || reportIfItChangesThePage(event, target));
  // A label passes its click on to its field.
  if (rpa.takesText(control) && !wasPressed) return;
  act("click", control, clickDetails(event, control));
  if (event.detail < 2 && !rpa.takesText(control)) holdBack(event, () => target.dispatchEvent(new PointerEvent("click", event)));
  introduced.delete(control);
}

/**
 * A click on plain content is recorded only if the page changes in response.
 * @param {MouseEvent} event
 * @param {Element} target
 */
function reportIfItChangesThePage(event, target) {
  const observer = new MutationObserver(() => {
    observer.disconnect();
    if (!target.isConnected || !rpa.textOf(target) || target.querySelector("a, button, input")) return;
    pendingClickAway = null;
    act("click", target, clickDetails(event, target));
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true });
  later(() => observer.disconnect(), 0);
}

/**
 * @param {Event} event
 * @param {Element} field
 */
function onInput(event, field) {
  if (field instanceof HTMLSelectElement) {
    act("select", field, { texts: [...field.selectedOptions].map((option) => option.label.replace(/\s+/g, " ").trim() || option.value) });
  } else if (field instanceof HTMLInputElement && field.type === "file") {
    act("upload", field, { texts: [...(field.files ?? [])].map((file) => file.name) });
  } else if (!event.isTrusted && !field.matches("[type=date], [type=time], [type=datetime-local], [type=month], [type=color], [type=range]")) {
    // Ignore input made by a script, except in pickers, whose value assistive tools set by script.
  } else if (field.matches("input[type=checkbox], input[type=radio]")) {
    const shown = rpa.isVisible(field) ? field : /** @type {HTMLInputElement} */ (field).labels?.[0] ?? field;
    act(rpa.checkedState(field) ? "check" : "uncheck", shown);
  } else if (rpa.takesText(field)) {
    const text = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field.value : /** @type {HTMLElement} */ (field).innerText;
    act("fill", field, { text, secret: isSecret(field) });
  }
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} target
 */
function onKey(event, target) {
  if (event.altKey && event.code === "KeyA") {
    event.preventDefault();
    event.stopImmediatePropagation();
    return hovered?.isConnected ? assertOn(hovered) : undefined;
  }
  const inList = target.matches("[role=combobox], [aria-autocomplete], [role=listbox], [role=menu] *") && /^Arrow(Up|Down)$/.test(event.key);
  const breaksLine = (target instanceof HTMLTextAreaElement || /** @type {HTMLElement} */ (target).isContentEditable) && !event.ctrlKey && !event.metaKey;
  if (event.isComposing || !(inList || event.key === "Escape" || (event.key === "Enter" && !breaksLine))) return;
  const chord = [...["Control", "Meta", "Shift"].filter((key) => event.getModifierState(key)), event.key].join("+");
  if (target === document.body) report("press", null, { text: chord });
  else act("press", target, { text: chord });
  enterPressed = event.key === "Enter";
}

/** @param {Element} hit */
function assertOn(hit) {
  const control = rpa.controlOf(hit);
  const { x, y, width, height } = hit.getBoundingClientRect();
  rpa.highlight({ x: x + width / 2, y: y + height / 2 });
  if (rpa.checkedState(control) !== null) return act("assert", control, { read: "checked", checked: rpa.checkedState(control) });
  if (control instanceof HTMLSelectElement) return act("assert", control, { read: "selected", text: control.selectedOptions[0]?.label.trim() ?? "" });
  if (control.matches("input, textarea") && rpa.takesText(control)) {
    return act("assert", control, isSecret(control) ? { read: "visible" } : { read: "value", text: rpa.valueOf(control) });
  }
  const shown = controlAt(hit) ?? hit;
  act("assert", shown, { read: "text", text: rpa.textOf(shown) });
}

function watchInput() {
  onTrusted("pointerover", (_, target) => {
    hovered = target;
    const control = controlAt(target);
    if (control) later(() => hovered === target && introduce(control), 40);
  });
  onTrusted("pointerout", (_, target) => {
    const control = controlAt(target);
    if (control && control !== rpa.focusedElement()) introduced.delete(control);
  });
  // Release a delayed event before new input, to keep their order.
  for (const type of /** @type {const} */ (["pointerdown", "keydown", "beforeinput"])) onTrusted(type, () => (release(), settleClickAway()));
  onTrusted("pointerdown", (_, target) => {
    enterPressed = false;
    if ((pressed = controlAt(target))) introduce(pressed);
    else expectClickAway(target);
  });
  // A menu's item may leave the page under the press, and then no click follows.
  onTrusted("pointerup", (event) => {
    const control = pressed;
    later(() => control && pressed === control && !control.checkVisibility() && act("click", control, clickDetails(event, control)), 0);
  });
  onTrusted("focusin", (_, target) => target.matches("input, textarea, [contenteditable]") && (isSecret(target), introduce(target)));
  onTrusted("click", onClick);
  onTrusted("dblclick", (event, target) => {
    if (!(target instanceof HTMLOptionElement)) return;
    act("click", target, clickDetails(event, target));
    holdBack(event, () => target.dispatchEvent(new MouseEvent("dblclick", event)));
  });
  onTrusted("auxclick", (event, target) => event.button === 1 && onClick(event, target));
  addEventListener("contextmenu", (event) => {
    const control = controlAt(targetOf(event)) ?? targetOf(event);
    later(() => event.isTrusted && event.defaultPrevented && act("click", control, { button: "right" }), 0);
  }, true);
  onTrusted("keydown", onKey);
  onTrusted("keyup", () => (enterPressed = false));
  onTrusted("submit", (event, form) => holdBack(event, () => HTMLFormElement.prototype.requestSubmit.call(form, event.submitter)));
  addEventListener("input", (event) => onInput(event, targetOf(event)), true);
  addEventListener("click", (event) => !event.isTrusted && targetOf(event).matches("input[type=file]") && report("chooser"), true);
}

function watchDialogs() {
  rpa.onMainWorld("dialog", (answer) => report("dialog", null, { checked: answer !== "dismissed", texts: answer.startsWith("=") ? [answer.slice(1)] : [] }));
}

/** The old page gets no event for the address bar or the browser's buttons, so the new page reports how it was reached. */
function watchNavigation() {
  const navigation = /** @type {any} */ (window).navigation;
  /** @param {any} from @param {any} to */
  const direction = (from, to) => (from && to && from.index >= 0 && to.index > from.index ? "forward" : "back");
  navigation.addEventListener("navigate", (/** @type {any} */ event) => {
    const byHand = event.navigationType === "traverse" && event.userInitiated;
    if (event.destination.sameDocument && byHand) report("arrived", null, { read: direction(navigation.currentEntry, event.destination) });
    else if (!event.destination.sameDocument && !byHand) report("leaving");
  });
  const { navigationType, from, entry } = navigation.activation ?? {};
  if (navigationType === "traverse") report("arrived", null, { read: direction(from, entry) });
  else if (navigationType === "reload") report("arrived", null, { read: "reload" });
  else if (/^https?:/.test(location.href)) report("arrived", null, { read: document.referrer ? "" : "goto", text: location.href });
}

function startWatching() {
  watchInput();
  watchDialogs();
  if (window === top) watchNavigation();
}
