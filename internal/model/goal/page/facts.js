/**
 * What a saved step needs to know about its element.
 * @param {Element} element
 */
function elementFacts(element) {
  const kinds = ["tr", "[role=row]", "li", "[role=listitem]", "article"];
  const row = element.closest(kinds.join());
  return {
    password: element.matches("input[type=password]"),
    empty: !(/** @type {HTMLInputElement} */ (element).value ?? element.textContent),
    radio: element.matches("input[type=radio], [role=radio]"),
    checked: rpa.checkedState(element),
    rowKind: kinds.find((kind) => row?.matches(kind)),
    rowText: row && rpa.textOf(row),
  };
}
