// The page as lines of roles, names and text, for a model to read and to name controls by.
// Texts come from the DOM uncut and untransformed, so that the redactor in Go can recognise a secret.

/**
 * @typedef {object} Line
 * @property {number} depth
 * @property {string} role
 * @property {string} name
 * @property {boolean} inView
 * @property {string} [value]
 * @property {string[]} [states]
 * @property {string[]} [options]
 * @property {string} [hint] what tells an element with no name from others
 * @property {Element} [element] what the line's ref names
 * @property {Element | null} [holder] the innermost element that holds all of the line's text
 */

/** @type {[string, string][]} */
const otherRoles = [
  ["nav", "navigation"], ["form", "form"], ["table", "table"], ["th", "header"], ["fieldset", "group"], ["article", "article"], ["canvas", "canvas"],
];
const groupRole = /^(navigation|form|table|grid|treegrid|group|radiogroup|article|row|listitem|dialog|alertdialog|alert|status|menu|listbox|tablist|tabpanel)$/;
const cellRole = /^(cell|gridcell|header|columnheader|rowheader)$/;
const widgetRole = /^(slider|spinbutton|textbox|searchbox)$/;

/** @param {Element} element */
function outlineRole(element) {
  if (element.matches("[contenteditable]:not([role])") && takesText(element)) return "textbox";
  if (element instanceof HTMLSelectElement && element.size > 1) return "listbox";
  const role = roleOf(element) || otherRoles.find(([css]) => element.matches(css))?.[1] || "";
  // A page may write anything into the attribute.
  return /^[a-z-]*$/.test(role) && !/^(presentation|none)$/.test(role) ? role : "";
}

/**
 * @param {Element} element
 * @param {string} role
 */
function isControl(element, role) {
  if (element.matches("select, input, textarea") || widgetRole.test(role)) return true;
  return role !== "" && !groupRole.test(role) && !cellRole.test(role) && element.matches(pressable);
}

/**
 * Whether something other than a control takes clicks, as a calendar's day or an icon does.
 * @param {Element} element
 * @param {Look} look
 */
function takesClicks(element, look) {
  const parent = drawnParent(element);
  if (!parent || element === document.body || (element instanceof HTMLLabelElement && element.control)) return false;
  // The cursor is inherited, so the control is where it starts.
  if (clipOf(element, look).style.cursor === "pointer" && clipOf(parent, look).style.cursor !== "pointer") return true;
  return element.matches("[onclick], [tabindex][aria-label], [draggable=true]") || listens(element);
}

/**
 * How much of its content a box shows, where it scrolls by itself.
 * @param {Element} element
 * @param {Look} look
 */
function scrollStates(element, look) {
  const { overflowX, overflowY } = clipOf(element, look).style;
  if (element === document.body || !/auto|scroll/.test(overflowX + overflowY)) return [];
  /** @param {string} way @param {number} from @param {number} shown @param {number} whole */
  const state = (way, from, shown, whole) => (whole > shown + 1 ? [`scrolls ${way}: shows ${Math.round(from)}-${Math.round(from + shown)} of ${whole} px`] : []);
  return [
    ...state("down", element.scrollTop, element.clientHeight, element.scrollHeight),
    ...state("sideways", Math.abs(element.scrollLeft), element.clientWidth, element.scrollWidth),
  ];
}

/**
 * What ARIA says of a list that draws only some of its items, and of a cell that spans others.
 * @param {Element} element
 */
function sizeStates(element) {
  const states = [];
  const rows = parseInt(element.getAttribute("aria-rowcount") ?? ""), drawnRows = rows ? element.querySelectorAll("tr, [role=row]").length : 0;
  if (rows < 0 || rows > drawnRows) states.push(`only ${drawnRows} of its ${rows < 0 ? "many" : rows} rows are drawn`);
  const items = parseInt(element.getAttribute("aria-setsize") ?? ""), place = parseInt(element.getAttribute("aria-posinset") ?? "");
  if (items) states.push(`${place ? `item ${place}` : "one"} of ${items < 0 ? "many" : items}`);
  if (element instanceof HTMLTableCellElement) {
    if (element.colSpan > 1) states.push(`spans ${element.colSpan} columns`);
    if (element.rowSpan > 1) states.push(`spans ${element.rowSpan} rows`);
  }
  return states;
}

