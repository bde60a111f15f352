// One flow in the list: its line, and what it opens to.

/**
 * What a flow may be beside its status: each is a badge and a filter.
 * @type {{word: string, kind: string, holds: (flow: ReportFlow) => boolean}[]}
 */
const flowTraits = [
  { word: "Healed", kind: "healed", holds: (flow) => flow.healed },
  { word: "Refused", kind: "refused", holds: (flow) => flow.steps.some((step) => step.refusals) },
  { word: "Flaky", kind: "refused", holds: (flow) => flow.flaky },
  { word: "Used the model", kind: "model", holds: (flow) => flow.model_calls > 0 },
  { word: "Model-judged", kind: "model", holds: (flow) => flow.steps.some((step) => step.model_judged) },
  { word: "Warnings", kind: "refused", holds: (flow) => !!flow.warnings },
];

/** @param {ReportFlow} flow */
function flowTitle(flow) {
  return (flow.name || flow.file) + (flow.row ? `, row ${flow.row}` : "") + (flow.key ? ` (${flow.key})` : "") + (flow.repeat ? `, repeat ${flow.repeat}` : "");
}

/** @param {string} path */
function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {ReportFlow} flow @param {ReportFailure} failure */
function screenshotLink(flow, { screenshot: path }) {
  return path && (flow.worker?.out ? `${flow.worker.out}/${path}` : fileLink(path, path));
}

/**
 * The flow's own failure in full, and a line for each other one that leads to its step.
 * @param {ReportFlow} flow @param {Replay} replay
 */
function failureNotes(flow, replay) {
  if (!flow.error) return [];
  const others = (flow.other_failed_steps ?? []).map((index) => {
    const failure = /** @type {ReportFailure} */ (flow.steps[index].error);
    const button = make("button", "other-failure", make("span", "", placeText(failure)), " ", failure.message);
    return Object.assign(button, { onclick: () => replay.reveal(index) });
  });
  return [
    failureBox(flow.error, screenshotLink(flow, flow.error)),
    others.length > 0 && noteBox("failed", countText(others.length, "more failure"), make("div", "other-failures", others)),
  ];
}

/** @param {ReportFlow} flow @param {Replay} replay */
function flowNotes(flow, replay) {
  return [
    flow.status === "in_doubt" && noteBox("refused", "In doubt.", "A once step was reached and the flow did not pass. Check on the site whether it took effect."),
    ...failureNotes(flow, replay),
    flow.skip_reason && noteBox("", "Skipped:", flow.skip_reason),
    ...(flow.warnings ?? []).map((warning) => noteBox("refused", "Warning:", warning)),
    ...(flow.earlier_failures ?? []).map((failure, index) =>
      make("details", "note refused", make("summary", "", make("b", "", `Attempt ${index + 1} failed: `), failure.message), failureBox(failure, screenshotLink(flow, failure)))),
    flow.worker && noteBox("", `Ran on worker ${flow.worker.name}.`, flow.worker.out && `Its pictures and events are there, in ${flow.worker.out}/${flow.dir ?? ""}`),
    Object.keys(flow.outputs).length > 0 && noteBox("", "Outputs", pairList(Object.entries(flow.outputs))),
  ];
}

/**
 * Where the flow ran, and links to its files.
 * @param {ReportFlow} flow
 */
function flowFoot(flow) {
  const own = flow.dir && !flow.worker?.out ? [...(flow.captures ?? []), "events.jsonl"] : [];
  return make("p", "files",
    make("span", "quiet", flow.base_url && `Base URL ${flow.base_url}`),
    (flow.files ?? []).map((path) => fileLink(path, fileName(path))),
    own.map((name) => fileLink(`${flow.dir}/${name}`, name)));
}

/** @param {HTMLDetailsElement} item @param {ReportFlow} flow */
function fillFlow(item, flow) {
  const replay = new Replay(flow);
  item.append(make("div", "inside", flowNotes(flow, replay), flow.steps.length > 0 && replay.element, flowFoot(flow)));
  replay.start();
}

/** @param {ReportFlow} flow */
function flowItem(flow) {
  const item = make("details", "flow", make("summary", "",
    statusSign(flow.status),
    make("span", "what", make("b", "", flowTitle(flow)), " ", make("span", "quiet", factsText(flow.file, flow.error?.message ?? flow.skip_reason))),
    flowTraits.filter((trait) => trait.holds(flow)).map((trait) => make("span", `badge ${trait.kind}`, trait.word.toLowerCase())),
    make("span", "time quiet", timeText(flow.duration_ms))));
  item.addEventListener("toggle", () => fillFlow(item, flow), { once: true });
  return item;
}
