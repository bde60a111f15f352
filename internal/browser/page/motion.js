// Knows what the page's scripts have scheduled or just changed, and so whether they could be moving anything.

const nativeSetTimeout = window.setTimeout.bind(window);
const nativeRequestFrame = window.requestAnimationFrame.bind(window);
/** @type {{postTask(task: () => void, options: {priority: string}): Promise<void>}} */
const nativeScheduler = /** @type {any} */ (window).scheduler;
const now = performance.now.bind(performance);

// A timer with a longer delay is not an animation's.
const animationDelayMs = 100;

/** When a script last changed a style or scrolled. */
let restyledAt = -Infinity;
let restyledByMessageAt = -Infinity;
let scrolledByUsAt = -Infinity;

function watchForMotion() {
  // Workers and messages can drive an animation with no timer in sight.
  new MutationObserver(() => {
    restyledAt = now();
    if (window.event instanceof MessageEvent) restyledByMessageAt = restyledAt;
  }).observe(document, { subtree: true, attributeFilter: ["style", "transform"] });
  addEventListener("scroll", () => now() - scrolledByUsAt > animationDelayMs && (restyledAt = now()), { capture: true, passive: true });
}

/** The time by which each short timer has fired, and a worker that drives an animation has sent its next message. */
function nextMoveDue() {
  return Math.max(now() + Math.max(0, scheduled().timerMs), restyledByMessageAt + animationDelayMs);
}

/**
 * Resolves once the page's task queue is empty, or at the deadline. Animation frames run ahead of that queue.
 * @param {number} deadline
 * @returns {Promise<void>}
 */
function tasksDone(deadline) {
  return new Promise((resolve) => {
    nativeScheduler.postTask(resolve, { priority: "background" });
    nativeSetTimeout(resolve, deadline - now());
  });
}

/** Whether the document is loaded and has nothing scheduled for the next moments. */
function isIdle() {
  const { timerMs, frame } = scheduled();
  return document.readyState === "complete" && timerMs < 0 && !frame && now() - restyledAt >= animationDelayMs;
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
