// What a run is doing now, from its stream of events.

const progressLines = 8;

class Progress {
  /** @type {EventSource | undefined} */
  source;
  /** The latest steps that began and rows that ended. @type {{id: number, row?: number, status: string, text: string}[]} */
  lines = [];
  count = 0;
  frame = 0;

  /** A browser has six connections to a server for all of its tabs, so a hidden one keeps none. @param {ApiRun} run */
  follow(run) {
    if (!isActive(run) || document.hidden) return this.close();
    if (this.source && this.source.readyState !== EventSource.CLOSED) return;
    this.source = new EventSource(`api/v1/${runPath(run.id)}/events`);
    this.source.onopen = () => (this.lines = []); // The server starts from the first event each time.
    this.source.addEventListener("run", ({ data }) => {
      const now = JSON.parse(data);
      if (now.status !== run.status) refresh();
      run = now;
      if (!isActive(run)) this.close();
    });
    this.source.addEventListener("progress", ({ data }) => {
      this.add(JSON.parse(data));
      cancelAnimationFrame(this.frame);
      this.frame = requestAnimationFrame(redraw);
    });
  }

  close() {
    this.source?.close();
  }

  /** @param {ApiEvent} event */
  add({ type, row, step, result, message }) {
    const id = this.count++;
    if (type === "step_started" && step) {
      this.lines.push({ id, row, status: "running", text: step.description || (step.source ?? step.verb).trim().replace(/^- /, "") });
    } else if (type === "step_finished" && step) {
      Object.assign(this.lines.findLast((line) => line.row === row && line.status === "running") ?? {}, { status: step.status });
    } else if (type === "flow_started" && row) {
      this.lines.push({ id, row, status: "passed", text: "Started" });
    } else if (type === "flow_finished" && result && row) {
      this.lines = [...this.lines.filter((line) => line.row !== row), { id, row, status: result.status, text: result.error?.message ?? styleOf(result.status).word }];
    } else if (type === "run_note" && message) {
      this.lines.push({ id, status: "queued", text: capitalized(message) });
    }
    this.lines = this.lines.slice(-progressLines);
  }

  draw() {
    return listOf(this.lines.map(({ id, row, status, text }) =>
      keyed(String(id), make("li", "", statusSign(status), make("span", "grow clamp", row && make("span", "quiet", `Row ${row} · `), text)))));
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
