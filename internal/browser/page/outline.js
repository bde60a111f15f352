// The page as lines of roles, names and text, for a model to read and to name controls by.
// Texts come from the DOM uncut and untransformed, so that the redactor in Go can recognise a secret.

/** @typedef {{depth: number, role: string, name: string, value?: string, states?: string[], options?: string[], inView: boolean}} Line */

const maskedWords = "***";
/** @type {WeakSet<Element>} what vision.mask hides */
let maskedElements = new WeakSet();

/** @type {[string, string][]} */
const groupRoles = [["nav", "navigation"], ["form", "form"], ["table", "table"], ["fieldset", "group"], ["article", "article"], ["canvas", "canvas"]];
const roleOfAGroup = /^(navigation|form|table|grid|group|radiogroup|article|row|listitem|dialog|alertdialog|alert|status|menu|listbox|tablist|tabpanel)$/;

/** @param {string} selector @param {boolean} afresh */
function markMasked(selector, afresh) {
  if (afresh) maskedElements = new WeakSet();
  for (const element of match(selector)) maskedElements.add(element);
}

/** @param {Element} element */
function isMasked(element) {
  return lineage(element).some((at) => maskedElements.has(at));
}

/**
 * The children that are drawn, through shadow roots and slots.
 * @param {Element} element
 * @returns {Node[]}
 */
function drawnChildren(element) {
  if (element.matches("textarea, select, canvas")) return [];
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  const children = slotted.length ? slotted : [...(element.shadowRoot ?? element).childNodes];
  const showsText = getComputedStyle(element).visibility === "visible" && !element.matches("details:not([open])");
  return children.filter((child) =>
    child instanceof Element ? child.checkVisibility() || getComputedStyle(child).display === "contents" : showsText && child instanceof Text,
  );
}

/** @param {Element} element */
function breaksText(element) {
  return element.localName === "br" || !/^(inline|contents)$/.test(getComputedStyle(element).display);
}

/** @param {Node} node @returns {string} */
function wordsIn(node) {
  if (!(node instanceof Element)) return node.nodeValue ?? "";
  if (maskedElements.has(node)) return maskedWords;
  const words = node.getAttribute("alt") ?? drawnChildren(node).map(wordsIn).join("");
  return breaksText(node) ? ` ${words} ` : words;
}

/**
 * As nameOf, but with masked parts left out.
 * @param {Element} element
 */
function outlineName(element) {
  /** @param {Element[]} sources */
  const from = (sources) => squash(sources.map((source) => (isMasked(source) ? maskedWords : wordsIn(source))).join(" "));
  const caption = element.matches("input:is([type=button], [type=submit], [type=reset])") ? textOf(element) : "";
  return (
    from(labelledBy(element)) ||
    element.getAttribute("aria-label") ||
    from(labelsOf(element)) ||
    caption ||
    (takesText(element) || roleOfAGroup.test(outlineRole(element)) ? "" : from([element])) ||
    element.getAttribute("placeholder") ||
    element.getAttribute("title") ||
    element.querySelector("[aria-label]")?.getAttribute("aria-label") ||
    ""
  );
}

/** @param {Element} element */
function outlineRole(element) {
  if (element.matches("[contenteditable]:not([role])") && takesText(element)) return "textbox";
  const role = roleOf(element) || groupRoles.find(([css]) => element.matches(css))?.[1] || "";
  return role || (element.matches("[onclick]") || (listens(element) && pressedControl(element) === element) ? "clickable" : "");
}

/** @param {Element} element @param {string} role */
function isControl(element, role) {
  if (role === "clickable") return !element.querySelector(pressable);
  return !roleOfAGroup.test(role) && element.localName !== "label" && element.matches(pressable);
}

/** @param {Element} control */
function controlDetails(control) {
  const checked = checkedState(control);
  const states = [
    checked === null ? "" : checked ? "checked" : "unchecked",
    isEnabled(control) ? "" : "disabled",
    control.matches("input") && !control.matches("[type=text], [type=checkbox], [type=radio], [type=submit]") ? control.getAttribute("type") ?? "" : "",
    ...["expanded", "selected", "pressed", "invalid"].filter((state) => control.getAttribute(`aria-${state}`) === "true"),
  ].filter(Boolean);
  const hidden = maskedElements.has(control) || control.matches("input[type=password]");
  if (control instanceof HTMLSelectElement) {
    /** @param {Iterable<HTMLOptionElement>} options */
    const labels = (options) => (hidden ? [maskedWords] : [...options].map((option) => option.label));
    return { states, value: labels(control.selectedOptions).join(", "), options: labels(control.options) };
  }
  const content = control.matches("input, textarea") ? valueOf(control) : squash(wordsIn(control));
  return { states, value: takesText(control) && content ? (hidden ? maskedWords : content) : "" };
}

