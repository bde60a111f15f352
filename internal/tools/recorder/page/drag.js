// Reports a press that moves as a drag, whether the browser carries it out or a script does.

/**
 * @typedef {object} Drag
 * @property {Map<Element, string>} places where each element lay as the drag began
 * @property {MouseEvent[]} path
 * @property {boolean} [native]
 */

// A hand moves the mouse a little during any click.
const clickSlack = 5;
// A stroke on a canvas that strays this far from a straight line is a drawing.
const strokeSlack = 12;

/**
 * Where an element lies, however the page and its panels are scrolled.
 * @param {Element} element
 * @param {{x: number, y: number}} scrolled
 */
function placeOf(element, scrolled) {
  const box = element.getBoundingClientRect();
  return rpa.hasArea(box) ? `${Math.round(box.x + scrolled.x)} ${Math.round(box.y + scrolled.y)}` : "";
}

function measurePlaces() {
  /** @type {Map<Element, string>} */
  const places = new Map([[document.documentElement, "the page"]]);
  /** @param {Element} parent @param {{x: number, y: number}} outer */
  const visit = (parent, outer) => {
    const scrolled = { x: outer.x + parent.scrollLeft, y: outer.y + parent.scrollTop };
    for (const child of childrenOf(parent)) {
      places.set(child, placeOf(child, scrolled));
      visit(child, scrolled);
    }
  };
  visit(document.documentElement, { x: 0, y: 0 });
  return places;
}

/** @param {Element} parent */
function childrenOf(parent) {
  return [...(parent.shadowRoot?.children ?? []), ...parent.children];
}

/** @param {MouseEvent} event */
function onDragMove(event) {
  if (!press || (event.type === "pointermove" && !event.buttons)) return;
  const distance = Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY);
  if (!press.drag && distance <= clickSlack && event.type !== "dragstart") return;
  if (!press.drag) reportScrolls(press.subject);
  press.drag ??= { places: measurePlaces(), path: [] };
  press.drag.native ||= event.type === "dragstart";
  const { drag } = press;
  drag.path.push(event);
  scrollsByHand = false;
  // The target is named while the pointer rests on it, as the drop may change it.
  later(() => press?.drag === drag && drag.path.at(-1) === event && !awaited.size && introduce(dropTargetAt(drag, event)), restOnControlMs);
}

/**
 * What is under the pointer by now may be the dragged element, a copy of it, or an item that has made way.
 * A replay can aim only at what was there from the start.
 * @param {Drag} drag
 * @param {MouseEvent} event
 */
function dropTargetAt({ places }, event) {
  const now = measurePlaces(), top = rpa.topmostAt(event.clientX, event.clientY);
  /** @param {Element} element */
  const stayed = (element) => !!places.get(element) && places.get(element) === now.get(element);
  const under = [...(top ? [top] : []), ...document.elementsFromPoint(event.clientX, event.clientY)].find(stayed) ?? document.documentElement;
  const subject = subjectAt(under);
  return stayed(subject) && rpa.encloses(subject, under) ? subject : under;
}

/**
 * Reports the drag, if the press was one.
 * @param {Press} pressed
 * @param {MouseEvent} event
 */
function endsDrag(pressed, event) {
  const { subject, drag } = pressed;
  if (!drag) return false;
  const editor = editorOf(subject) ?? editorOf(rpa.fieldOf(subject)), under = rpa.topmostAt(event.clientX, event.clientY);
  if (!drag.native && !editor && subject.matches("input, textarea, select, option")) return false;
  const stayedOnControl = pressed.isControl && under && rpa.encloses(subject, under) && !pressed.byPosition && !editor &&
    drag.places.get(subject) === measurePlaces().get(subject);
  if (stayedOnControl && !drag.native) return false;
  const to = dropTargetAt(drag, event);
  const details = {
    position: drag.native && !pressed.byPosition ? null : pressed.position, to: rpa.summarize(to), toPosition: positionIn(to, event),
  };
  const reportDrag = () => {
    if (pressed.event.button || modifiersOf(event).length) return cannotRecord("a drag with a key held, or with another button");
    if (subject instanceof HTMLCanvasElement && isCurved([pressed.event, ...drag.path, event])) return cannotRecord("a drawing by hand");
    if (!introduced.has(to)) introduce(to);
    act("drag", subject, details);
    forgetPointerPath(to);
    introduced.delete(subject);
    introduced.delete(to);
    afterEvent(() => checkSlider(subject));
  };
  const selection = getSelection(), selectsText = !drag.native && selection?.type === "Range" && subject.contains(selection.anchorNode);
  if (editor || (pressed.isControl && !drag.native && !selectsText) || event.type === "drop") reportDrag();
  else if (!selectsText || drag.places.get(subject) !== measurePlaces().get(subject)) ifAnswered(pressed.changesBefore, reportDrag);
  return true;
}

/** @param {MouseEvent[]} path */
function isCurved(path) {
  const first = path[0], last = path[path.length - 1], dx = last.clientX - first.clientX, dy = last.clientY - first.clientY;
  const length = Math.hypot(dx, dy);
  return length < clickSlack || path.some(({ clientX, clientY }) => Math.abs(dx * (clientY - first.clientY) - dy * (clientX - first.clientX)) / length > strokeSlack);
}

/**
 * A point gives another value on a track of another length, so the value is checked.
 * @param {Element} dragged
 */
function checkSlider(dragged) {
  const value = dragged.matches("[role=slider]") && dragged.getAttribute("aria-valuenow");
  if (value) report("assert", dragged, { read: "slider", text: value });
}

/** @param {DragEvent} event a drop, or the end of a drag that a list has followed without taking the drop */
function onDrop(event) {
  const pressed = press;
  press = null;
  if (pressed?.drag) endsDrag(pressed, event.type === "drop" ? event : pressed.drag.path[pressed.drag.path.length - 1]);
  else if (event.type === "drop") cannotRecord(event.dataTransfer?.files.length ? "a drop of files (choose them with the page's button instead)" : "a drop from another frame or window");
}

function watchDrags() {
  onTrusted("pointermove", onDragMove);
  onTrusted("dragstart", onDragMove);
  onTrusted("dragover", onDragMove);
  onTrusted("drop", onDrop);
  onTrusted("dragend", onDrop);
}
