// Says what lies under a point, and whether an action could be meant for it.

const pressable =
  "a[href], button, summary, input, select, textarea, label, option, [onclick], [contenteditable], " +
  ["button", "link", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "option", "checkbox", "radio", "switch", "treeitem", "combobox"]
    .map((role) => `[role=${role}]`)
    .join(", ");

/**
 * The control that a press on this element would work.
 * @param {Element} hit
 */
function pressedControl(hit) {
  const line = lineage(hit).filter((element) => element !== document.body && element !== document.documentElement);
  const marked = line.find((element) => element.matches(pressable));
  if (marked && !marked.matches("div[onclick]:has(a[href], button, input)")) return controlOf(marked);
  /** @param {Element} element */
  const points = (element) => getComputedStyle(element).cursor === "pointer";
  // The cursor is inherited, so the control is where it starts.
  if (line.length && points(hit)) return line.find((_, i) => !line[i + 1] || !points(line[i + 1])) ?? null;
  // A listener on a whole region is there for the controls inside it, not for its headings and text.
  const own = line.find((element) => listens(element) || element.matches("[tabindex]:not([tabindex='-1'])"));
  return own && (own === hit || textOf(own) === textOf(hit)) && !own.querySelector(pressable) ? own : null;
}

/**
 * @param {Element} hit
 * @param {string} kind
 * @returns {Element | null}
 */
function suitedTo(hit, kind) {
  /** @param {(element: Element) => boolean} fits */
  const field = (fits) => {
    const direct = lineage(hit).map(controlOf).find(fits);
    if (direct) return direct;
    // The point may be on the padding or icon of a field's wrapper.
    const wrapper = hit.querySelector("input, textarea, select") ? hit : hit.parentElement;
    const inside = [...(wrapper?.querySelectorAll("input, textarea, select") ?? [])].filter(isVisible);
    const snug = inside.length === 1 && wrapper && !textOf(hit) && wrapper.clientHeight <= 2 * Math.max(inside[0].clientHeight, 20);
    return snug && fits(inside[0]) && !hit.closest("a[href], button") ? inside[0] : null;
  };
  switch (kind) {
    case "fill":
    case "type": {
      const found = field(takesText);
      return found && editingHost(found);
    }
    case "select":
      return field((element) => element instanceof HTMLSelectElement);
    case "check":
    case "uncheck":
      return field((element) => checkedState(element) !== null);
    case "hover":
    case "drop":
    case "scroll":
      return pressedControl(hit) ?? (hit === document.body || hit === document.documentElement ? null : hit);
    case "drag":
      return hit.closest("[draggable=true]") ?? pressedControl(hit) ?? (/grab|move/.test(getComputedStyle(hit).cursor) ? hit : null);
  }
  return pressedControl(hit);
}

/**
 * @param {{point: Point, kind: string}} query
 */
function hitTest({ point, kind }) {
  const hit = topmostAt(point.x, point.y);
  if (!hit) return null;
  if (hit instanceof HTMLIFrameElement || hit instanceof HTMLFrameElement) {
    return { element: summarize(hit), isFrame: true, local: pointInFrame(hit, point) };
  }
  const isCanvas = hit instanceof HTMLCanvasElement && !hit.closest("a[href], button");
  const suited = isCanvas ? null : suitedTo(hit, kind);
  const element = suited ?? hit;
  const box = element.getBoundingClientRect();
  const local = { x: point.x - box.x - element.clientLeft, y: point.y - box.y - element.clientTop };
  return { element: summarize(element), suits: suited !== null, isCanvas, local };
}