/** @param {Element} element */
function ariaStates(element) {
  const set = ["expanded", "selected", "pressed", "invalid", "readonly"].filter((state) => element.getAttribute(`aria-${state}`) === "true");
  return /^(|false)$/.test(element.getAttribute("aria-current") ?? "") ? set : [...set, "current"];
}

/** @param {Element} control */
function controlDetails(control) {
  const checked = checkedState(control);
  const states = [
    checked === null ? "" : checked ? "checked" : "unchecked",
    isEnabled(control) ? "" : "disabled",
    control instanceof HTMLInputElement && !/^(text|checkbox|radio|submit)$/.test(control.type) ? control.type : "",
    control.matches("input[readonly], textarea[readonly]") ? "readonly" : "",
    control.matches("select[multiple]") ? "multiple" : "",
    ...ariaStates(control),
  ].filter(Boolean);
  const hidden = maskedElements.has(control) || control.matches("input[type=password]");
  if (control instanceof HTMLSelectElement) {
    /** @param {Iterable<HTMLOptionElement>} options */
    const labels = (options) => (hidden ? [maskedWords] : [...options].map((option) => option.label));
    return { states, value: labels(control.selectedOptions).join(", "), options: labels(control.options) };
  }
  let content = control.getAttribute("aria-valuetext") ?? control.getAttribute("aria-valuenow") ?? "";
  if (takesText(control)) content = control.matches("input, textarea") ? valueOf(control) ?? "" : squash(wordsIn(control));
  return { states, value: content && hidden ? maskedWords : content };
}

/** @param {Element} element */
function liesInView(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;
}

/**
 * The element's line, or null where only its content is listed.
 * @param {Element} element
 * @param {number} depth
 * @param {Look} look
 * @returns {Line | null}
 */
function lineFor(element, depth, look) {
  const role = outlineRole(element);
  if (isControl(element, role)) {
    if (!isSeen(element, look)) return null;
    const { states, ...details } = controlDetails(element);
    return { depth, role, name: outlineName(element, role), inView: liesInView(element), states: [...states, ...sizeStates(element)], ...details, element };
  }
  const scrolling = scrollStates(element, look), clicks = takesClicks(element, look);
  const known = groupRole.test(role) || cellRole.test(role) || /^(heading|img|canvas)$/.test(role);
  const partial = element.hasAttribute("aria-rowcount") || element.hasAttribute("aria-setsize");
  if (!known && !clicks && !partial && scrolling.length === 0) return null;
  // An empty cell may have no size, and still holds its column's place.
  if (!isSeen(cellRole.test(role) && !element.textContent?.trim() ? element.parentElement ?? element : element, look)) return null;
  const inView = liesInView(element), states = [...ariaStates(element), ...sizeStates(element), ...scrolling];
  if (known && clicks) states.push("clickable");
  if (role === "canvas" && !inView) states.push("not in the screenshot");
  const named = clicks || scrolling.length > 0 || /^(row|listitem|gridcell|canvas)$/.test(role);
  const shownRole = known ? role : scrolling.length > 0 ? "panel" : clicks ? "clickable" : "item";
  return { depth, role: shownRole, name: declaredName(element), inView, states, holder: element, ...(named && { element }) };
}

/**
 * @param {Element} [root] the whole page where there is none
 * @returns {Line[]}
 */
function outlineLines(root = document.body ?? document.documentElement) {
  /** @type {Line[]} */
  const lines = [];
  const look = { ...newLook(), fadesIn: true };
  let run = "";
  /** @type {Element | null} */
  let holder = null;
  /** @param {Element} at @param {number} depth */
  const endRun = (at, depth) => {
    const name = asRead(run);
    if (name) lines.push({ depth, role: "text", name, inView: liesInView(at), holder });
    run = "";
    holder = null;
  };
  /** @param {Node} node @param {number} depth */
  const visit = (node, depth) => {
    if (!(node instanceof Element) || isBlanked(node)) {
      const words = !(node instanceof Text) || !/\S/.test(node.data) || isTextSeen(node, look) ? wordsIn(node) : "";
      run += words;
      if (/\S/.test(words)) for (holder ??= node.parentElement; holder && !holder.contains(node); ) holder = holder.parentElement;
      return;
    }
    const line = lineFor(node, depth, look), breaks = line !== null || breaksText(node);
    if (breaks) endRun(node, depth);
    const start = line ? lines.push(line) : 0, control = line !== null && isControl(node, outlineRole(node));
    if (!control || node.querySelector(pressable)) for (const child of drawnChildren(node)) visit(child, line ? depth + 1 : depth);
    if (breaks) endRun(node, line ? depth + 1 : depth);
    if (line && !control) foldContent(line, lines, start);
    if (line?.element && !line.name && (control || line.role === "clickable")) line.hint = hintFor(node);
  };
  if (root && !isMasked(root)) {
    visit(root, 0);
    endRun(root, 0);
  }
  return lines;
}

