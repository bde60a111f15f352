// Brings what is shown up to date in place, so that focus, typed text, chosen files and opened details survive a redraw.

const handlerNames = /** @type {const} */ (["onclick", "oninput", "onchange", "onsubmit"]);

/**
 * Says what an element stands for. An element is never reused for another key, so a focused button keeps its meaning.
 * @template {HTMLElement} E
 * @param {string} key @param {E} element
 */
function keyed(key, element) {
  element.dataset.key = key;
  return element;
}

/** @param {Node} node */
function identityOf(node) {
  return node instanceof HTMLElement ? `${node.tagName} ${node.dataset.key ?? (node.id || node.className)}` : "text";
}

/** Makes the children of shown match those of wanted, which is used up. @param {Node} shown @param {Node} wanted */
function patchChildren(shown, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of shown.childNodes) spare.set(identityOf(child), [...(spare.get(identityOf(child)) ?? []), child]);
  const children = [...wanted.childNodes].map((child) => {
    const old = spare.get(identityOf(child))?.shift();
    if (old) patchNode(old, child);
    return old ?? child;
  });
  for (const child of [...spare.values()].flat()) child.remove();
  let next = shown.firstChild;
  for (const child of children) {
    if (child === next) next = child.nextSibling;
    else shown.insertBefore(child, next);
  }
}

/** @param {Node} shown @param {Node} wanted */
function patchNode(shown, wanted) {
  if (!(shown instanceof HTMLElement && wanted instanceof HTMLElement)) {
    if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
    return;
  }
  // The page's policy lets a script set a style, but not the style attribute.
  if (shown.style.cssText !== wanted.style.cssText) shown.style.cssText = wanted.style.cssText;
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || name === "style" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  for (const name of handlerNames) Object.assign(shown, { [name]: wanted[name] });
  patchChildren(shown, wanted);
}

/** @param {HTMLElement} container @param {...(ReportContent | ReportContent[])} content */
function patch(container, ...content) {
  const focused = document.activeElement;
  patchChildren(container, make("div", "", ...content));
  if (focused instanceof HTMLElement && focused !== document.activeElement) (focused.isConnected ? focused : container).focus({ preventScroll: true });
}
