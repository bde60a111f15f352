// What needs a person: approvals, rows in doubt and runs that were cut off.

/** The runs that need a person. Every screen loads them, for the count on the tab. */
const todo = { paused: /** @type {ApiRun[]} */ ([]), inDoubt: /** @type {ApiRun[]} */ ([]), cutOff: /** @type {ApiRun[]} */ ([]), more: false };

async function loadTodo() {
  const limit = "100";
  const [stopped, doubts] = await Promise.all([getRuns({ status: "paused,interrupted", limit }), getRuns({ doubts: "true", limit })]);
  // The oldest is first, so that a new question does not move those that a person is reading.
  todo.paused = stopped.runs.filter((run) => run.status === "paused").reverse();
  todo.inDoubt = doubts.runs.filter((run) => !isActive(run));
  todo.cutOff = stopped.runs.filter((run) => run.status === "interrupted" && !doubts.runs.some(({ id }) => id === run.id));
  todo.more = !!(stopped.next || doubts.next);
}

function todoCount() {
  return todo.paused.flatMap((run) => run.pauses ?? []).length + todo.inDoubt.length + todo.cutOff.length;
}

/** @param {string} title @param {string} about @param {ApiRun[]} runs */
function runsSection(title, about, runs) {
  return runs.length > 0 && section(title, make("p", "quiet", about), listOf(runs.map(runItem)));
}

/** @returns {PageScreen} */
function todoScreen() {
  /** @type {ApiRun[]} */
  let wrong = [];
  const guard = new ChangeGuard();
  return {
    tab: "todo",
    async load() {
      const { runs } = await getRuns({ status: "failed,error,missed", limit: "10" });
      wrong = runs.filter((run) => Date.now() - Date.parse(runTime(run)) < 7 * 86_400_000);
    },
    draw: () => [
      heading("To do", "What cannot go on without a person."),
      todoCount() === 0 && emptyBox("Nothing needs you now."),
      approvalSection(todo.paused, guard, true),
      runsSection("In doubt", "Open each run, and say whether the site took what it sent.", todo.inDoubt),
      runsSection("Cut off", "These stopped before their end, as when the server is restarted. Open one to resume it.", todo.cutOff),
      todo.more && make("p", "quiet", "Older ones appear once these are dealt with."),
      runsSection("Failed or missed lately", "The latest of the last seven days. The history has them all.", wrong.filter((run) => !todo.inDoubt.some(({ id }) => id === run.id))),
    ],
  };
}