/**
 * Makes one line of a cell, heading or clickable that holds nothing but text and pictures.
 * @param {Line} line
 * @param {Line[]} lines
 * @param {number} start where the lines of its content begin
 */
function foldContent(line, lines, start) {
  if (!cellRole.test(line.role) && !/^(heading|clickable)$/.test(line.role)) return;
  const content = lines.slice(start);
  if (content.every((inner) => !inner.element && /^(text|img|heading)$/.test(inner.role))) {
    const text = squash(content.map((inner) => inner.name).join(" "));
    lines.length = start;
    if (!line.name) line.name = text;
    else if (text !== line.name) line.value = text;
    if (content.length === 0 && !line.name && cellRole.test(line.role)) line.states?.unshift("empty");
  } else if (line.role === "clickable" && !line.name && !content.some((inner) => inner.depth === line.depth + 1 && !inner.element)) {
    // It only listens on behalf of the controls inside it.
    lines.splice(start - 1, 1);
    for (const inner of content) inner.depth--;
  }
}

/** The lines for Go. Each that can be acted on has an id, and a mark by which its ref is checked before use. */
function outline() {
  const rows = new Map();
  return outlineLines().map(({ element, holder, ...line }) => (element ? { ...line, id: hold(element), mark: markOf(element, rows) } : line));
}

/**
 * The lines with the ids of their elements and holders, to make targets from.
 * @param {Element} [root]
 */
function outlineWithIds(root) {
  return outlineLines(root).map(({ element, holder, ...line }) => ({ ...line, id: element ? hold(element) : 0, holder: holder ? hold(holder) : 0 }));
}

/** The words that a person could read here by scrolling. Those in fields come apart, since anyone may have typed them. */
function legibleText() {
  /** @type {{fields: string[], labels: string[]}} */
  const { fields, labels } = { fields: [], labels: [] };
  const look = newLook();
  /** @param {Node} node @returns {string} */
  const read = (node) => {
    if (node instanceof Text) return !/\S/.test(node.data) || isTextSeen(node, look) ? node.data : "";
    if (!(node instanceof Element) || maskedElements.has(node)) return wordsIn(node);
    const label = node.getAttribute("aria-label") ?? node.getAttribute("alt");
    if (label && isSeen(node, look)) labels.push(label);
    if (takesText(node) || node instanceof HTMLSelectElement) {
      if (isSeen(node, look)) fields.push(controlDetails(node).value);
      return " ";
    }
    const words = node.matches("input") ? (isSeen(node, look) ? textOf(node) : "") : drawnChildren(node).map(read).join("");
    return breaksText(node) ? ` ${words} ` : words;
  };
  const prose = document.body ? read(document.body) : "";
  return { prose: withoutMarks(prose), fields: withoutMarks(fields.join("\n")), labels: withoutMarks(labels.join("\n")) };
}

/**
 * What takes the clicks for a styled checkbox or radio button, which has no area of its own.
 * @param {Element} element
 */
function drawnInPlaceOf(element) {
  if (isVisible(element) || !element.matches("input:is([type=checkbox], [type=radio])")) return null;
  const drawn = [element.closest("label"), ...labelsOf(element).filter((label) => label.textContent?.trim()), ...lineage(element).slice(1, 3)].find((at) => at && isVisible(at));
  return drawn ? summarize(drawn) : null;
}

/** @param {Element} element @param {number} id */
function liesInHeld(element, id) {
  return lineage(element).some((at) => at === held(id));
}

/** @param {Element} frame */
function showsFrame(frame) {
  return isSeen(frame, { ...newLook(), fadesIn: true }) && !isMasked(frame);
}
