// What a run is doing now, from its stream of events.

const progressLines = 8;

/** @type {Record<string, string>} */
const verbWords = {
  goto: "Opening a page", click: "Clicking", fill: "Filling in", type: "Filling in", select: "Choosing in", check: "Ticking", uncheck: "Unticking",
  press: "Pressing a key", upload: "Attaching a file to", download: "Downloading", wait: "Waiting for the page", extract: "Reading", assert: "Checking",
  verify: "Checking", mail: "Waiting for a mail", read: "Reading a file", write: "Writing a file", pause: "Waiting for a person",
};

/** The author's description, or else the verb and the words that name its element. @param {ReportStep} step */
function stepWords({ description, verb, source = "" }) {
  const words = verbWords[verb], name = /[{,] ?(?:label|name|text|placeholder): "?([^",{}$]+)"?[,}]/.exec(source)?.[1];
  if (description || !words) return description || `Step: ${verb}`;
  return name ? `${words} “${name}”` : words.replace(/ (to|in)$/, (ending) => `${ending} a field`);
}

class Progress {
  /** @type {EventSource | undefined} */
  source;
  /** A line for each of the latest rows, or without a table for each of the latest steps. @type {{id: string, row?: number, status: string, text: string}[]} */
  lines = [];
  count = 0;
  frame = 0;

  /** @param {(run: ApiRun) => void} onRun is told of each change of the run */
  constructor(onRun) {
    this.onRun = onRun;
  }

  /** A browser has six connections to a server for all of its tabs, so a hidden one keeps none. @param {ApiRun} run */
  follow(run) {
    if (!isActive(run) || document.hidden) return this.close();
    if (this.source && this.source.readyState !== EventSource.CLOSED) return;
    this.source = new EventSource(`api/v1/${runPath(run.id)}/events`);
    this.lines = []; // A new stream starts from the first event.
    this.listen("progress", (event) => this.add(event));
    this.listen("run", (now) => {
      if (!isActive(now)) this.close();
      this.onRun(now);
    });
  }

  /** @param {string} type @param {(data: any) => void} take */
  listen(type, take) {
    this.source?.addEventListener(type, ({ data }) => {
      take(JSON.parse(data));
      cancelAnimationFrame(this.frame);
      this.frame = requestAnimationFrame(redraw);
    });
  }

  close() {
    this.source?.close();
  }

  /** @param {ApiEvent} event */
  add({ type, row, step, result, message }) {
    /** @param {string} status @param {string} text */
    const show = (status, text) => {
      const line = { id: row ? `row ${row}` : String(this.count++), row, status, text };
      this.lines = [...this.lines.filter(({ id }) => id !== line.id), line].slice(-progressLines);
    };
    if (type === "step_started" && step) show("running", stepWords(step));
    else if (type === "step_finished" && step && !row) Object.assign(this.lines.findLast((line) => line.status === "running") ?? {}, { status: step.status });
    else if (type === "flow_started" && row) show("running", "Running");
    else if (type === "flow_finished" && result && row) show(result.status, capitalized(result.error?.message ?? styleOf(result.status).word));
    // The ledger's note is for a terminal. Others say why nothing happens, as when a cluster has no worker.
    else if (type === "run_note" && message && !/^ledger /i.test(message)) show("queued", capitalized(message));
  }

  draw() {
    const lines = this.lines.filter((line) => line.row || line.status !== "skipped").sort((a, b) => (a.row ?? 0) - (b.row ?? 0));
    return listOf(lines.map(({ id, row, status, text }) =>
      keyed(id, make("li", "", statusSign(status), make("span", "grow clamp", row && make("span", "quiet", `Row ${row} · `), text)))));
  }
}

/** A bar of the rows by status, with a gap for those that are still to come. @param {ApiRun} run */
function sharesBar({ total, counts = {} }) {
  const left = total - Object.values(counts).reduce((sum, n) => sum + n, 0);
  return having(make("div", "shares", Object.entries({ ...counts, "": left }).filter(([, n]) => n > 0).map(([status, n]) => {
    const share = make("span", status);
    share.style.flexGrow = String(n);
    return share;
  })), { ariaHidden: "true" });
}
