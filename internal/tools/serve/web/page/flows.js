// The first screen: each flow with its last and next run.

/** @param {ApiFlow} flow @param {number} [most] how many of its mistakes to show */
function flowErrors(flow, most = Infinity) {
  const left = flow.errors.length - most;
  return flow.errors.length > 0 && make("div", "",
    make("p", "", "This flow cannot run until its author has corrected ", make("code", "", flow.file), "."), flow.errors.slice(0, most).map(problemBox),
    left > 0 && make("p", "", link(flowRoute(flow.file), "", `See ${countText(left, "more mistake")}`)));
}

/** @param {ApiFlow} flow */
function flowItem(flow) {
  const last = flow.last_run;
  const open = link(flowRoute(flow.file), "button", "Run…");
  return keyed(flow.file, make("li", "",
    make("div", "grow",
      link(flowRoute(flow.file), "title", flow.name || flow.file),
      flow.description && make("p", "clamp", flow.description),
      flow.schedule && make("p", "quiet", scheduleText(flow.schedule)),
      flowErrors(flow, 1)),
    flow.errors.length === 0 && [
      make("div", "flow-times",
        last ? make("p", "", link(runPath(last.id), `tone ${shownStatus(last)}`, styleOf(shownStatus(last)).word), make("span", "quiet", ` ${whenText(runTime(last))}`))
          : make("p", "quiet", "Not run yet"),
        last?.error && make("p", "clamp quiet", capitalized(last.error.message)),
        flow.next_run && make("p", "quiet", `Next run ${whenText(flow.next_run)}`)),
      having(open, { ariaLabel: `Run ${flow.name}` }),
    ]));
}

/** @returns {PageScreen} */
function flowsScreen() {
  /** @type {ApiFlow[]} */
  let flows = [];
  let search = "";
  /** @param {ApiFlow} flow */
  const matches = (flow) => factsText(flow.name, flow.description, flow.file).toLowerCase().includes(search.trim().toLowerCase());
  /** @param {Event} event */
  const oninput = (event) => {
    search = /** @type {HTMLInputElement} */ (event.target).value;
    redraw();
  };
  return {
    tab: "",
    async load() {
      flows = (await getFlows()).sort((a, b) => Number(a.errors.length > 0) - Number(b.errors.length > 0) || a.name.localeCompare(b.name));
    },
    draw: () => [
      heading("Flows", "A flow is a job that rpa does in a browser for you."),
      (flows.length > 8 || search) && make("div", "filters", having(make("input", ""), { type: "search", ariaLabel: "Find a flow", placeholder: "Find a flow", oninput })),
      listOf(flows.filter(matches).map(flowItem)) ||
        emptyBox(search ? "No flow matches." : "There are no flows yet. They appear here once their files are in the server's folder."),
    ],
  };
}
