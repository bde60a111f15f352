// Finds flows by their words.

/** @type {Map<ReportFlow, string>} */
const searchedTexts = new Map();

/** @param {string} text */
function folded(text) {
  return text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

/**
 * All that the report says about a flow, except the steps that went well.
 * @param {ReportFlow} flow
 */
function searchedText(flow) {
  let text = searchedTexts.get(flow);
  if (text === undefined) {
    const failures = [flow.error, ...flow.steps.map((step) => step.error), ...(flow.earlier_failures ?? [])].flatMap((failure) => failure ?? []);
    text = folded([
      flowTitle(flow), flow.file, flow.skip_reason, flow.warnings, Object.values(flow.outputs),
      failures.flatMap((failure) => [failure.message, failure.snippet, failure.hint, ...(failure.details ?? []).map((detail) => `${detail.label} ${detail.text}`)]),
      flow.steps.flatMap((step) => step.refusals ?? []).map((refusal) => `${refusal.element ?? ""} ${refusal.reason}`),
    ].flat().join(" "));
    searchedTexts.set(flow, text);
  }
  return text;
}

/**
 * The flows that hold every word: first those whose key it is, then those with the words side by side.
 * @param {ReportFlow[]} flows @param {string} typed
 */
function searchFlows(flows, typed) {
  const sought = folded(typed), words = sought.split(" ");
  if (!sought) return flows;
  /** @param {ReportFlow} flow */
  const rank = (flow) => [flow.key === typed.trim(), folded(flow.key ?? "") === sought, searchedText(flow).includes(sought), true].indexOf(true);
  return flows
    .filter((flow) => words.every((word) => searchedText(flow).includes(word)))
    .map((flow) => ({ flow, rank: rank(flow) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ flow }) => flow);
}
