/**
 * What a saved step needs to know about its element.
 * @param {Element} element
 */
function elementFacts(element) {
  const kinds = ["tr", "[role=row]", "li", "[role=listitem]", "article"];
  const row = element.closest(kinds.join());
  const holdsValue = rpa.takesText(element) || element instanceof HTMLSelectElement;
  const text = holdsValue ? "" : rpa.asRead(rpa.textOf(element));
  return {
    password: element.matches("input[type=password]"),
    replaced: typingReplacesAll(element),
    radio: element.matches("input[type=radio], [role=radio]"),
    checked: rpa.checkedState(element),
    rowKind: kinds.find((kind) => row?.matches(kind)),
    rowText: row && rpa.textOf(row),
    text,
    names: [rpa.nameOf(element), rpa.outlineName(element, ""), text, holdsValue ? "" : rpa.seenText(element)],
    attributes: Object.fromEntries(["placeholder", "alt", "title"].map((name) => [name, element.getAttribute(name) ?? ""])),
    options: element instanceof HTMLSelectElement ? [...element.options].map((option) => option.label) : [],
    selectors: selectorsFor(element),
  };
}

/** @param {Element} field */
function typingReplacesAll(field) {
  const hasValue = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (hasValue && field.selectionStart !== null) return field.selectionStart === 0 && field.selectionEnd === field.value.length;
  const content = rpa.squash(hasValue ? field.value : rpa.textOf(field));
  return content === "" || rpa.squash(String(getSelection())) === content;
}

/**
 * Selectors for what has no words of its own: a field by the label beside it, and an editor by its class.
 * @param {Element} element
 */
function selectorsFor(element) {
  const selectors = [], tag = element.localName;
  for (const label of rpa.looseLabelOf(element)) {
    const words = `label:text-is(${JSON.stringify(rpa.squash(label.textContent ?? ""))})`;
    selectors.push(`${words} + ${tag}`, `${words} + * ${tag}`, `:has(> ${words}) + * ${tag}`, `${tag}:has(+ ${words})`);
  }
  if (element instanceof HTMLElement && element.isContentEditable) {
    const lasting = [...element.classList].filter((name) => /^[a-z][a-z_-]*$/i.test(name) && /edit|content|body|mirror/i.test(name));
    selectors.push(...lasting.map((name) => `.${name}`), "[contenteditable=true]");
  }
  return selectors;
}
