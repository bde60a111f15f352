/**
 * Runs a flow's `script` among the page's own scripts. What it throws is part of the answer, so that no text
 * from a page is ever read as the driver's.
 * @param {string} source an expression or a function
 * @param {string} args as JSON
 * @returns {Promise<string>} "=" and the result as JSON, or "!" and the error
 */
async function runScript(source, args) {
  /**
   * Some old libraries give arrays a toJSON that returns text.
   * @this {any}
   * @param {string} key
   * @param {unknown} value
   */
  function keepArrays(key, value) {
    return Array.isArray(this[key]) ? this[key] : value;
  }
  try {
    // Indirect eval makes the source a program of its own. The driver is exempt from the page's rules on eval.
    let value = (0, eval)(/^(\s|\/\/.*\n|\/\*([^*]|\*(?!\/))*\*\/)*(async\s+)?function\b/.test(source) ? "(" + source.replace(/;\s*$/, "") + "\n)" : source);
    if (typeof value === "function") value = value(JSON.parse(args));
    return "=" + (JSON.stringify(await value, keepArrays) ?? "null");
  } catch (cause) {
    try {
      return "!" + cause;
    } catch {
      return "!the script threw a value that has no text";
    }
  }
}
