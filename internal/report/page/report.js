// The run's heading, and the start of the page.

/** @param {ReportRun} run */
function runFacts(run) {
  const rows = run.flows.filter((flow) => flow.row).length;
  const flows = run.flows.length - rows;
  const sites = [...new Set(run.flows.flatMap((flow) => flow.base_url ?? []))];
  return factsText(
    run.environment && `environment ${run.environment}`, sites.length > 2 ? countText(sites.length, "base URL") : sites.join(", "), run.device,
    flows > 0 && countText(flows, "flow"), rows > 0 && countText(rows, "row"), timeText(run.duration_ms),
    run.model_calls > 0 ? `${countText(run.model_calls, "model call")} (${countText(run.model_tokens, "token")})` : "no model calls",
    run.shard && `shard ${run.shard}`,
    new Date(run.started_at).toLocaleString([], { dateStyle: "medium", timeStyle: "long" }));
}

/** @param {ReportRun} run */
function drawHeading(run) {
  const healed = run.flows.filter((flow) => flow.healed).length;
  const failsOnHeal = run.fail_on_heal && run.status === "passed" && healed > 0;
  const verdict = failsOnHeal ? "Failed on a heal" : styleOf(run.status).word;
  document.title = `${verdict} · rpa report`;
  part("verdict").replaceChildren(statusSign(failsOnHeal ? "failed" : run.status), verdict);
  part("facts").textContent = runFacts(run);
  /** @param {ReportFlow} flow */
  const tone = (flow) => (flow.healed && flow.status === "passed" ? "healed" : flow.status);
  for (const status of [...Object.keys(statusStyles), "healed"]) {
    const count = run.flows.filter((flow) => tone(flow) === status).length;
    if (count > 0) part("shares").appendChild(make("span", status)).style.flexGrow = String(count);
  }
  part("run-notes").append(make("div", "",
    failsOnHeal && noteBox("failed", "Exit code 4.", `Nothing failed, but ${countText(healed, "flow")} healed and --fail-on-heal was given. Review the heals with rpa heal.`),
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