/** @param {Element} element */
function liesInView(element) {
  const box = element.getBoundingClientRect();
  return box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;
}

/**
 * How an element stands in the outline.
 * @param {Element} element
 */
function standingOf(element) {
  const role = outlineRole(element);
  const control = isControl(element, role);
  const listed = (control || roleOfAGroup.test(role) || /^(heading|img|canvas)$/.test(role)) && isVisible(element);
  return { role, control, listed, isLeaf: listed && !roleOfAGroup.test(role) && !element.querySelector(pressable) };
}

/** @param {Element} element */
function isBlanked(element) {
  return maskedElements.has(element) && !element.matches("input, textarea, select");
}

function outline() {
  /** @type {Line[]} */
  const lines = [];
  let run = "";
  /** @param {Element} at @param {number} depth */
  const endRun = (at, depth) => {
    if (run.trim()) lines.push({ depth, role: "text", name: squash(run), inView: liesInView(at) });
    run = "";
  };
  /** @param {Node} node @param {number} depth */
  const visit = (node, depth) => {
    if (!(node instanceof Element) || isBlanked(node)) {
      run += wordsIn(node);
      return;
    }
    const { role, control, listed, isLeaf } = standingOf(node);
    if (listed || breaksText(node)) endRun(node, depth);
    if (listed) lines.push({ depth, role, name: outlineName(node), inView: liesInView(node), ...(control ? controlDetails(node) : {}) });
    if (isLeaf) return;
    const inner = listed ? depth + 1 : depth;
    for (const child of drawnChildren(node)) visit(child, inner);
    if (listed || breaksText(node)) endRun(node, inner);
  };
  if (document.documentElement) visit(document.body ?? document.documentElement, 0);
  return lines;
}

/** @param {string} text */
function wordsOf(text) {
  return text.toLowerCase().split(/[^\p{L}\p{M}\p{N}]+/u).filter(Boolean);
}

/**
 * The controls that the outline lists under this name. A part of a name is no match: Subscribe is not Unsubscribe.
 * @param {{role: string, name: string}} wanted
 */
function controlsNamed({ role, name }) {
  /** @param {string} text */
  const fold = (text) => squash(text).toLowerCase().replace(/[\s:*]+$/, "");
  /** @type {[Element, string][]} */
  const named = [];
  /** @param {Node} node */
  const visit = (node) => {
    if (!(node instanceof Element) || isBlanked(node)) return;
    const own = standingOf(node);
    if (own.listed && own.control && (name ? fold(outlineName(node)) === fold(name) : own.role === role)) named.push([node, own.role]);
    if (!own.isLeaf) drawnChildren(node).forEach(visit);
  };
  visit(document.body ?? document.documentElement);
  const ofRole = named.filter(([, own]) => own === role);
  return (ofRole.length ? ofRole : named).map(([control]) => summarize(control));
}

/**
 * Says of each of these like controls whether its own row, card or section holds all the words.
 * @param {{ids: number[], row: string}} query
 */
function standInRow({ ids, row }) {
  const controls = ids.map(held);
  return controls.map((control) => {
    if (!control) return false;
    const line = lineage(control);
    const shared = line.findIndex((at) => controls.some((other) => other && other !== control && encloses(at, other)));
    const own = shared < 0 ? line : line.slice(0, shared);
    const around = own.find((at) => at.matches("tr, li, article, [role=row], [role=listitem]")) ?? own[own.length - 1] ?? control;
    const words = new Set(wordsOf(wordsIn(around)));
    return wordsOf(row).every((word) => words.has(word));
  });
}

/** The words that a person could read here by scrolling. Those in fields come apart, since anyone may have typed them. */
function legibleText() {
  /** @type {string[]} */
  const fields = [];
  /** @param {Node} node @returns {string} */
  const read = (node) => {
    if (!(node instanceof Element) || maskedElements.has(node)) return wordsIn(node);
    const box = node.getBoundingClientRect();
    const style = getComputedStyle(node);
    const clipped = style.overflow !== "visible" && (box.width <= 1 || box.height <= 1) && node !== document.body;
    const thrownOut = /absolute|fixed/.test(style.position) && (box.right + scrollX < 0 || box.bottom + scrollY < 0);
    if (isTransparent(node) || clipped || thrownOut) return "";
    if (takesText(node) || node instanceof HTMLSelectElement) {
      fields.push(controlDetails(node).value);
      return " ";
    }
    const words = node.matches("input") ? textOf(node) : drawnChildren(node).map(read).join("");
    return breaksText(node) ? ` ${words} ` : words;
  };
  return { prose: document.body ? read(document.body) : "", fields: fields.join("\n") };
}

/** @param {Element} frame */
function showsFrame(frame) {
  return isVisible(frame) && !isTransparent(frame) && !isMasked(frame);
}
