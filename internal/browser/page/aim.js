// Finds a point at which an element can really be hit.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{obstacle: string, other?: Summary, options?: string[]}} Obstacle why an action cannot go ahead */

// The centre first. The others serve a control whose middle is taken by a badge or an icon.
const samplePoints = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.2], [0.5, 0.8]];

/**
 * Where input may land and still count as landing on this element.
 * @param {Element} element
 */
function landingPlaces(element) {
  const control = controlOf(element);
  const pressable = element.closest("button, a[href], [role=button], [role=link]");
  // Text inside a button often lets clicks through to the button.
  const passesThrough = pressable && getComputedStyle(element).pointerEvents === "none";
  return [element, control, ...labelsOf(control), ...(passesThrough ? [pressable] : [])];
}

/**
 * A link inside a checkbox's label is not the checkbox.
 * @param {Element} element
 * @param {Element} hit
 */
function hits(element, hit) {
  if (encloses(element, hit) && controlOf(element) === element) return true;
  const inner = hit.closest("a[href], button, input, select, textarea");
  const places = landingPlaces(element);
  return places.some((place) => encloses(place, hit) && (!inner || places.includes(inner) || !encloses(place, inner)));
}

/**
 * @param {Element} element
 * @param {Point | null} position from the element's top left, inside its border
 * @returns {Point[]}
 */
function candidatePoints(element, position) {
  if (position) {
    const box = drawn(element).getBoundingClientRect();
    return [{ x: box.x + element.clientLeft + position.x, y: box.y + element.clientTop + position.y }];
  }
  const boxes = [element, ...labelsOf(element).filter(isVisible)].flatMap((place) => [...drawn(place).getClientRects()].slice(0, 3));
  return boxes.flatMap((box) => {
    const left = Math.max(box.left, 0), top = Math.max(box.top, 0);
    const width = Math.min(box.right, innerWidth) - left, height = Math.min(box.bottom, innerHeight) - top;
    return width > 0 && height > 0 ? samplePoints.map(([x, y]) => ({ x: left + width * x, y: top + height * y })) : [];
  });
}

/**
 * A styled stand-in or placeholder that is drawn over a field is part of it. An overlay is not.
 * @param {Element} field
 * @param {Element} cover
 */
function decorates(field, cover) {
  if (isPromptOf(field, cover)) return true;
  const wrapper = field.parentElement;
  if (!wrapper || wrapper === document.body || !wrapper.contains(cover)) return false;
  const own = field.getBoundingClientRect(), over = cover.getBoundingClientRect();
  const tuckedAway = own.width <= 4 || own.height <= 4 || isTransparent(field);
  return getComputedStyle(cover).position !== "fixed" && (tuckedAway || (over.width <= own.width + 4 && over.height <= own.height + 4));
}

/**
 * A searchable list draws its prompt beside the boxes that wrap its field. A placeholder without words stands for what is still loading.
 * @param {Element} field
 * @param {Element} cover
 */
function isPromptOf(field, cover) {
  const box = cover.parentElement;
  return cover.matches("[class*=placeholder i]") && !!textOf(cover) && !!box && box !== document.body &&
    lineage(field).slice(1, 4).includes(box) && box.querySelectorAll(textFields).length === 1;
}

/**
 * Scrolls only if the element cannot be hit where it is.
 * @param {Element} element
 * @param {Point | null} position
 * @param {boolean} byKeyboard
 * @returns {{point: Point} | Obstacle}
 */
function aim(element, position, byKeyboard) {
  /** @type {Element | null} */
  let cover = null;
  // A press on a list box scrolls all of it into view, which would put another option under the pointer.
  const listBox = byKeyboard ? null : element.closest("select[multiple], select[size]");
  if (listBox) reveal(listBox, "nearest");
  const locate = () => {
    const { x, y, width, height } = drawn(element).getBoundingClientRect();
    return position ? candidatePoints(element, position)[0] : { x: x + width / 2, y: y + height / 2 };
  };
  const scrolls = [
    () => {},
    () => reveal(element, "center"),
    () => reveal(element, "end"),
    () => reveal(element, "start"),
    () => (reveal(element, "center"), scrollClearOfBars(element, locate, "y")),
    () => scrollClearOfBars(element, locate, "x"),
  ];
  for (const scroll of scrolls) {
    scroll();
    for (const point of candidatePoints(element, position)) {
      const hit = topmostAt(point.x, point.y);
      if (hit && (hits(element, hit) || (byKeyboard && decorates(element, hit)))) return { point };
      cover ??= hit;
    }
  }
  reveal(element, "center");
  return cover ? { obstacle: "covered", other: summarize(cover) } : { obstacle: "offscreen" };
}

