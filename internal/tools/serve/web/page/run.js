// One run: where it is, what it needs from a person, and what came of it.

const rowsAtATime = 25;

/** @type {Record<string, string>} */
const actionWords = { start: "Started", approve: "Approved", decline: "Declined", cancel: "Cancelled", resume: "Resumed" };

/** @type {Record<string, string>} */
const reportNames = { "report.html": "Open the report", "rows.csv": "Download the rows" };

/** @param {ApiDetail} run */
function runHeading(run) {
  const took = run.status !== "interrupted" && run.started_at && run.finished_at && timeText(Date.parse(run.finished_at) - Date.parse(run.started_at));
  return [
    make("h1", "", having(statusSign(shownStatus(run)), { ariaHidden: "true" }), run.name),
    make("p", "quiet", having(keyed("status", statusWord(shownStatus(run))), { role: "status" }),
      factsText(" ", `${run.scheduled_for ? "scheduled for" : "started"} ${whenText(runTime(run))}`, took && `took ${took}`, run.attempt > 1 && `attempt ${run.attempt}`)),
    run.total > 1 && make("div", "", countsText(run), sharesBar(run)),
  ];
}

/** @param {ApiDetail} run */
function runButtons(run) {
  const cancel = async () => {
    if (!confirm("Cancel this run? What it has already sent stays sent.")) return "";
    await post(`${runPath(run.id)}/cancel`, {});
    return "You have cancelled the run.";
  };
  return make("div", "actions",
    isActive(run) ? actionButton("Cancel the run", "", cancel)
      : run.files.filter(({ path }) => path in reportNames).map(({ path }) => having(fileLink(runFile(run, path), reportNames[path]), { className: "button" })),
    !isActive(run) && keyed("again", link(flowRoute(run.flow), "button", "Start a new run…")));
}

/** @param {Record<string, unknown>} values @param {(value: unknown) => string | HTMLElement} [show] */
function valueList(values, show = valueText) {
  return pairList(Object.entries(values).filter(([, value]) => value !== null).map(([name, value]) => [labelText(name), show(value)]));
}

/** @param {ApiDetail} run @param {string} path */
function madeFileLink(run, path) {
  return fileLink(runFile(run, path), path.replace(/^files\//, ""));
}

/** A path on the server is of no use to a reader, so one of the run's files becomes its link. @param {ApiDetail} run @param {ReportFlow} flow */
function outputList(run, flow) {
  return valueList(flow.outputs ?? {}, (value) => {
    const path = typeof value === "string" && value.replaceAll("\\", "/").split(`/${run.id}/results/`)[1];
    return path && run.files.some((file) => file.path === path) ? madeFileLink(run, path) : valueText(value);
  });
}

/** @param {ReportFlow} flow */
function failurePicture(flow) {
  return flow.worker?.out ? undefined : flow.error?.screenshot;
}

/** @param {ApiDetail} run @param {ReportFlow} flow */
function rowItem(run, flow) {
  const picture = failurePicture(flow), reason = flow.error?.message ?? flow.skip_reason;
  return keyed(String(flow.row), make("li", "",
    statusSign(flow.status),
    make("div", "grow", make("b", "", rowText(flow)), " ", statusWord(flow.status),
      reason && make("p", "quiet", capitalized(reason), picture && " · ", picture && fileLink(runFile(run, picture), "See the page")),
      (flow.warnings ?? []).map((warning) => make("p", "quiet", capitalized(warning))),
      outputList(run, flow))));
}

/** The result of a run without a table. @param {ApiDetail} run @param {ReportFlow} flow */
function singleResult(run, flow) {
  const outputs = outputList(run, flow);
  return [
    flow.status === "passed" && section("Results", outputs && make("div", "card", outputs)),
    run.doubts.length === 0 && section("The page when it stopped", runPicture(run, failurePicture(flow), "The page when the flow stopped")),
  ];
}

/** @param {ApiDetail} run */
function runRecord(run) {
  const made = run.files.filter(({ path }) => !(path in reportNames) && path !== "results.json" && path !== "junit.xml");
  const given = valueList({ ...(run.table && { table: run.table }), ...run.inputs, ...Object.fromEntries((run.secret_inputs ?? []).map((name) => [name, "(not stored)"])) });
  return [
    section("Files", listOf(made.map(({ path, size }) =>
      keyed(path, make("li", "", make("span", "grow", madeFileLink(run, path)), make("span", "quiet", sizeText(size))))))),
    section("Started with", given && make("div", "card", given)),
    section("Who did what", run.actions.length > 0 && make("div", "card", pairList(run.actions.map(({ time, action, by, detail }) =>
      [capitalized(whenText(time)), factsText(`${actionWords[action] ?? action} by ${by === "schedule" ? "the schedule" : by}`, detail)])))),
  ];
}

/** @param {string} id @returns {PageScreen} */
function runScreen(id) {
  /** @type {ApiDetail} */
  let run;
  let shownRows = rowsAtATime, loadedAt = 0;
  const guard = new ChangeGuard();
  // Only a load changes the status and the questions, so that a stream that lags cannot bring back an old one.
  const progress = new Progress(({ status, pauses, total, counts }) => {
    if (isActive(run)) Object.assign(run, { total, counts });
    if (status !== run.status || pauses?.at(-1)?.id !== run.pauses?.at(-1)?.id) refresh();
  });

  /** Rows that need a look come first. @param {ReportFlow[]} flows */
  function rowList(flows) {
    const order = Object.keys(statusStyles);
    const rows = flows.filter((flow) => flow.row).sort((a, b) => order.indexOf(a.status) - order.indexOf(b.status));
    const onclick = () => {
      shownRows *= 4;
      redraw();
    };
    return section("Rows", listOf(rows.slice(0, shownRows).map((flow) => rowItem(run, flow))),
      rows.length > shownRows && having(make("button", "", `Show more (${(rows.length - shownRows).toLocaleString("en")} left)`), { onclick }));
  }

  return {
    tab: "runs",
    async load() {
      // The result of a large table is large, and changes only if somebody resumes the run.
      if (run && !isActive(run) && run.total > rowsAtATime && !sending && Date.now() - loadedAt < 60_000) return;
      run = await get(runPath(id));
      loadedAt = Date.now();
      progress.follow(run);
    },
    leave: () => progress.close(),
    draw() {
      const flows = (!isActive(run) && run.result?.flows) || [], single = flows.find((flow) => !flow.row);
      const shownBelow = [...run.doubts, ...flows.filter((flow) => flow.row).map((flow) => flow.error)].some((other) => other?.message === run.error?.message);
      return [
        runHeading(run),
        run.error && !shownBelow && problemBox(run.error),
        run.note && make("p", "note refused", capitalized(run.note.replace(/^skipped: ran /, "nothing was sent, as this already ran on "))),
        [...(run.result?.warnings ?? []), ...(single?.warnings ?? [])].map((warning) => noteBox("refused", "Warning:", warning)),
        run.healed && noteBox("healed", "The site has changed.", "rpa found its way all the same. ", link("heals", "", "Review the heals")),
        runButtons(run),
        approvalSection([run], guard, false),
        isActive(run) && section("Progress", progress.draw() || emptyBox(run.status === "queued" ? "It starts when its turn comes. An earlier run of this flow may be waiting for approval." : "It has started.")),
        resumeSection(run),
        single ? singleResult(run, single) : rowList(flows),
        runRecord(run),
      ];
    },
  };
}
