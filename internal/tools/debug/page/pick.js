// Lets a person click an element to name it. The page sees the pointer move, so that its menus open, but no press.

/** @type {Element | null} */
let pressed = null;
/** @type {Element | null} set at the release, so that picking cannot stop in the middle of a click */
let picked = null;
/** @type {Animation | null} an outline that changes nothing in the document */
let outline = null;

/** @param {Event} event */
function onPickInput(event) {
  const hit = event.composedPath()[0];
  if (!event.isTrusted || !(event instanceof MouseEvent) || !(hit instanceof Element)) return;
  const element = rpa.pressedControl(hit) ?? hit;
  if (event.type.endsWith("move")) {
    outline?.cancel();
    outline = element.animate({ outline: ["2px solid #e11d48", "2px solid #e11d48"] }, { fill: "forwards" });
    return;
  }
  event.stopImmediatePropagation();
  event.preventDefault();
  if (event.type === "pointerdown") pressed = element;
  else if (event.type === "pointerup") picked ??= pressed;
}

function lookForPick() {
  rpa.listenFirst(onPickInput);
  return picked && rpa.summarize(picked);
}

function stopPicking() {
  rpa.listenFirst(null);
  outline?.cancel();
  pressed = picked = outline = null;
}