/**
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 */
function reveal(element, block) {
  scrolledByUsAt = now();
  const boxed = element.getClientRects().length ? element : element.firstElementChild ?? element.parentElement;
  boxed?.scrollIntoView({ block, inline: block === "center" ? "nearest" : block, behavior: "instant" });
}

/**
 * Centres one point of an element, which may be larger than the panels and the window around it.
 * @param {Element} element
 * @param {() => Point} locate where the point is now
 */
function revealPoint(element, locate) {
  scrolledByUsAt = now();
  /** @param {Element | Window} scroller @param {DOMRect} box */
  const centreIn = (scroller, box) => {
    const { x, y } = locate();
    scroller.scrollBy({ left: x - box.x - box.width / 2, top: y - box.y - box.height / 2, behavior: "instant" });
  };
  for (const panel of lineage(element).slice(1)) {
    if (panel !== document.scrollingElement) centreIn(panel, panel.getBoundingClientRect());
  }
  centreIn(window, new DOMRect(0, 0, innerWidth, innerHeight));
}

/**
 * Scrolls one point of an element into the widest gap that sticky and fixed bars leave along one axis.
 * @param {Element} element
 * @param {() => Point} locate where the point is now
 * @param {"x" | "y"} axis
 */
function scrollClearOfBars(element, locate, axis) {
  const step = 8, point = locate(), line = lineage(element);
  /** @param {Element} box */
  const overflows = (box) => (axis === "y" ? box.scrollHeight > box.clientHeight : box.scrollWidth > box.clientWidth);
  const panels = line.slice(1).filter((box) => box !== windowScroller() && overflows(box) && /auto|scroll/.test(getComputedStyle(box).overflow));
  /** @param {Element} box */
  const isBar = (box) => !line.includes(box) && /fixed|sticky/.test(getComputedStyle(box).position);
  let widest = { from: 0, to: 0 };
  for (let from = 0, to = 0; to < (axis === "y" ? innerHeight : innerWidth); to += step) {
    const hit = axis === "y" ? topmostAt(point.x, to) : topmostAt(to, point.y);
    if (!hit || lineage(hit).some(isBar) || (panels[0] && !encloses(panels[0], hit))) from = to + step;
    else if (to - from > widest.to - widest.from) widest = { from, to };
  }
  if (widest.to === 0) return;
  scrolledByUsAt = now();
  for (const scroller of [...panels, window]) {
    scroller.scrollBy({ [axis === "y" ? "top" : "left"]: locate()[axis] - (widest.from + widest.to) / 2, behavior: "instant" });
  }
}

/**
 * Converts a point of a child frame to this document, where the frame too must be still and uncovered.
 * @param {HTMLElement} frame
 * @param {{point: Point, input: keyof typeof guardedEvents | ""}} aimed
 * @returns {Promise<{point: Point} | Obstacle>}
 */
async function aimThrough(frame, { point: inner, input }) {
  const locate = () => pointFromFrame(frame, inner);
  const isHidden = () => topmostAt(locate().x, locate().y) !== frame;
  if (isHidden()) revealPoint(frame, locate);
  if (isHidden()) scrollClearOfBars(frame, locate, "y");
  // The browser routes input between frames by what it last drew.
  if (!(await isAtRest(frame, true))) return { obstacle: "moving" };
  const point = locate();
  const hit = topmostAt(point.x, point.y);
  if (hit !== frame) return hit ? { obstacle: "covered", other: summarize(hit) } : { obstacle: "offscreen" };
  if (input) arm([], input);
  return { point };
}

/** How this document's coordinates map to the screen's. They differ on a zoomed-out mobile page. */
function view() {
  const { offsetLeft: x = 0, offsetTop: y = 0, scale = 1 } = visualViewport ?? {};
  const page = document.scrollingElement;
  const overflowLeft = page && getComputedStyle(document.body ?? page).direction === "rtl" ? page.scrollWidth - page.clientWidth : 0;
  return { x, y, scale, scrollX, scrollY, overflowLeft };
}
