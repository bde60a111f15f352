// Heals to review: accepting writes them into the flow's file, and rejecting rules one out.

/** Every screen loads them now and then, for the count on the tab. */
const heals = { edits: /** @type {ApiEdit[]} */ ([]), loadedAt: 0 };

async function loadHeals() {
  heals.loadedAt = Date.now();
  heals.edits = (await get("heals")).edits;
}

/** @param {string} id @param {string} action @param {string} done */
function reviewRequest(id, action, done) {
  return async () => {
    await post(`heals/${encodeURIComponent(id)}/${action}`, {});
    return done;
  };
}

/** @param {ApiHeal} heal @param {boolean} held */
function healItem(heal, held) {
  return keyed(heal.id, make("li", "",
    make("div", "grow",
      pairList([[`Line ${heal.line}`, make("code", "", heal.step.trim().replace(/^- /, ""))], ["Found instead", make("code", "", heal.to)], ["Why", capitalized(heal.reason)]]),
      heal.problem && noteBox("refused", "The flow's author has to make this change:", heal.problem)),
    actionButton("Reject", "", reviewRequest(heal.id, "reject", "Rejected. rpa will not make this heal again."), held)));
}

/** @param {ApiEdit} edit @param {boolean} held */
function editSection(edit, held) {
  const lines = edit.diff.trimEnd().split("\n").map((line) => make("span", /^\+(?!\+\+)/.test(line) ? "passed" : /^-(?!--)/.test(line) ? "failed" : "", line));
  const count = edit.heals.filter((heal) => !heal.problem).length;
  return keyed(edit.id, make("div", "", section(edit.file,
    listOf(edit.heals.map((heal) => healItem(heal, held))),
    edit.diff && [
      make("details", "", make("summary", "", "The change to the file"), make("div", "card", make("pre", "diff", lines))),
      make("div", "actions", actionButton(`Accept ${countText(count, "heal")}`, "main", reviewRequest(edit.id, "accept", `Saved in ${edit.file}.`), held)),
    ])));
}

/** @returns {PageScreen} */
function healsScreen() {
  const guard = new ChangeGuard();
  return {
    tab: "heals",
    load: loadHeals,
    draw() {
      const held = guard.holds(heals.edits.flatMap((edit) => [edit.id, ...edit.heals.map((heal) => heal.id)]));
      return [
        heading("Heals", "When a site changes, rpa looks for the same button or field again. Check that it found the right one. Accepting writes that into the flow."),
        heals.edits.length === 0 && emptyBox("There is nothing to review."),
        heals.edits.map((edit) => editSection(edit, held)),
      ];
    },
  };
}
