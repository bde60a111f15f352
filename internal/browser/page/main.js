// The entry point: starts the watchers before any script of the page's, and serves calls from Go.

/** @typedef {Record<string, Function>} Exports */

/** @type {Record<string, () => Exports>} */
let moduleLoaders = {};
/** @type {Record<string, Exports>} */
const loadedModules = {};

/**
 * @param {Record<string, () => Exports>} modules
 * @param {() => any} selectorEngines gives the exports of Playwright's injected script
 * @param {string} eventPrefix for bridge.js
 */
function start(modules, selectorEngines, eventPrefix) {
  channel = eventPrefix;
  moduleLoaders = modules;
  loadEngines = () => new (selectorEngines().InjectedScript())(window, { browserName: "chromium", sdkLanguage: "javascript", customEngines: [] });
  installGuard();
  listenForLastEvents();
  listenToProbe();
  watchForMotion();
  Object.defineProperty(window, Symbol.for("rpa"), { value: Object.freeze({ serve, held, hold, functionNamed }) });
}

/** @param {string} name as page.Function spells it: the module, a dot, and the function */
function functionNamed(name) {
  const [module, member] = name.split(".");
  return (loadedModules[module] ??= moduleLoaders[module]())[member];
}

/**
 * Runs one call from Go. Errors are part of the answer, so that no text from a page is ever read as the driver's.
 * @param {{name: string, element: number, args: unknown[]}} call element is the id of the first argument, or 0
 */
async function serve({ name, element, args }) {
  try {
    const first = element ? [held(element)] : [];
    return JSON.stringify(first[0] === null ? { gone: true } : { value: await functionNamed(name)(...first, ...args) });
  } catch (cause) {
    return JSON.stringify({ error: String(cause) });
  }
}
