// Redesigns that any page can undergo.

/** @type {Record<string, () => void>} */
const MUTATIONS = {
  // As a switch to CSS modules would: the look stays, and no class or id says anything any more.
  scramble() {
    const scrambled = (/** @type {string} */ name) =>
      `_${[...name].reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 1e9, 7).toString(36)}`;
    /** @param {CSSRuleList} rules */
    const rewrite = (rules) => {
      for (const rule of rules) {
        if (rule instanceof CSSMediaRule) rewrite(rule.cssRules);
        if (rule instanceof CSSStyleRule) {
          rule.selectorText = rule.selectorText.replace(/([.#])([a-z][\w-]*)/gi, (_, sign, name) => sign + scrambled(name));
        }
      }
    };
    for (const sheet of document.styleSheets) {
      if (!sheet.href || sheet.href.startsWith(location.origin)) rewrite(sheet.cssRules);
    }
    for (const name of ["class", "id", "for", "aria-labelledby"]) {
      for (const element of document.querySelectorAll(`[${name}]`)) {
        element.setAttribute(name, (element.getAttribute(name) ?? "").replace(/\S+/g, scrambled));
      }
    }
  },

  // A banner moves everything down, and each control gains two wrappers.
  wrap() {
    for (const control of document.querySelectorAll("button,input,select,textarea")) {
      if (control.matches("[type=checkbox],[type=radio]")) continue;
      const outer = document.createElement("span");
      control.replaceWith(outer);
      outer.appendChild(document.createElement("span")).append(control);
    }
    document.body.insertAdjacentHTML("afterbegin", '<p style="height: 140px">We have a new look. <a href="#tour">Take the tour</a></p>');
  },

  // Links become buttons, and buttons become divs with no role.
  retag() {
    for (const control of document.querySelectorAll("a,button")) {
      const twin = document.createElement(control.localName === "a" ? "button" : "div");
      for (const { name, value } of control.attributes) {
        if (!/^(href|type|role|tabindex)$/.test(name)) twin.setAttribute(name, value);
      }
      twin.style.cssText += `; cursor: pointer; display: ${getComputedStyle(control).display}`;
      twin.append(...control.childNodes);
      control.replaceWith(twin);
    }
  },
};

/**
 * The mutation "reorder": the control's list, or else its group, runs backwards. Returns how to undo it.
 * @param {Element} control
 */
function reverseAround(control) {
  let item = control.closest("tr,li") ?? control;
  while (item.parentElement?.childElementCount === 1) item = item.parentElement;
  const list = /** @type {Element} */ (item.parentElement);
  const before = [...list.childNodes];
  list.append(...[...list.children].reverse());
  return () => list.append(...before);
}
