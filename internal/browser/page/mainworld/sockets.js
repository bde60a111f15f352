/**
 * Keeps the page from opening WebSockets to other origins. One that is allowed is the browser's own.
 * The check keeps its own copy of every built-in that it uses, since the page may replace them later.
 * @param {string} allowed a regular expression for the origins, with http for ws
 * @param {string} notice starts the console's message, which the origin follows
 */
function guardSockets(allowed, notice) {
  "use strict";
  const { apply, construct } = Reflect, { URL, setTimeout } = window, { error } = console;
  const { exec } = RegExp.prototype, origins = new RegExp(allowed);
  /** @param {object} owner @param {string} name */
  const getter = (owner, name) => /** @type {Function} */ (Object.getOwnPropertyDescriptor(owner, name)?.get);
  const baseURI = getter(Node.prototype, "baseURI");
  const [href, protocol, host] = ["href", "protocol", "host"].map((name) => getter(URL.prototype, name));
  /** @type {any} */
  const schemes = { __proto__: null, "ws:": "http://", "http:": "http://", "wss:": "https://", "https:": "https://" };

  /**
   * Stands for a socket whose server cannot be reached. An exception would stop the rest of the page's script.
   * @param {string} url
   */
  function failingSocket(url) {
    /** @type {any} */
    const socket = Object.assign(new EventTarget(), { url, readyState: 0, protocol: "", CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3, send() {}, close() {} });
    for (const type of ["error", "close"]) socket.addEventListener(type, (/** @type {Event} */ event) => socket[`on${type}`]?.(event));
    setTimeout(() => {
      socket.readyState = socket.CLOSED;
      socket.dispatchEvent(new Event("error"));
      socket.dispatchEvent(new CloseEvent("close", { code: 1006 }));
    }, 100);
    return socket;
  }

  /** @param {string} url */
  function failingStream(url) {
    const failed = Promise.reject(new DOMException(notice + url, "NetworkError"));
    return { url, opened: failed, closed: failed, close() {} };
  }

  /**
   * @param {string} name
   * @param {(url: string) => object} failing
   */
  function guard(name, failing) {
    /** @type {any} */
    const scope = window, original = scope[name];
    /** @param {Function} _ @param {any[]} args @param {Function} subclass */
    const open = (_, args, subclass) => {
      if (!args.length) return construct(original, args, subclass);
      let url;
      try {
        url = new URL(args[0], apply(baseURI, document, []));
      } catch {
        throw new DOMException(`Failed to construct '${name}': The URL is invalid.`, "SyntaxError");
      }
      // The browser gets the address that was checked, and itself refuses any other scheme.
      args[0] = apply(href, url, []);
      const scheme = schemes[apply(protocol, url, [])], origin = scheme + apply(host, url, []);
      if (!scheme || apply(exec, origins, [origin])) return construct(original, args, subclass);
      error(notice + origin);
      return failing(args[0]);
    };
    if (original) scope[name] = original.prototype.constructor = new Proxy(original, /** @type {any} */ ({ __proto__: null, construct: open }));
  }

  guard("WebSocket", failingSocket);
  guard("WebSocketStream", failingStream);
}
