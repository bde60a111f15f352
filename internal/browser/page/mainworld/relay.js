/**
 * Serves the recorder, which runs in the isolated world: passes its reports to Playwright's binding, which exists
 * only here, and tells it how a person answered a dialog, which only the page learns.
 * @param {string} channel starts the names of the events between the two worlds
 * @param {string} binding
 */
function relay(channel, binding) {
  "use strict";
  const { apply } = Reflect, { CustomEvent, performance } = window, { dispatchEvent } = EventTarget.prototype;
  const page = /** @type {any} */ (window), report = page[binding];
  delete page[binding];
  /** @param {string} type @param {string} detail */
  const tell = (type, detail) => apply(dispatchEvent, performance, [new CustomEvent(`${channel}:${type}`, { detail })]);
  performance.addEventListener(`${channel}:report`, async (event) => {
    const text = /** @type {CustomEvent} */ (event).detail;
    try {
      await report(text);
    } catch {
      // Go has stopped listening.
    }
    tell("handled", text);
  });
  for (const name of ["alert", "confirm", "prompt"]) {
    page[name] = new Proxy(page[name], {
      apply(open, self, args) {
        const answer = apply(open, self, args);
        tell("dialog", typeof answer === "string" ? `=${answer}` : answer === false || answer === null ? "dismissed" : "accepted");
        return answer;
      },
    });
  }
}
