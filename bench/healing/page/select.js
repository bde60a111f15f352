/**
 * The visible matches of a CSS selector that may also use :has-text("…") and :text-is("…"), as the cases do.
 * @param {string} selector
 */
function select(selector) {
  /** @type {[Element, string][]} */
  const marks = [];
  const css = selector.replace(/:(has-text|text-is)\("([^"]*)"\)/g, (_, test, wanted, at) => {
    for (const element of document.body.querySelectorAll("*")) {
      const text = (element.textContent ?? "").replace(/\s+/g, " ").trim();
      if (test === "text-is" ? text === wanted : text.toLowerCase().includes(wanted.toLowerCase())) marks.push([element, `text-${at}`]);
    }
    return `[text-${at}]`;
  });
  for (const [element, mark] of marks) element.setAttribute(mark, "");
  const matches = [...document.querySelectorAll(css)];
  for (const [element, mark] of marks) element.removeAttribute(mark);
  return matches.filter((element) => element.checkVisibility({ visibilityProperty: true }) && element.getClientRects().length);
}
