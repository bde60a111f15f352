// A control's own names, icon and attributes. No function here reads a field's value.

const NO_TEXT = `script,style,noscript,template,svg,${FIELDS},[role=textbox],[role=searchbox],[role=combobox],` +
  "[role=spinbutton],[role=slider],[aria-haspopup=listbox]:is([aria-label],[aria-labelledby])";
const MAX_TEXTS = 24;

/** @param {string | null} text */
function tidy(text) {
  const trimmed = text?.trim();
  return trimmed ? trimmed.slice(0, 2000).replace(/[\s\uE000-\uF8FF]+/g, " ").trim().slice(0, 200) : "";
}

/** @param {string} text */
function hasWords(text) {
  return /[\p{L}\p{N}]/u.test(text);
}

/**
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
function shownChildren(element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
  return (element.shadowRoot ?? element).childNodes;
}

/**
 * The first texts that a node shows, one for each run of text.
 * @type {(node: Node) => string[]}
 */
const textsOf = memo((/** @type {Node} */ node) => {
  if (node instanceof Text) return node.data.trim() ? [tidy(node.data)].filter(Boolean) : [];
  if (!(node instanceof Element) || node.matches(NO_TEXT) || !isRendered(node) || isGlyph(node)) return [];
  const texts = [];
  let budget = 200;
  for (const child of shownChildren(node)) {
    texts.push(...textsOf(child));
    if (texts.length >= MAX_TEXTS || --budget === 0) break;
  }
  return texts.slice(0, MAX_TEXTS);
});

/**
 * Icon fonts draw a picture from a word, such as "shopping_cart".
 * @param {Element} element
 */
function isGlyph(element) {
  return !element.firstElementChild && /^\s*[a-z_]+\s*$/.test(element.textContent ?? "") &&
    (/^[^,]*(icon|symbol)/i.test(getComputedStyle(element).fontFamily) || /\bmaterial-(icons|symbols)/.test(attribute(element, "class")));
}

/**
 * A control's own text, less a count that stands in an element of its own, as on a badge.
 * @param {Element} element
 */
function ownText(element) {
  const nodes = [...shownChildren(element)].slice(0, 50);
  const texts = nodes.flatMap(textsOf);
  const badge = element.lastElementChild && texts.findLast((text) => /^\(?\d{1,3}\+?\)?$/.test(text));
  if (!badge) return tidy(texts.join(" "));
  const holder = [...element.querySelectorAll("*")].findLast((inner) => inner.textContent?.trim() === badge);
  const style = holder && getComputedStyle(holder);
  const painted = style && style.backgroundColor !== "rgba(0, 0, 0, 0)" && (texts.length > 1 || element.childElementCount > 1);
  return tidy((painted ? texts.filter((text) => text !== badge) : texts).join(" "));
}

/**
 * Everything that names a control, the best name first.
 * @type {(control: Element) => string[]}
 */
const namesOf = memo((/** @type {Element} */ control) => {
  const root = /** @type {Document} */ (control.getRootNode());
  const labels = attribute(control, "aria-labelledby").split(" ").map((id) => (id ? root.getElementById(id) : null));
  const label = labelOf(control);
  const pressed = control instanceof HTMLInputElement && /^(button|submit|reset)$/.test(control.type);
  const text = control.matches(NO_TEXT) ? "" : ownText(control);
  const inner = control.matches(NO_TEXT) || /\p{L}/u.test(text) ? null : control.querySelector("[alt],[aria-label],[title],title");
  const tooltip = control.getAttributeNames().find((name) => /^data-.*(title|tooltip|tooltip-text|tip|tippy-content)$/.test(name));
  const names = [
    text,
    pressed ? attribute(control, "value") || control.type : "",
    label && textsOf(label).join(" "),
    labels.flatMap((by) => (by && !control.contains(by) ? textsOf(by) : [])).join(" "),
    ...["aria-label", "placeholder", "data-placeholder", "title", "alt", tooltip ?? "title"].map((name) => attribute(control, name)),
    inner && (inner.localName === "title" ? inner.textContent : ["aria-label", "alt", "title"].map((name) => attribute(inner, name)).find(Boolean)),
    // A label still names its control when it is hidden.
    labels.map((by) => (by && !isRendered(by) && !control.contains(by) && !by.querySelector(FIELDS) ? by.textContent : "")).join(" "),
    text || control.matches(NO_TEXT) ? "" : hiddenTextOf(control),
  ].map((name) => tidy(name ?? "")).filter(Boolean);
  const worded = names.filter(hasWords);
  if (!names.length) return [wrapperLabelOf(control)].filter(Boolean);
  return [...new Set([...worded, ...names])];
});

/**
 * Toolbars often put the label on an element that wraps one button, and perhaps its arrow.
 * @param {Element} control
 */
function wrapperLabelOf(control) {
  const wrapper = control.parentElement;
  if (!control.matches("a,button,[role=button]") || wrapper?.firstElementChild !== control || wrapper.childElementCount > 2) return "";
  if (wrapper.matches(`${CONTROLS},[role=group],[role=toolbar]`) || wrapper.querySelectorAll(CONTROLS).length > 1 || textsOf(wrapper).length) return "";
  return tidy(attribute(wrapper, "aria-label") || attribute(wrapper, "title"));
}

/** @param {Element} control */
function hiddenTextOf(control) {
  const hidden = [...control.children].slice(0, 6).filter((child) => !child.matches(NO_TEXT) && !child.firstElementChild && !isRendered(child));
  return hidden.map((child) => child.textContent ?? "").find(hasWords) ?? "";
}

