// What waits for approval, on a run's screen and in the to-do list.

/** @param {ApiRun} run @param {ApiPause} pause @param {boolean} held @param {boolean} named whether to say which run it is */
function approvalCard(run, pause, held, named) {
  /** @param {string} action @param {string} done */
  const answer = (action, done) => async () => {
    await post(`${runPath(run.id)}/${action}`, { pause: pause.id });
    return `${done}: ${pause.message}`;
  };
  return keyed(`${run.id} ${pause.id}`, having(make("div", "card beside",
    make("div", "",
      make("p", "quiet", named && link(runPath(run.id), "title", run.name), named && pause.row && " · ", rowText(pause)),
      make("h3", "question", pause.message),
      make("p", "quiet", `If nobody answers by ${whenText(pause.deadline)}, this fails.`),
      pause.until && make("p", "quiet", "The flow also needs something to be done on its page, and an approval does not stand in for that."),
      make("div", "actions",
        actionButton("Approve", "main", answer("approve", "Approved"), held),
        actionButton("Decline", "", answer("decline", "Declined"), held))),
    runPicture(run, pause.screenshot, "The page as the flow sees it") || emptyBox("There is no picture of the page.")), { role: "group", ariaLabel: pause.message }));
}

/** @param {ApiRun[]} runs @param {ChangeGuard} guard @param {boolean} named */
function approvalSection(runs, guard, named) {
  const waiting = runs.flatMap((run) => (run.pauses ?? []).map((pause) => ({ run, pause })));
  const held = guard.holds(waiting.map(({ run, pause }) => `${run.id} ${pause.id}`));
  return section("Waiting for approval", waiting.map(({ run, pause }) => approvalCard(run, pause, held, named)));
}
