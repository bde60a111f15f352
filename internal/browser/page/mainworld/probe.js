/**
 * Watches what an isolated world cannot see: pending timers and frame requests, closed shadow roots, and listeners.
 * It adds no global, and answers only events whose name the page does not know. It keeps its own copy of every
 * built-in that it uses, since the page may replace them later.
 * @param {string} channel the name of those events
 */
function probe(channel) {
  "use strict";
  const { apply } = Reflect, { Proxy, CustomEvent, performance } = window;
  const { addEventListener, dispatchEvent } = EventTarget.prototype, { add, has } = WeakSet.prototype;
  const relatedTarget = /** @type {Function} */ (Object.getOwnPropertyDescriptor(MouseEvent.prototype, "relatedTarget")?.get);
  // A timer with a longer delay is not an animation's.
  const animationDelayMs = 100;
  /** @type {any} the delays of short timers, by id */
  const timers = { __proto__: null };
  /** @type {any} */
  const frames = { __proto__: null };
  /** @type {any} */
  const kindOfEvent = {
    __proto__: null, click: "press", dblclick: "press", mousedown: "press", mouseup: "press", pointerdown: "press", pointerup: "press",
    keydown: "key", keypress: "key", keyup: "keyup", input: "text", change: "text", blur: "text",
  };
  /** @type {any} what listens to each kind of event */
  const listeners = { __proto__: null, press: new WeakSet(), key: new WeakSet(), keyup: new WeakSet(), text: new WeakSet() };
  let shadow = false;

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(original: Function, self: any, args: any[]) => any} call
   */
  function intercept(owner, name, call) {
    owner[name] = new Proxy(owner[name], /** @type {any} */ ({ __proto__: null, apply: call }));
  }

  /**
   * Keeps a scheduled callback in pending until it has run for the last time.
   * @param {string} name
   * @param {any} pending
   */
  function watchScheduler(name, pending) {
    intercept(window, name, (schedule, self, args) => {
      const callback = args[0], delay = (pending === timers && +args[1]) || 0;
      if (typeof callback !== "function" || delay > animationDelayMs) return apply(schedule, self, args);
      /** @this {any} */
      args[0] = function () {
        if (name !== "setInterval") delete pending[id];
        return apply(callback, this, arguments);
      };
      const id = apply(schedule, self, args);
      pending[id] = delay;
      return id;
    });
  }

  /**
   * @param {string} name
   * @param {any} pending
   */
  function watchCancel(name, pending) {
    intercept(window, name, (cancel, self, args) => {
      if (typeof args[0] === "number") delete pending[args[0]];
      return apply(cancel, self, args);
    });
  }

  /** @param {any} element */
  function kindsHeardBy(element) {
    let kinds = element.onclick ? "press " : "";
    for (const type in kindOfEvent) {
      const kind = kindOfEvent[type];
      if (apply(has, listeners[kind], [element]) || (kind !== "press" && element[`on${type}`])) kinds += `${kind} `;
    }
    return kinds;
  }

  /** @param {Event} question about the element that it carries, or else about the document */
  function answer(question) {
    const element = apply(relatedTarget, question, []);
    let longestTimer = -1, frame = false;
    for (const id in timers) if (timers[id] > longestTimer) longestTimer = timers[id];
    for (const _ in frames) frame = true;
    const detail = element ? kindsHeardBy(element) : `[${longestTimer},${frame},${shadow}]`;
    apply(dispatchEvent, performance, [new CustomEvent(`${channel}:answer`, /** @type {any} */ ({ __proto__: null, detail }))]);
  }

  // Both worlds share this event target, and document.open does not drop its listeners.
  apply(addEventListener, performance, [`${channel}:question`, answer]);
  watchScheduler("setTimeout", timers);
  watchScheduler("setInterval", timers);
  watchScheduler("requestAnimationFrame", frames);
  watchCancel("clearTimeout", timers);
  watchCancel("clearInterval", timers);
  watchCancel("cancelAnimationFrame", frames);
  intercept(Element.prototype, "attachShadow", (attach, self, args) => ((shadow = true), apply(attach, self, args)));
  intercept(EventTarget.prototype, "addEventListener", (listen, self, args) => {
    const result = apply(listen, self, args);
    if (self && typeof args[0] === "string" && kindOfEvent[args[0]]) apply(add, listeners[kindOfEvent[args[0]]], [self]);
    return result;
  });
}
