// Every run, a page at a time. The search and the page are kept in the address, so that Back and a copied link keep them.

/** @param {URLSearchParams} query @returns {PageScreen} */
function historyScreen(query) {
  const filter = Object.fromEntries(["q", "status", "flow", "before"].map((name) => [name, query.get(name) ?? ""]));
  /** @type {ApiRuns} */
  let page = { runs: [] };
  /** @type {ApiFlow[] | undefined} */
  let flows;
  let typing = 0;

  /** @param {Event} event */
  function oninput(event) {
    const { name, value } = /** @type {HTMLInputElement} */ (event.target);
    Object.assign(filter, { [name]: value, before: "" });
    history.replaceState(null, "", `#/runs${queryOf(filter)}`);
    clearTimeout(typing);
    typing = setTimeout(refresh, 200);
  }

  function filters() {
    const names = new Map([["", "All flows"], [filter.flow, filter.flow || "All flows"]]);
    for (const flow of flows ?? []) names.set(flow.file, flow.name || flow.file);
    const statuses = Object.entries(statusStyles).filter(([status]) => status !== "skipped").map(([status, { word }]) => [status, word]);
    return having(make("div", "filters",
      having(make("input", ""), { type: "search", name: "q", defaultValue: filter.q, ariaLabel: "Search", placeholder: "Search names, values and errors" }),
      having(dropDown([...names], filter.flow), { name: "flow", ariaLabel: "Flow" }),
      having(dropDown([["", "Any status"], ...statuses], filter.status), { name: "status", ariaLabel: "Status" })), { role: "search", oninput });
  }

  return {
    tab: "runs",
    async load() {
      const asked = queryOf(filter);
      flows ??= await getFlows();
      const found = await getRuns({ ...filter, limit: "25" });
      if (asked === queryOf(filter)) page = found;
    },
    draw: () => [
      heading("History", "Every run, the newest first."),
      filters(),
      listOf(page.runs.map(runItem)) || emptyBox(queryOf(filter) ? "No run matches." : "Nothing has run yet."),
      make("div", "actions",
        filter.before && keyed("newest", link(`runs${queryOf({ ...filter, before: "" })}`, "button", "Newest runs")),
        page.next && keyed("older", link(`runs${queryOf({ ...filter, before: page.next })}`, "button", "Older runs"))),
    ],
  };
}
