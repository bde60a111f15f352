// The run's heading, its filters, and its flows, of which only a page at a time is drawn.

const flowsOnAPage = 100;

/**
 * What a flow may be beside its status: each is a badge and a filter.
 * @type {{word: string, kind: string, holds: (flow: ReportFlow) => boolean}[]}
 */
const flowTraits = [
  { word: "Healed", kind: "healed", holds: (flow) => flow.healed },
  { word: "Flaky", kind: "refused", holds: (flow) => flow.flaky },
  { word: "Used the model", kind: "model", holds: (flow) => flow.model_calls > 0 },
  { word: "Model-judged", kind: "model", holds: (flow) => flow.steps.some((step) => step.model_judged) },
  { word: "Warnings", kind: "refused", holds: (flow) => !!flow.warnings },
];

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {ReportFlow} flow */
function flowTitle(flow) {
  return (flow.name || flow.file) + (flow.row ? `, row ${flow.row}` : "") + (flow.key ? ` (${flow.key})` : "");
}

/** @param {ReportFlow} flow */
function flowNotes(flow) {
  /** @param {ReportFailure} failure */
  const screenshot = ({ screenshot: path }) => path && (flow.worker?.out ? `${flow.worker.out}/${path}` : fileLink(path, path));
  return [
    flow.status === "in_doubt" && noteBox("refused", "In doubt.", "A once step was reached and the flow did not pass. Check on the site whether it took effect."),
    flow.error && failureBox(flow.error, screenshot(flow.error)),
    flow.skip_reason && noteBox("", "Skipped:", flow.skip_reason),
    ...(flow.warnings ?? []).map((warning) => noteBox("refused", "Warning:", warning)),
    ...(flow.earlier_failures ?? []).map((failure, index) =>
      make("details", "note refused", make("summary", "", make("b", "", `Attempt ${index + 1} failed: `), failure.message), failureBox(failure, screenshot(failure)))),
    flow.worker && noteBox("", `Ran on worker ${flow.worker.name}.`, flow.worker.out
      ? `Its pictures and events are there, in ${flow.worker.out}/${flow.dir ?? ""}`
      : make("span", "", (flow.worker.files ?? []).map((path) => make("span", "", fileLink(path, path.slice(path.lastIndexOf("/") + 1)), " ")))),
    Object.keys(flow.outputs).length > 0 && noteBox("", "Outputs", pairList(Object.entries(flow.outputs))),
  ];
}

/** @param {HTMLDetailsElement} item @param {ReportFlow} flow */
function fillFlow(item, flow) {
  const replay = flow.steps.length > 0 && new Replay(flow);
  const events = flow.dir && !flow.worker?.out && make("p", "foot", fileLink(`${flow.dir}/events.jsonl`, "events.jsonl"));
  item.append(make("div", "inside", flowNotes(flow), replay && replay.element, events));
  if (replay) replay.start();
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

/**
 * Failures first, then passes that want a look, then the rest.
 * @param {ReportFlow} flow
 */
function urgency(flow) {
  return 2 * Object.keys(statusLooks).indexOf(flow.status) + (flow.status === "passed" && !flow.healed && !flow.flaky ? 1 : 0);
}

class FlowList {
  /** @param {ReportFlow[]} flows */
  constructor(flows) {
    this.flows = [...flows].sort((a, b) => urgency(a) - urgency(b));
    /** @type {(flow: ReportFlow) => boolean} */
    this.filter = () => true;
    this.matches = this.flows;
    this.search = /** @type {HTMLInputElement} */ (part("search"));
    this.search.oninput = () => this.draw();
    part("more").onclick = () => this.drawMore()?.querySelector("summary")?.focus();

    this.offer("All", "", this.filter)?.click();
    for (const [status, { word }] of Object.entries(statusLooks)) this.offer(word, status, (flow) => flow.status === status);
    for (const trait of flowTraits) this.offer(trait.word, trait.kind, trait.holds);
  }

  /**
   * Adds a filter's button, unless no flow would pass it.
   * @param {string} word @param {string} kind @param {(flow: ReportFlow) => boolean} filter
   */
  offer(word, kind, filter) {
    const count = this.flows.filter(filter).length;
    if (count === 0) return undefined;
    const button = make("button", kind, `${word} `, make("b", "", count.toLocaleString("en")));
    button.setAttribute("aria-pressed", "false");
    button.onclick = () => {
      for (const other of part("filters").children) other.setAttribute("aria-pressed", String(other === button));
      this.filter = filter;
      this.draw();
    };
    return part("filters").appendChild(button);
  }

  draw() {
    const sought = this.search.value.trim().toLowerCase();
    /** @param {ReportFlow} flow */
    const words = (flow) => [flowTitle(flow), flow.file, flow.error?.message, ...Object.values(flow.outputs)].join("\n").toLowerCase();
    this.matches = this.flows.filter((flow) => this.filter(flow) && (!sought || words(flow).includes(sought)));
    part("flows").replaceChildren();
    const first = this.drawMore();
    if (first) first.open = this.matches.length === 1 || !!this.matches[0].error || this.matches[0].healed;
  }

  /** Draws the next page, and returns its first item. */
  drawMore() {
    const drawn = part("flows").childElementCount;
    const items = this.matches.slice(drawn, drawn + flowsOnAPage).map(flowItem);
    const left = this.matches.length - drawn - items.length;
    part("flows").append(...items);
    part("more").hidden = left === 0;
    part("shown").textContent = this.matches.length === 0 ? "Nothing matches." : left > 0 ? `${left.toLocaleString("en")} more` : "";
    return items.at(0);
  }
}

/** @param {ReportRun} run */
function drawHeading(run) {
  const rows = run.flows.filter((flow) => flow.row).length;
  const flows = run.flows.length - rows;
  document.title = `${lookOf(run.status).word} · rpa report`;
  part("verdict").replaceChildren(statusSign(run.status), lookOf(run.status).word);
  part("facts").textContent = factsText(
    flows > 0 && countText(flows, "flow"), rows > 0 && countText(rows, "row"), timeText(run.duration_ms),
    run.model_calls > 0 ? `${countText(run.model_calls, "model call")} (${countText(run.model_tokens, "token")})` : "no model calls",
    run.shard && `shard ${run.shard}`,
    new Date(run.started_at).toLocaleString([], { dateStyle: "medium", timeStyle: "long" }));
  for (const status of Object.keys(statusLooks)) {
    const count = run.flows.filter((flow) => flow.status === status).length;
    if (count > 0) part("shares").appendChild(make("span", status)).style.flexGrow = String(count);
  }
  part("run-notes").append(make("div", "",
    run.error && failureBox(run.error),
    (run.warnings ?? []).map((warning) => noteBox("refused", "Warning:", warning))));
}

{
  /** @type {ReportRun} */
  const run = JSON.parse(part("run").textContent ?? "");
  drawHeading(run);
  new FlowList(run.flows);
  part("scriptless").remove();
}
