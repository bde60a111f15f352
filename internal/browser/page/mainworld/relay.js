/**
 * Serves the recorder, which runs in the isolated world: passes its reports to Playwright's binding, which exists
 * only here, and tells it what only the page learns: how a person answered a dialog, and which file chooser opened.
 * @param {string} channel starts the names of the events between the two worlds
 * @param {string} binding
 */
function relay(channel, binding) {
  "use strict";
  const { apply } = Reflect, { CustomEvent, MouseEvent, JSON, performance } = window, { dispatchEvent } = EventTarget.prototype;
  const { stringify } = JSON;
  const page = /** @type {any} */ (window), report = page[binding];
  delete page[binding];
  /** @param {string} type @param {string} detail */
  const tell = (type, detail) => apply(dispatchEvent, performance, [new CustomEvent(`${channel}:${type}`, { detail, cancelable: true })]);
  // A frame's first document hands its window on to the next, where this runs again.
  if (!tell("relay", "")) return;
  performance.addEventListener(`${channel}:relay`, (event) => event.preventDefault());

  /**
   * The binding writes its message with the page's JSON. The driver drops one that an old library, such as Prototype, has altered.
   * @param {string} text
   */
  function send(text) {
    const pagesOwn = page.JSON;
    /** @param {any} message */
    const plainly = (message) => stringify({ __proto__: null, ...message, serializedArgs: Object.setPrototypeOf([text], null) });
    page.JSON = { stringify: plainly };
    try {
      return report(text);
    } finally {
      page.JSON = pagesOwn;
    }
  }

  performance.addEventListener(`${channel}:report`, async (event) => {
    const text = /** @type {CustomEvent} */ (event).detail;
    try {
      await send(text);
    } catch {
      // Go has stopped listening.
    }
    tell("handled", text);
  });

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(self: any, result: unknown) => void} after
   */
  function observe(owner, name, after) {
    if (!owner[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply(original, self, args) {
        const result = apply(original, self, args);
        after(self, result);
        return result;
      },
    });
  }

  for (const name of ["alert", "confirm", "prompt"]) {
    observe(page, name, (_, answer) => tell("dialog", typeof answer === "string" ? `=${answer}` : answer === false || answer === null ? "dismissed" : "accepted"));
  }
  // The events of an input that is not in the document never reach the window.
  /** @param {any} input */
  const tellChooser = (input) => input.type === "file" && apply(dispatchEvent, performance, [new MouseEvent(`${channel}:chooser`, { relatedTarget: input })]);
  observe(HTMLElement.prototype, "click", tellChooser);
  observe(HTMLInputElement.prototype, "showPicker", tellChooser);
  for (const name of ["showOpenFilePicker", "showSaveFilePicker", "showDirectoryPicker"]) observe(page, name, () => tell("picker", ""));
}
