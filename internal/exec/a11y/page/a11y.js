// Runs axe-core, which Go loads into this world first.

/** @typedef {{ignore: string[] | null, tags: string[] | null}} AxeChoice */

/** @returns {any} */
function axeCore() {
  return /** @type {any} */ (window).axe;
}

function hasAxe() {
  return typeof axeCore()?.runPartial === "function";
}

/** The names that a flow may use. axe-core itself takes an unknown tag for no rules, and passes. */
function axeNames() {
  /** @type {{ruleId: string, tags: string[]}[]} */
  const rules = axeCore().getRules();
  return { rules: rules.map((rule) => rule.ruleId), tags: [...new Set(rules.flatMap((rule) => rule.tags))] };
}

/** @param {AxeChoice} choice */
function axeOptions({ ignore, tags }) {
  return {
    rules: Object.fromEntries((ignore ?? []).map((id) => [id, { enabled: false }])),
    runOnly: tags?.length ? { type: "tag", values: tags } : undefined,
    resultTypes: ["violations"],
  };
}

/**
 * Checks this document without its frames, and lists those.
 * @param {{id: number, excluded: number[] | null, frameContext: object | null}} scope id is 0 for the whole document
 * @param {AxeChoice} choice
 */
async function checkDocument({ id, excluded, frameContext }, choice) {
  const axe = axeCore(), options = axeOptions(choice), root = id ? rpa.held(id) : document;
  if (!root) return null;
  const exclude = (excluded ?? []).flatMap((other) => rpa.held(other) ?? []);
  const context = frameContext ?? (exclude.length ? { include: [root], exclude } : root);
  const frames = axe.utils.getFrameContexts(context, options).map((/** @type {any} */ frame) => (
    { id: rpa.hold(axe.utils.shadowSelect(frame.frameSelector)), context: frame.frameContext }
  ));
  return { frames, partial: await axe.runPartial(context, options) };
}

/**
 * @param {object[]} partials of each document, before those of its frames
 * @param {AxeChoice} choice
 */
async function violationsOf(partials, choice) {
  const { violations } = await axeCore().finishRun(partials, axeOptions(choice));
  return violations.map((/** @type {any} */ { id, impact, help, helpUrl, nodes }) => (
    { id, impact, help, url: helpUrl.split("?")[0], elements: nodes.map((/** @type {any} */ node) => node.target.flat().join(" >> ")) }
  ));
}
