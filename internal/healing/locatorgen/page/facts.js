// What a locator could be made of. It never reads what a field holds.

const FIELDS = "input, textarea, select, [contenteditable]:not([contenteditable=false])";
const ITEMS = "tr, li, article, [role=row], [role=listitem]";
const MAX_TEXTS = 30;
const MAX_PEERS = 60;

/** @type {Record<string, string>} */
const REGION_ROLES = { dialog: "dialog", fieldset: "group", form: "form", nav: "navigation", section: "region", table: "table" };
/** @type {Record<string, string>} */
const LANDMARK_ROLES = { dialog: "dialog", nav: "navigation", main: "main", header: "banner", footer: "contentinfo", aside: "complementary" };

/**
 * @param {Element} element
 * @param {string} name
 */
function attribute(element, name) {
  return (element.getAttribute(name) ?? "").trim();
}

/**
 * The ancestors below the body, from the inside out.
 * @param {Element} element
 */
function ancestorsOf(element) {
  const line = [];
  for (let at = element; ; ) {
    const parent = at.parentNode instanceof ShadowRoot ? at.parentNode.host : at.parentElement;
    if (!parent || parent === document.body || parent === document.documentElement) return line;
    line.push((at = parent));
  }
}

/**
 * What a widget tells a screen reader, such as "4 results available", changes with each key.
 * @param {Element} element
 */
function isAnnouncement(element) {
  return element.matches("[aria-live], [role=status], [role=log], [role=alert]") && !rpa.isSeen(element);
}

/**
 * The runs of text that an element shows, outside its fields.
 * @param {Element} element
 * @param {string[]} texts
 */
function textsIn(element, texts = []) {
  if (element.matches(`${FIELDS}, script, style, svg`) || !rpa.isVisible(element)) return texts;
  for (const node of [...(element.shadowRoot?.childNodes ?? []), ...element.childNodes]) {
    if (texts.length >= MAX_TEXTS) break;
    if (node instanceof Element && !isAnnouncement(node)) textsIn(node, texts);
    else if (node instanceof Text && node.data.trim()) texts.push(node.data.replace(/\s+/g, " ").trim());
  }
  return texts;
}

/**
 * The attributes by which a page's author may have named an element, the most telling first.
 * @param {Element} element
 */
function marksOf(element) {
  const data = element.getAttributeNames().filter((name) => /^data-[\w-]+$/.test(name));
  const forTests = data.filter((name) => /^data-(test|qa|cy)/.test(name));
  // Scripts mirror a field's content into its data attributes, and a widget's state too.
  const wiring = element.matches(FIELDS) ? [] : data.filter((name) => /^data-(.*-)?(action|id|key|role|name|command|target|ref)$/.test(name));
  const chosen = element.matches("button, [type=radio], [type=checkbox]") ? ["value"] : [];
  return [...forTests, "id", "name", "aria-label", "title", "href", "action", "for", ...chosen, ...wiring, "autocomplete", "type"]
    .map((name) => ({ name, value: attribute(element, name) }))
    .filter(({ value }) => value);
}

/**
 * Whether an element is one of a run of its kind.
 * @param {Element} element
 */
function isItem(element) {
  if (element.matches(ITEMS)) return true;
  const kind = element.classList[0];
  return !!kind && [element.previousElementSibling, element.nextElementSibling].some((other) => other?.classList[0] === kind);
}

/**
 * @param {Element} element
 */
function scopeOf(element) {
  const titled = element.matches("[aria-label], [aria-labelledby]");
  const caption = element.querySelector(":scope > legend, :scope > caption");
  const name = titled ? rpa.nameOf(element) : caption ? rpa.textOf(caption) : "";
  const heading = element.querySelector("h1, h2, h3, h4, h5, h6");
  return {
    id: rpa.hold(element),
    tag: element.localName,
    role: attribute(element, "role") || (name ? REGION_ROLES : LANDMARK_ROLES)[element.localName] || rpa.roleOf(element),
    name,
    marks: marksOf(element),
    classes: [...element.classList],
    item: isItem(element),
    heading: heading ? rpa.textOf(heading) : "",
    texts: textsIn(element),
  };
}

/**
 * What a locator may match and still mean this element: its label or field, and a part that shows all of its text.
 * @param {Element} element
 */
function standInsOf(element) {
  const control = rpa.controlOf(element);
  const own = [element, control, ...(/** @type {HTMLInputElement} */ (control).labels ?? [])];
  const parts = own.flatMap((whole) =>
    [...whole.querySelectorAll(`:not(a, button, ${FIELDS})`)].slice(0, 12).filter((part) => {
      const text = rpa.textOf(part);
      return text && text === rpa.textOf(whole);
    }));
  return [...own, ...parts].map(rpa.hold);
}

/**
 * @param {Element} element
 */
function facts(element) {
  const control = rpa.controlOf(element);
  // A styled label may be all that shows of its field.
  const shown = rpa.isVisible(control) || control.matches("[type=file]") ? control : element;
  // A code editor draws what it holds beside its field.
  const field = rpa.fieldOf(shown), texts = rpa.isKeyCollector(field) && rpa.surfaceOf(field) === shown ? [] : textsIn(shown);
  const peers = [...(/** @type {Document} */ (shown.getRootNode())).querySelectorAll(CSS.escape(shown.localName))];
  const at = peers.indexOf(shown);
  return {
    ...scopeOf(shown),
    role: rpa.roleOf(shown),
    name: rpa.nameOf(shown),
    labelled: !!(/** @type {HTMLInputElement} */ (shown).labels?.length),
    text: texts.length === 1 ? texts[0] : "",
    placeholder: attribute(shown, "placeholder"),
    alt: attribute(shown, "alt"),
    title: attribute(shown, "title"),
    icons: [...shown.querySelectorAll("i, svg, span:empty")].slice(0, 3).flatMap((icon) => [...icon.classList].reverse()),
    peerNames: peers.slice(Math.max(at - MAX_PEERS / 2, 0), at + MAX_PEERS / 2).filter((peer) => peer !== shown).map(rpa.nameOf),
    standIns: standInsOf(element),
    scopes: ancestorsOf(shown).slice(0, 14).map((ancestor) => scopeOf(ancestor)),
  };
}

/**
 * How many of the scopes, from the inside out, hold none of the rivals.
 * @param {{scopes: number[], rivals: number[]}} ids
 */
function countScopesWithout({ scopes, rivals }) {
  const shared = new Set(rivals.map(rpa.held).flatMap((rival) => (rival ? ancestorsOf(rival) : [])));
  return scopes.map(rpa.held).filter((scope) => !scope || !shared.has(scope)).length;
}
