// Facts about the whole document.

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

function documentTitle() {
  return document.title;
}

function documentStatus() {
  return /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0])?.responseStatus ?? 0;
}

function historyLength() {
  return history.length;
}

function describeFocus() {
  const element = focusedElement();
  return element && { element: summarize(element), isFrame: element.matches("iframe, frame") };
}

async function twoFrames() {
  if (scriptsRun()) await nextFrame().then(nextFrame);
}
