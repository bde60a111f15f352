// What failures and their pictures say about a page. None of it is ever acted on.

/**
 * What an author might have meant by a target that matched nothing.
 * @param {string} kind of the action, or empty where any element would do
 */
function landmarks(kind) {
  const worthNaming = "a[href], button, input, select, textarea, summary, [contenteditable], [role], h1, h2, h3, [id]:not(:has(*))";
  /** @param {Element} element */
  const suits = (element) => {
    if (kind === "fill" || kind === "type") return takesText(element);
    if (kind === "select") return element.matches("select, [role=combobox], [role=listbox]");
    if (kind === "check" || kind === "uncheck") return checkedState(element) !== null;
    return kind === "click" ? pressedControl(element) !== null : true;
  };
  const all = allRoots(document).flatMap((root) => [...root.querySelectorAll(worthNaming)]);
  return all.slice(0, 3000).filter((element) => isVisible(element) && suits(element)).slice(0, 500).map(summarize);
}

/** The radio buttons and checkboxes that the page hides, and draws a label in place of. */
function styledToggles() {
  const inputs = allRoots(document).flatMap((root) => [...root.querySelectorAll("input[type=radio], input[type=checkbox]")]);
  return inputs.slice(0, 500).flatMap((input) => {
    const label = isVisible(input) ? undefined : labelsOf(input).find(isVisible);
    if (!label) return [];
    /** @param {string} name */
    const attribute = (name) => (input.hasAttribute(name) ? `[${name}=${JSON.stringify(input.getAttribute(name))}]` : "");
    const selector = label.contains(input) ? `label:has(input${attribute("id") || attribute("name") + attribute("value")})` : `label[for=${JSON.stringify(input.id)}]`;
    return [{ input: summarize(input), words: textOf(label), selector }];
  });
}

/** @param {Element} element @param {number} id */
function worksControl(element, id) {
  return controlOf(element) === held(id);
}

/**
 * A place at which nothing covers or clips an element, in shares of its width and height.
 * @param {Element} element
 * @returns {Point | null}
 */
function uncoveredShare(element) {
  const box = drawn(element).getBoundingClientRect();
  // A disabled control often lets the pointer through to what is around it.
  const untouchable = getComputedStyle(element).pointerEvents === "none";
  for (const [x, y] of box.width * box.height > 0 ? samplePoints : []) {
    const top = topmostAt(box.x + box.width * x, box.y + box.height * y);
    if (top && (hits(element, top) || decorates(element, top) && isTransparent(element) || untouchable && encloses(top, element))) return { x, y };
  }
  return null;
}

/**
 * Scrolls an element out from under bars and into its panels, if that can be done.
 * @param {Element} element
 */
function uncover(element) {
  for (const block of /** @type {const} */ (["center", "end", "start"])) {
    reveal(element, block);
    if (uncoveredShare(element)) return;
  }
}
