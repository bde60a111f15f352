// What several screens are built from.

/**
 * @template {HTMLElement} E
 * @template {keyof E} Key
 * @param {E} element @param {Pick<NoInfer<E>, Key>} properties
 * @returns {E}
 */
function having(element, properties) {
  return Object.assign(element, properties);
}

/** @param {string} route @param {string} className @param {...ReportContent} content */
function link(route, className, ...content) {
  return having(make("a", className, content), { href: `#/${route}` });
}

/** @param {string} file */
function flowRoute(file) {
  return `flows/${encodeURIComponent(file)}`;
}

/** @param {string} title @param {ReportContent} [about] */
function heading(title, about) {
  return [make("h1", "", title), make("p", "quiet", about)];
}

/** @param {string} text */
function emptyBox(text) {
  return make("p", "absent", text);
}

/** Nothing, where there is no content. @param {string} title @param {...(ReportContent | ReportContent[])} content */
function section(title, ...content) {
  return content.flat().some(Boolean) && keyed(title, make("section", "", make("h2", "", title), ...content));
}

/** @param {HTMLElement[]} items */
function listOf(items) {
  return items.length > 0 && make("ul", "list", items);
}

/** @param {string} id @param {string} label @param {ReportContent} help @param {HTMLElement} control @param {boolean} [optional] */
function field(id, label, help, control, optional) {
  control.id = id;
  if (help) control.setAttribute("aria-describedby", `${id}-help`);
  return keyed(id, make("div", "field",
    having(make("label", "", label, optional && make("span", "quiet", " (optional)")), { htmlFor: id }),
    help && having(make("p", "quiet", help), { id: `${id}-help` }), control));
}

/** @param {string[][]} options each a value and its words @param {string} chosen */
function dropDown(options, chosen) {
  return make("select", "", options.map(([value, words]) => keyed(value, new Option(words, value, value === chosen, value === chosen))));
}

/** What went wrong, with what only a flow's author needs folded away. @param {ReportFailure} failure */
function problemBox(failure) {
  const more = [failure.file && make("p", "quiet", placeText(failure)), sourceLine(failure), pairList((failure.details ?? []).map(({ label, text }) => [label, text]))];
  return make("div", "note failed", make("b", "", capitalized(failure.message)), failure.hint && make("p", "", capitalized(failure.hint)),
    more.some(Boolean) && make("details", "", make("summary", "", "Details"), more));
}

/** @param {ApiRun} run @param {string | undefined} path @param {string} alt */
function runPicture(run, path, alt) {
  return path && having(fileLink(runFile(run, path), having(make("img", ""), { loading: "lazy", alt, src: addressOf(runFile(run, path)) })), { className: "picture" });
}

/** @param {string} status */
function statusWord(status) {
  return make("span", `tone ${status}`, styleOf(status).word);
}

/** A run as a line of a list. @param {ApiRun} run */
function runItem(run) {
  const given = Object.entries(run.inputs ?? {}).map(([name, value]) => `${labelText(name)}: ${valueText(value)}`);
  const reason = run.error?.message ?? run.note;
  return keyed(run.id, make("li", "",
    statusSign(shownStatus(run)),
    make("div", "grow",
      link(runPath(run.id), "title", run.name),
      make("p", "clamp", statusWord(shownStatus(run)),
        make("span", "quiet", factsText(" ", countsText(run), run.table, ...given, run.scheduled_for && "scheduled", run.healed && "healed"))),
      reason && make("p", "clamp quiet", capitalized(reason))),
    make("span", "side", capitalized(whenText(runTime(run))))));
}

/** One request at a time is under way, so that a second click sends nothing. */
let sending = false;

/** A disabled button would lose the focus. @param {string} label @param {string} className @param {boolean} [held] */
function sendButton(label, className, held) {
  return keyed(label, having(make("button", className, label), { ariaDisabled: String(sending || !!held) }));
}

/**
 * Sends a request, and shows what has come of it.
 * @param {() => Promise<string>} request gives the words for its success
 * @param {(failures: ReportFailure[]) => void} [onFailure] takes what would otherwise be a notice
 */
async function send(request, onFailure) {
  if (sending) return;
  sending = true;
  redraw();
  try {
    notify("passed", await request());
  } catch (error) {
    const failures = error instanceof Refusal ? error.failures : [{ message: "the server did not answer", hint: "it is safe to try again: nothing is done twice" }];
    if (onFailure) onFailure(failures);
    else notify("failed", [failures[0].message, failures[0].hint ?? ""].filter(Boolean).map(capitalized).join(". "));
  }
  await refresh();
  sending = false;
  redraw();
}

/** @param {string} label @param {string} className @param {() => Promise<string>} request @param {boolean} [held] */
function actionButton(label, className, request, held) {
  held ||= app.away;
  // The second click of a double click could land on a button that has taken this one's place.
  return having(sendButton(label, className, held), { type: "button", onclick: (event) => void (held || event.detail > 1 || send(request)) });
}

/** Holds a list's buttons for a moment after its items have changed, since a click may be on its way to what stood there before. */
class ChangeGuard {
  /** @type {string | undefined} */
  keys;
  held = false;
  timer = 0;

  /** @param {string[]} keys */
  holds(keys) {
    if (this.keys !== undefined && this.keys !== String(keys)) {
      this.held = true;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        this.held = false;
        redraw();
      }, 1000);
    }
    this.keys = String(keys);
    return this.held;
  }
}
