// Starts the watchers before any script of the page's, and publishes what Go calls.

installGuard();
watchForListeners();
watchForMotion();

const { parse, stringify } = JSON;

/**
 * Some old libraries give arrays a toJSON that returns text.
 * @this {any}
 * @param {string} key
 * @param {unknown} value
 */
function keepArrays(key, value) {
  return Array.isArray(this[key]) ? this[key] : value;
}

/**
 * Resolves once the document is parsed, and has loaded or had its time to.
 * @param {number} limitMs
 */
async function loaded(limitMs) {
  if (!scriptsRun()) return;
  /** @param {EventTarget} source @param {string} type */
  const event = (source, type) => new Promise((resolve) => source.addEventListener(type, resolve, { once: true }));
  if (document.readyState === "loading") await event(document, "readystatechange");
  if (document.readyState === "complete") return;
  await Promise.race([event(window, "load"), new Promise((resolve) => nativeSetTimeout(resolve, limitMs))]);
}

Object.defineProperty(window, Symbol.for("rpa"), {
  value: {
    hold, held, listens, isVisible, textOf, nameOf, roleOf, controlOf, summarize, focusedElement, allRoots, pressedControl,
    maskedBoxes, conceal, unconceal,
    match, findFrom, prepare, assign, finish, disarm, aimThrough, frameBox, view, hitTest, scrollIn, quiet, shownText, shownBoxes,
    landmarks, loaded, isIdle, parse, reveal, checkedState, isEnabled,
    markMasked, showsFrame, outline, controlsNamed, standInRow, legibleText, remember, recall, highlight, takesText,
    stringify: (/** @type {unknown} */ value) => stringify(value ?? null, "toJSON" in Array.prototype ? keepArrays : undefined),
    box: (/** @type {Element} */ element) => plainBox(drawn(element).getBoundingClientRect()),
    focused: () => {
      const element = focusedElement();
      return element && { element: summarize(element), isFrame: element.matches("iframe, frame") };
    },
  },
});
