// Reads a text field, and knows the shapes that fields come in. Go judges what is read.

const pickerTypes = /^(color|date|datetime-local|month|range|time|week)$/;
const textFields = "input, textarea, [contenteditable], [role=textbox]";

/** @param {Element} field */
function isPicker(field) {
  return field instanceof HTMLInputElement && pickerTypes.test(field.type);
}

/**
 * @param {Element} field
 * @returns {field is HTMLInputElement | HTMLTextAreaElement}
 */
function hasValue(field) {
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
}

/**
 * Text typed anywhere in a rich editor is reported at the editor's root.
 * @param {Element} element
 */
function editingHost(element) {
  let host = element;
  while (host.parentElement?.isContentEditable) host = host.parentElement;
  return host;
}

/**
 * Whether it only collects keys for an editor or a terminal that draws the text elsewhere.
 * @param {Element} field
 */
function isKeyCollector(field) {
  if (/** @type {any} */ (field).editContext) return true;
  if (!(field instanceof HTMLTextAreaElement)) return false;
  const { opacity, zIndex } = getComputedStyle(field);
  return isTiny(field) || opacity === "0" || Number(zIndex) < 0 || (!!field.parentElement && clipsAll(field.parentElement));
}

/** @param {Element} element */
function isTiny(element) {
  const { width, height } = element.getBoundingClientRect();
  return width <= 4 || height <= 4;
}

/** @param {Element} element */
function clipsAll(element) {
  return isTiny(element) && getComputedStyle(element).overflow !== "visible";
}

/**
 * The element in which a person sees the field's text.
 * @param {Element} field
 */
function surfaceOf(field) {
  return (isKeyCollector(field) && lineage(field).slice(1).find((box) => !isTiny(box))) || field;
}

/**
 * The field that an element stands for: itself, a label's, or the input of the one editor that it is the frame or the text of.
 * @param {Element} element
 */
function fieldOf(element) {
  const control = controlOf(element);
  if (takesText(control) || isKeyCollector(control) || control.matches("a[href], button, input, select, html, body")) return control;
  for (const box of lineage(element).slice(0, 6)) {
    const fields = [...box.querySelectorAll(textFields)].filter((field) => field.checkVisibility() && editingHost(field) === field);
    const editors = fields.filter((field) => isKeyCollector(field) || (takesText(field) && !hasValue(field)));
    // Editors keep an unseen field for the clipboard beside their own.
    const shown = editors.length > 1 ? editors.filter((field) => !isTiny(field) || /** @type {any} */ (field).editContext) : editors;
    if (fields.length) return shown.length === 1 && (box === element || surfaceOf(shown[0]) === box) ? shown[0] : control;
  }
  return control;
}

/** @param {Element} field */
function contentOf(field) {
  if (isKeyCollector(field)) return /** @type {HTMLElement} */ (surfaceOf(field)).innerText ?? "";
  if (hasValue(field)) return field.value;
  // An empty editor still has a line.
  return takesText(field) ? /** @type {HTMLElement} */ (field).innerText.replace(/^[\s\u200b]+$/, "") : "";
}

/**
 * Whether it could be one of several boxes for a code, a date or a phone number.
 * @param {Element | undefined} field
 * @returns {field is HTMLInputElement}
 */
function isBox(field) {
  if (!(field instanceof HTMLInputElement) || !takesText(field)) return false;
  return field.maxLength > 0 ? field.maxLength <= 6 : field.offsetWidth <= 80 || (field.value.length <= 1 && !field.labels?.length && field.inputMode === "numeric");
}

/**
 * The box and those that follow it in its group, or nothing if it stands alone.
 * @param {Element} field
 */
function boxesFrom(field) {
  if (!isBox(field)) return [];
  for (const group of lineage(field).slice(1, 5).reverse()) {
    const inputs = [...group.querySelectorAll("input")].filter((input) => input.checkVisibility());
    const boxes = [];
    for (let at = inputs.indexOf(field); isBox(inputs[at]); at++) boxes.push(inputs[at]);
    if (boxes.length > 1) return boxes;
  }
  return [];
}

/**
 * The texts around a field and no other field, such as its tags.
 * @param {Element} field
 */
