// Text as a person reads it, for what is read from a page and for the words in targets.

// Soft hyphens, zero-width spaces and direction marks.
const invisibleMarks = /[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;
// A joiner changes how an emoji or a Persian or Indic word reads, and nothing after a Latin letter.
const idleJoiners = /(?<=^|[\p{Script=Latin}\s\d\p{P}])[\u200c\u200d]+/gu;
// Icon fonts draw the characters that Unicode leaves for private use.
const iconGlyphs = /\p{Co}[\ufe0e\ufe0f]?/gu;

/** @param {string} text */
function withoutMarks(text) {
  return /[^\0-\x7f]/.test(text) ? text.replace(invisibleMarks, "").replace(iconGlyphs, "").replace(idleJoiners, "") : text;
}

/**
 * The words as they read, on one line.
 * @param {string} text
 */
function asRead(text) {
  return squash(withoutMarks(text));
}

/**
 * Some fonts draw a word, such as "delete", as an icon.
 * @param {Element} element
 */
function isIconWord(element) {
  if (element.childElementCount > 0 || !/^\s*[a-z\d_]+\s*$/.test(element.textContent ?? "")) return false;
  return /^"?(material[ -]?(icons|symbols)|google symbols)/i.test(getComputedStyle(element).fontFamily);
}

/**
 * The text that a person can see in the element, as it reads.
 * @param {Element} element
 * @param {Look} [look]
 * @param {(inner: Element) => boolean} [countsAnyway] picks elements whose whole text is wanted, seen or not
 * @returns {string}
 */
function seenText(element, look = newLook(), countsAnyway) {
  if (element instanceof HTMLOptionElement) return asRead(element.label);
  if (element.matches("input, select")) return asRead(textOf(element));
  let text = "", icons = "", sameAsInnerText = element instanceof HTMLElement;
  /** @param {Element} parent */
  const addChildren = (parent) => {
    const { style, flow } = clipOf(parent, look);
    if (flow === everywhere || parent.shadowRoot || parent instanceof HTMLSlotElement) sameAsInnerText = false;
    for (const child of renderedChildren(parent)) {
      if (child instanceof Element) addElement(child);
      else if (!/\S/.test(child.data) || isTextSeen(child, look)) text += asStyled(child.data, style, text);
      else sameAsInnerText = false;
    }
  };
  /** @param {Element} inner */
  const addElement = (inner) => {
    if (!isRendered(inner)) return;
    const gap = inner.localName === "br" || inner.localName === "text" || !/^(inline|contents|ruby)/.test(clipOf(inner, look).style.display) ? " " : "";
    text += gap;
    if (inner instanceof HTMLSelectElement) {
      const options = inner.multiple || inner.size > 1 ? inner.options : inner.selectedOptions;
      if (isSeen(inner, look)) text += ` ${[...options].map((option) => option.label).join(" ")} `;
      sameAsInnerText = false;
    } else if (countsAnyway?.(inner)) {
      text += inner.textContent;
      sameAsInnerText = false;
    } else if (isIconWord(inner)) {
      if (isSeen(inner, look)) icons += ` ${inner.textContent}`;
      sameAsInnerText = false;
    } else {
      addChildren(inner);
    }
    text += gap;
  };
  if (isRendered(element)) addChildren(element);
  else sameAsInnerText = false;
  // The browser knows each language's capitals best. An icon's word is kept where it is all that there is to read.
  return asRead(sameAsInnerText ? /** @type {HTMLElement} */ (element).innerText : text) || asRead(icons);
}

/**
 * @param {string} text
 * @param {CSSStyleDeclaration} style
 * @param {string} before the text that leads up to it
 */
function asStyled(text, style, before) {
  if (/disc|circle|square/.test(style.getPropertyValue("-webkit-text-security"))) return "•".repeat(text.length);
  switch (style.textTransform) {
    case "uppercase":
      return text.toUpperCase();
    case "lowercase":
      return text.toLowerCase();
    case "capitalize":
      return ((before.at(-1) ?? " ") + text).replace(/(?<=[^\p{L}\p{M}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase()).slice(1);
  }
  return text;
}

/**
 * The selector engines match hidden text too. This says whether the words are among those that show.
 * @param {Element} element
 * @param {string} words
 * @param {Look} look
 */
function showsWords(element, words, look) {
  /** @param {string} text */
  const fold = (text) => withoutMarks(text).replace(/\s/g, "").toUpperCase();
  /** @param {Element} inner */
  const countsAnyway = (inner) => (inner.localName === "textarea" || isIconWord(inner) || isForScreenReaders(inner)) && isSeen(inner, look);
  if (element.matches("textarea") || isForScreenReaders(element)) return true;
  const captions = [...element.querySelectorAll("input:is([type=button], [type=submit], [type=reset])")].filter((button) => isSeen(button, look));
  return [seenText(element, look, countsAnyway), ...captions.map(textOf)].some((text) => fold(text).includes(fold(words)));
}

/** How the selector engines read the page during a match. */
const matching = { keepsMarks: false, skipsIconWords: false };

/**
 * Each of these wraps the function of that name in Playwright's selector engines, so that they compare words as they read.
 * @type {Record<string, (original: Function) => Function>}
 */
const engineWrappers = {
  normalizeWhiteSpace: (normalize) => (/** @type {string} */ text) => normalize(forMatching(text)),
  createTextMatcher: (create) => (/** @type {unknown[]} */ ...args) => {
    const { kind, matcher } = create(...args);
    /** @param {{full: string}} text */
    const eitherWay = (text) => matcher(text) || matcher({ ...text, full: forMatching(text.full) });
    return { kind, matcher: kind === "regex" ? eitherWay : matcher };
  },
  createAttributeMatcher: (create) => (/** @type {{name: string, value: unknown}} */ wanted) => {
    const asWritten = create(wanted);
    if (!/^(placeholder|alt|title)$/.test(wanted.name)) return asWritten;
    const read = create({ ...wanted, value: typeof wanted.value === "string" ? squash(forMatching(wanted.value)) || wanted.value : wanted.value });
    return (/** @type {string} */ text) => asWritten(text) || read(squash(forMatching(text)));
  },
  shouldSkipForTextMatching: (skips) => (/** @type {Node} */ node) => skips(node) || isSkippedIcon(node),
  getTextAlternativeInternal: (nameFrom) => (/** @type {Element} */ element, /** @type {unknown} */ options) =>
    isSkippedIcon(element) ? { text: "" } : nameFrom(element, options),
};

/** @param {string} text */
function forMatching(text) {
  return matching.keepsMarks ? text : withoutMarks(text);
}

/** @param {Node} node */
function isSkippedIcon(node) {
  return matching.skipsIconWords && node instanceof Element && isIconWord(node);
}

/**
 * Runs a search with the words compared as they read.
 * @param {string} selector
 * @param {() => Element[]} search
 */
function matchAsRead(selector, search) {
  // A target that holds an icon's glyph means that icon. Without it, or with nothing left, it would match others too.
  matching.keepsMarks = /\p{Co}|"\s*\p{Cf}[\s\p{Cf}]*"/u.test(selector);
  matching.skipsIconWords = false;
  const found = search();
  // An icon's word spoils only an exact match, and some targets spell it out.
  matching.skipsIconWords = found.length === 0 && /"s(\]|$| >>)|=\/\^/.test(selector);
  return matching.skipsIconWords ? search() : found;
}
