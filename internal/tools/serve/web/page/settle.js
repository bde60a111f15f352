// The form that settles a run's rows in doubt, and resumes it.

/** @param {ApiDoubt} doubt */
function choiceName(doubt) {
  return `doubt-${encodeURIComponent(doubt.name)}`;
}

/** @param {ApiDetail} run @param {ApiDoubt} doubt */
function doubtChoices(run, doubt) {
  /** @param {string} value @param {string} words */
  const choice = (value, words) =>
    make("label", "choice", having(make("input", ""), { type: "radio", name: choiceName(doubt), value, defaultChecked: !value }), words);
  const onWorker = run.result?.flows.some((flow) => flow.row === (doubt.row ?? null) && flow.worker?.out);
  return keyed(doubt.name, make("fieldset", "",
    make("legend", "", rowText({ row: doubt.row, key: doubt.name === String(doubt.row) ? "" : doubt.name }) || run.name),
    make("div", "beside",
      make("div", "", valueList(doubt.values ?? {}), doubt.place && make("p", "", `In the table, this is ${doubt.place}.`),
        make("p", "quiet", capitalized(doubt.message)),
        choice("done", "It went through: mark it as done"), choice("again", "It did not go through: send it again"), choice("", "I do not know yet")),
      !onWorker && runPicture(run, doubt.screenshot, "The page when the flow stopped"))));
}

/** @param {ApiDetail} run */
function secretInputs(run) {
  return (run.secret_inputs ?? []).map((name) => ({ name, type: "string", required: true, secret: true }));
}

/** @param {ApiDetail} run @param {FormData} form */
async function resume(run, form) {
  /** @param {string} value */
  const chosen = (value) => run.doubts.filter((doubt) => form.get(choiceName(doubt)) === value).map((doubt) => doubt.name);
  await post(`${runPath(run.id)}/resume`, { attempt: run.attempt, mark_done: chosen("done"), rerun: chosen("again"), inputs: typedInputs(secretInputs(run), form) });
  return run.doubts.length > 0 ? "Your answers are saved." : "You have resumed the run.";
}

/** Nothing, for a run that has nothing left to do. @param {ApiDetail} run */
function resumeSection(run) {
  const inDoubt = run.doubts.length > 0, cutOff = run.status === "interrupted";
  if (isActive(run) || run.status === "missed" || (!inDoubt && ["passed", "in_doubt"].includes(run.status))) return null;
  const dismiss = async () => {
    await post(`${runPath(run.id)}/cancel`, {});
    return "You have cancelled the run.";
  };
  const form = make("form", "card",
    inDoubt && make("p", "note refused", "rpa cannot tell whether the site took what is listed here, and sends nothing again until you say so. Look it up on the site first."),
    run.doubts.map((doubt) => doubtChoices(run, doubt)),
    secretInputs(run).map((input) => inputField(input, true)),
    make("p", "", run.total > 1 ? "Resuming runs the rows that failed or never started, and leaves those that passed." : !inDoubt && "Resuming runs the flow again from its first step."),
    make("div", "actions", sendButton(inDoubt ? "Save and resume" : "Resume", inDoubt || cutOff ? "main" : ""), cutOff && !inDoubt && actionButton("Leave it unfinished", "", dismiss)));
  form.onsubmit = (event) => {
    event.preventDefault();
    const values = new FormData(/** @type {HTMLFormElement} */ (event.target));
    send(() => resume(run, values));
  };
  // A choice was made about one attempt, and must not carry over to the next.
  return section(inDoubt ? "Did it go through?" : "Resume", keyed(`attempt ${run.attempt}`, form));
}