/**
 * A control's text or label without the pieces that are styled as extras: a hint, a count, a shortcut. It is "" if there are none.
 * @param {Element} control
 */
function mainTextOf(control) {
  const source = labelOf(control) ?? control;
  if (textsOf(source).length < 2) return "";
  const runs = [];
  const walker = document.createTreeWalker(source, NodeFilter.SHOW_TEXT);
  for (let n = 0; n < 60 && walker.nextNode(); n++) {
    const [text, parent] = [tidy(walker.currentNode.textContent), walker.currentNode.parentElement];
    if (!parent || !hasWords(text) || !textsOf(source).includes(text)) continue;
    const style = getComputedStyle(parent);
    const extra = parent !== source && (!!parent.closest("kbd,sup") || !/\p{L}/u.test(text) || (style.display !== "contents" && !isVisible(parent)));
    runs.push({ text, extra, size: parseFloat(style.fontSize), colour: style.color });
  }
  const first = runs.find((run) => !run.extra);
  const main = runs.filter((run) => first && !run.extra && run.size >= first.size && run.colour === first.colour);
  return main.length < runs.length ? tidy(main.map((run) => run.text).join(" ")) : "";
}

/**
 * Names of the pictures in a control. An icon set's prefix, as in "set-trash", says nothing and is cut.
 * @type {(control: Element) => string}
 */
const iconOf = memo((/** @type {Element} */ control) => {
  if (control.matches(FIELDS)) return "";
  const names = [];
  const pictures = "i,span,svg,use,img,em,[icon],[data-icon]";
  const isPicture = control.matches(pictures) && !control.matches(CONTROLS) && !textsOf(control).length;
  for (const part of [...(isPicture ? [control] : []), ...control.querySelectorAll(pictures)].slice(0, 6)) {
    const owner = part.closest(CONTROLS);
    if (owner && !owner.contains(control) && !isEcho(owner)) continue;
    if (isGlyph(part)) names.push(part.textContent ?? "");
    if (part.localName !== "svg" && part.textContent?.trim()) continue;
    const file = attribute(part, "href") || attribute(part, "xlink:href") || attribute(part, "src");
    if (!file.startsWith("data:")) names.push(file.replace(/\?.*/, "").replace(/.*[/#]/, "").replace(/\.\w+$/, ""));
    names.push(attribute(part, "icon"), attribute(part, "data-icon"), attribute(part, "data-testid"));
    const prefixed = [...part.classList].filter((name) => name.includes("-"));
    names.push(...(prefixed.length ? prefixed.map((name) => name.replace(/^[^-]*-/, "")) : part.classList));
  }
  return tidy(names.join(" ").replace(/\b(?!up|ok)\w\w?\b/g, " "));
});

/**
 * The start of an SVG icon's first path, which is what fingerprints of version 1 hold.
 * @param {Element} control
 */
function shapeOf(control) {
  return control.querySelector("svg path")?.getAttribute("d")?.slice(0, 100) ?? "";
}

/**
 * A checksum of all the lines of an SVG icon. The first path alone may be a frame that a whole icon set shares.
 * @param {Element} control
 */
function drawingOf(control) {
  let sum = 0;
  for (const line of [...control.querySelectorAll("path,line,polyline,polygon,rect,circle")].slice(0, 12)) {
    const geometry = ["d", "points", "x", "y", "x1", "y1", "x2", "y2", "cx", "cy"].map((name) => attribute(line, name).slice(0, 400)).join();
    for (let i = 0; i < geometry.length; i++) sum = (Math.imul(sum, 31) + geometry.charCodeAt(i)) >>> 0;
  }
  return sum ? sum.toString(36) : "";
}

/**
 * The names that the page's author gave an element.
 * @param {Element} element
 */
function idsOf(element) {
  const names = element.getAttributeNames().filter((name) => /^(id|name|formcontrolname|data-(test|qa|cy).*)$/.test(name));
  return tidy(names.map((name) => attribute(element, name)).join(" "));
}

/**
 * The whole values of the attributes that identify an element. A radio button's name needs its value to do so.
 * @param {Element} element
 */
function keysOf(element) {
  const names = element.getAttributeNames().filter((name) => /^(id|name|formcontrolname|data-(test|qa|cy).*)$/.test(name));
  const option = element.matches("[type=radio],[type=checkbox],button") ? attribute(element, "value") : "";
  return names.map((name) => tidy(`${attribute(element, name)} ${name === "name" ? option : ""}`)).filter(Boolean);
}

/**
 * Where a link leads, unless that only stands in for a script.
 * @param {Element} control
 */
function addressOf(control) {
  return attribute(control, "href").replace(/^(javascript:.*|#(?!!?\/.).*|\?)$/, "").slice(0, 500);
}

/**
 * Where a control leads and what it is wired to.
 * @param {Element} control
 */
function refsOf(control) {
  const href = attribute(control, "href").replace(/^javascript:.*/, "");
  const refs = [href.replace(/^[^?#]*\/(?=[^/?#]+\/[^/?#]+)/, "").replace(/\.[a-z]{2,5}(?=$|[?#])/, "")];
  if (control.matches("button,[type=checkbox],[type=radio]")) refs.push(attribute(control, "value"));
  refs.push(attribute(control, "autocomplete").replace(/^(on|off)$/, ""));
  if (control.matches(NO_TEXT)) return tidy(refs.join(" ")); // Scripts mirror a field's value into its data attributes.
  for (const { name, value } of control.attributes) {
    if (/^(data-|onclick$)/.test(name) && value.length <= 60 && !/^(true|false)$/.test(value)) refs.push(value);
  }
  return tidy(refs.join(" "));
}
