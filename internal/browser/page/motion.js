// Knows what the page's scripts have scheduled or just changed, and so whether they could be moving anything.

const nativeSetTimeout = window.setTimeout.bind(window);
const nativeRequestFrame = window.requestAnimationFrame.bind(window);
/** @type {{postTask(task: () => void, options: {priority: string}): Promise<void>}} */
const nativeScheduler = /** @type {any} */ (window).scheduler;
const now = performance.now.bind(performance);

// A timer with a longer delay is not an animation's.
const animationDelayMs = 100;

/** @type {Map<number, number>} the delays of short timers that have yet to fire, by id */
const shortTimers = new Map();
/** @type {Set<number>} */
const frameRequests = new Set();
let stirredAt = -Infinity;
let stirredByMessageAt = -Infinity;
let scrolledByUsAt = -Infinity;
/** The only sign of a closed shadow root. */
let attachedShadow = false;

/**
 * Replaces a function of the page's by one that looks the same to it.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => any} apply
 */
function intercept(owner, name, apply) {
  owner[name] = new Proxy(owner[name], { apply });
}

/**
 * Calls a scheduler so that `fired` hears of each call of the callback.
 * @param {Function} schedule
 * @param {any} self
 * @param {any[]} args
 * @param {(id: number) => void} fired
 * @returns {number}
 */
function scheduleWatched(schedule, self, [callback, ...rest], fired) {
  /** @this {any} @param {any[]} args */
  function watched(...args) {
    fired(id);
    return callback.apply(this, args);
  }
  const id = schedule.call(self, watched, ...rest);
  return id;
}

function watchForMotion() {
  for (const name of ["setTimeout", "setInterval"]) {
    intercept(window, name, (schedule, self, args) => {
      const delay = Number(args[1]) || 0;
      if (typeof args[0] !== "function" || delay > animationDelayMs) return schedule.apply(self, args);
      const id = scheduleWatched(schedule, self, args, (fired) => name === "setTimeout" && shortTimers.delete(fired));
      shortTimers.set(id, delay);
      return id;
    });
  }
  intercept(window, "requestAnimationFrame", (schedule, self, args) => {
    if (typeof args[0] !== "function") return schedule.apply(self, args);
    const id = scheduleWatched(schedule, self, args, (fired) => frameRequests.delete(fired));
    frameRequests.add(id);
    return id;
  });
  for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame"]) {
    const pending = name === "cancelAnimationFrame" ? frameRequests : shortTimers;
    intercept(window, name, (cancel, self, args) => (pending.delete(args[0]), cancel.apply(self, args)));
  }
  intercept(Element.prototype, "attachShadow", (attach, self, args) => ((attachedShadow = true), attach.apply(self, args)));
  // Workers and messages can drive an animation with no timer in sight.
  new MutationObserver(() => {
    stirredAt = now();
    if (window.event instanceof MessageEvent) stirredByMessageAt = stirredAt;
  }).observe(document, { subtree: true, attributeFilter: ["style", "transform"] });
  addEventListener("scroll", () => now() - scrolledByUsAt > animationDelayMs && (stirredAt = now()), { capture: true, passive: true });
}

/** The time by which each short timer has fired, and a worker that drives an animation has sent its next message. */
function nextMoveDue() {
  return Math.max(now() + Math.max(0, ...new Set(shortTimers.values())), stirredByMessageAt + animationDelayMs);
}

/**
 * Resolves once the page has worked off its queue of tasks, or at the deadline. Frames jump that queue.
 * @param {number} deadline
 * @returns {Promise<void>}
 */
function caughtUp(deadline) {
  return new Promise((resolve) => {
    nativeScheduler.postTask(resolve, { priority: "background" });
    nativeSetTimeout(resolve, deadline - now());
  });
}

/** Whether the document is loaded and has nothing scheduled for the next moments. */
function isIdle() {
  return document.readyState === "complete" && !shortTimers.size && !frameRequests.size && now() - stirredAt >= animationDelayMs;
}

/**
 * Resolves to true once the DOM has been quiet for a while, or to false at the limit.
 * @param {{quietMs: number, limitMs: number}} wait
 * @returns {Promise<boolean> | boolean}
 */
function quiet({ quietMs, limitMs }) {
  if (!scriptsRun()) return true;
  const started = now();
  let changedAt = started;
  const observer = new MutationObserver(() => (changedAt = now()));
  for (const root of allRoots(document)) observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  return new Promise((resolve) => {
    const look = () => {
      const left = Math.min(changedAt + quietMs, started + limitMs) - now();
      if (left > 0) return void nativeSetTimeout(look, Math.ceil(left));
      observer.disconnect();
      resolve(now() >= changedAt + quietMs);
    };
    look();
  });
}

/**
 * @param {Document | ShadowRoot} root
 * @returns {(Document | ShadowRoot)[]} the root and the open shadow roots below it
 */
function allRoots(root) {
  // This runs before each action, so it builds no list of the page's elements.
  const roots = [root], walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const { shadowRoot } = /** @type {Element} */ (walker.currentNode);
    if (shadowRoot) roots.push(...allRoots(shadowRoot));
  }
  return roots;
}

/** In a sandboxed frame no listener or timer is ever called. */
function scriptsRun() {
  return !matchMedia("(scripting: none)").matches;
}