function textsBeside(field) {
  /** @param {Element} other */
  const isOther = (other) => other !== field && other.matches(":is(input, textarea):read-write") && !isTiny(other) && other.checkVisibility({ visibilityProperty: true });
  let frame = field;
  for (const box of lineage(field).slice(1, 5)) {
    if ([...box.querySelectorAll("input, textarea")].some(isOther)) break;
    frame = box;
    if (box.matches("form, body")) break;
  }
  const texts = [], walker = document.createTreeWalker(frame, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && texts.length < 500) {
    const { parentElement, textContent } = walker.currentNode;
    if (textContent?.trim() && parentElement?.checkVisibility() && !field.contains(parentElement)) texts.push(textContent.replace(/[×✕✖]/g, ""));
  }
  return texts;
}

/**
 * Whether the field would show inserted text and yet not know of it. Masks for numbers keep a value of their own, which they take from keys.
 * @param {Element} field
 * @param {string} text
 */
function needsKeys(field, text) {
  if (!(field instanceof HTMLInputElement) || !/^(text|tel)$/.test(field.type) || !text || text.length > 100) return false;
  const kinds = listenersOf(field), isNumeric = /\d/.test(text) && !/\p{L}/u.test(text);
  // As a key, the plus of a phone number may open a list of countries.
  if (text.startsWith("+")) return false;
  return isNumeric ? kinds.includes("key") || kinds.includes("keyup") : kinds.includes("keyup") && !kinds.includes("text");
}

/**
 * Whether it is of a kind that pages clear once they have used its text: a search box, or one for a one-time code.
 * @param {Element} field
 */
function isTransient(field) {
  const isSearch = field.matches("[type=search], [role=searchbox], [role=search] *, search *, [enterkeyhint=search]");
  return isSearch || field.matches("[autocomplete=one-time-code]") || (field.matches("[maxlength='1']") && boxesFrom(field).length > 3);
}

/** @param {Element} field */
function suggests(field) {
  return field.matches("[list], [role=combobox], [role=combobox] *, [aria-autocomplete]:not([aria-autocomplete=none])");
}

/**
 * What tells a field from the others, and finds it again after the page has drawn it anew.
 * @param {Element} field
 */
function keyOf(field) {
  const [id, name] = ["id", "name"].map((attribute) => field.getAttribute(attribute));
  return JSON.stringify([field.localName, name || id || nameOf(field), location.origin]);
}

/** @param {string} key */
function fieldsWithKey(key) {
  return allRoots(document).flatMap((root) => [...root.querySelectorAll(textFields)]).filter((field) => keyOf(field) === key && field.checkVisibility());
}

/**
 * @param {Element} field
 * @param {string} asked where the field holds exactly this, its surroundings need not be read
 */
function describeField(field, asked) {
  const collector = isKeyCollector(field), content = contentOf(field), plain = hasValue(field) && !collector;
  const { fontFamily, whiteSpace } = getComputedStyle(field);
  const showsCode = collector || (/mono/i.test(fontFamily) && whiteSpace !== "normal");
  return {
    content, collector,
    kind: !collector && !takesText(field) ? "" : plain ? "plain" : showsCode ? "code" : "rich",
    whole: editingHost(field) === field,
    type: plain ? field.type : "",
    maxLength: plain ? field.maxLength : 0,
    placeholder: field.getAttribute("placeholder") ?? "",
    suggests: suggests(field),
    painted: collector && surfaceOf(field).querySelector("canvas") !== null && !content.trim(),
    beside: content === asked || collector ? [] : textsBeside(field),
  };
}

/**
 * An editor's whole text, which a key has just selected. An editor that draws only a part of it hands all of it to a copy.
 * @param {Element} field
 */
function selectedDocument(field) {
  const clipboardData = new DataTransfer();
  field.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true, composed: true }));
  return clipboardData.getData("text/plain") || (hasValue(field) ? field.value : contentOf(field));
}

/**
 * Offers text as a paste, which editors take without indenting it or closing its brackets. The clipboard is left alone.
 * @param {Element} field
 * @param {string} text
 * @returns {boolean} whether the editor took it
 */
function offerPaste(field, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return !field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }));
}
