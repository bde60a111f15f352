// A flow's replay: its steps, and the chosen step's pictures and details.

/** @type {Record<string, string>} */
const rungWords = { lock: "from the lock file", local: "by local scoring", vision: "by the model" };

/**
 * Every picture of a step, each once.
 * @param {ReportFlow} flow @param {ReportStep} step
 */
function picturesOf(flow, step) {
  const pictures = [...(step.pictures ?? [])];
  /** @param {string | undefined} path @param {string} caption */
  const add = (path, caption) => {
    if (path && !pictures.some((picture) => picture.path === path)) pictures.push({ path, caption });
  };
  for (const call of step.model_calls ?? []) add(call.picture, `shown to the model (${call.purpose})`);
  add(step.error?.screenshot, "at the failure");
  if (isFlowsFailure(flow, step.error)) add(flow.error?.screenshot, "at the failure");
  return pictures;
}

/** @param {ReportFlow} flow @param {ReportFailure | undefined} failure */
function isFlowsFailure(flow, failure) {
  return !!failure && failure.message === flow.error?.message && failure.line === flow.error.line;
}

/** @param {ReportStep} step */
function stepText(step) {
  const source = (step.source ?? "").trim().replace(/^- /, "");
  return source.startsWith(step.verb) ? source : `${step.verb}  ${source}`;
}

/** @param {ReportStep} step @param {number} longest */
function stepButton(step, longest) {
  const button = make("button", "step",
    statusSign(step.status),
    make("span", "line quiet", String(step.line)),
    step.description ? make("span", "what", step.description) : make("code", "what", stepText(step)),
    step.heal && make("span", "badge healed", "healed"),
    step.refusals && make("span", "badge refused", "refused"),
    step.model_calls && make("span", "badge model", step.model_judged ? "model-judged" : "model"),
    make("span", "time quiet", timeText(step.duration_ms)));
  button.style.setProperty("--share", `${(100 * step.duration_ms) / longest}%`);
  button.tabIndex = -1;
  return button;
}

/** @param {ReportFlow} flow @param {ReportPicture} picture */
function pictureView(flow, picture) {
  if (flow.worker?.out) {
    return make("p", "absent", `This picture is on worker ${flow.worker.name}: ${flow.worker.out}/${picture.path}`);
  }
  const image = Object.assign(make("img", ""), { src: addressOf(picture.path), alt: picture.caption });
  const view = fileLink(picture.path, image);
  view.className = "picture";
  image.onerror = () => view.replaceWith(make("p", "absent", `${picture.path} is missing. Keep report.html in its results folder.`));
  image.onload = () => {
    if (!picture.point) return;
    const point = make("span", "point");
    point.style.left = `${(100 * picture.point.x) / image.naturalWidth}%`;
    point.style.top = `${(100 * picture.point.y) / image.naturalHeight}%`;
    view.append(point);
  };
  return view;
}

/** @param {string} reply */
function indented(reply) {
  try {
    return JSON.stringify(JSON.parse(reply), null, 2);
  } catch {
    return reply;
  }
}

/** @param {ReportCall} call @param {boolean} open */
function callBox(call, open) {
  const cost = factsText(call.model, timeText(call.duration_ms), countText(call.tokens, "token"),
    countText(call.prompt_chars, "character"), `${Math.round(call.image_bytes / 1000)} kB of pictures`);
  const box = make("details", "note model",
    make("summary", "", make("b", "", `Model: ${call.purpose}`), " ", make("span", "quiet", cost)),
    pairList([
      ["prompt", call.prompt && make("pre", "", call.prompt)],
      ["reply", call.reply ? make("pre", "", indented(call.reply)) : "none"],
    ]));
  box.open = open;
  return box;
}

/** @param {ReportFlow} flow @param {ReportStep} step @param {ReportPicture | undefined} picture */
function stepStory(flow, step, picture) {
  const rung = rungWords[step.resolved_by ?? ""];
  return make("div", "",
    make("p", "quiet", factsText(`${step.file ?? flow.file}:${step.line}`, lookOf(step.status).word, timeText(step.duration_ms), rung && `found ${rung}`)),
    step.source && make("pre", "", make("span", "quiet", `${step.line} │ `), step.source),
    step.error && !isFlowsFailure(flow, step.error) && failureBox(step.error),
    (step.refusals ?? []).map((refusal) =>
      noteBox("refused", `Refused ${rungWords[refusal.rung] ?? ""}`.trim(), pairList([["element", refusal.element], ["why", refusal.reason]]))),
    step.heal && noteBox("healed", "Healed",
      pairList([["was", make("code", "", step.heal.from)], ["now", make("code", "", step.heal.to)], ["why", step.heal.reason]])),
    step.model_judged && noteBox("model", "Model-judged.", "This pass rests on the model's word alone."),
    (step.notes ?? []).map((note) => make("p", "note", note)),
    (step.model_calls ?? []).map((call) => callBox(call, !!picture && call.picture === picture.path)));
}

class Replay {
  /** @param {ReportFlow} flow */
  constructor(flow) {
    this.flow = flow;
    this.frames = flow.steps.flatMap((step, index) => picturesOf(flow, step).map((picture) => ({ index, picture })));
    // The replay's position: a step, and one of its frames or -1.
    this.index = 0;
    this.frame = -1;

    const longest = flow.steps.reduce((most, step) => Math.max(most, step.duration_ms), 1);
    this.buttons = flow.steps.map((step, index) => Object.assign(stepButton(step, longest), { onclick: () => this.showStep(index) }));
    this.list = make("div", "steps", this.buttons);
    this.previous = Object.assign(make("button", "", "← Previous"), { onclick: () => this.turn(-1) });
    this.next = Object.assign(make("button", "", "Next →"), { onclick: () => this.turn(1) });
    this.caption = make("span", "caption");
    this.caption.setAttribute("aria-live", "polite");
    this.stage = make("div", "");
    this.story = make("div", "story");
    const viewer = make("div", "viewer", make("div", "controls", this.previous, this.caption, this.next), this.stage);
    this.element = make("div", "replay", this.list, this.frames.length > 0 && viewer, this.story);
    this.element.onkeydown = (event) => this.press(event);
  }

  /** Goes to what a reader wants first: the failure, else a heal, else the first picture. */
  start() {
    const failed = this.flow.steps.findIndex((step) => isFlowsFailure(this.flow, step.error));
    const healed = this.flow.steps.findIndex((step) => step.heal);
    this.showStep([failed, healed, this.frames[0]?.index ?? 0].find((index) => index >= 0) ?? 0);
  }

  /** @param {number} index */
  showStep(index) {
    if (this.buttons[index]) this.show(index, this.frames.findIndex((frame) => frame.index === index));
  }

  /** @param {1 | -1} direction */
  neighbour(direction) {
    if (this.frame >= 0) return this.frame + direction;
    const earlier = this.frames.filter((frame) => frame.index < this.index).length;
    return direction > 0 ? earlier : earlier - 1;
  }

  /** @param {1 | -1} direction */
  turn(direction) {
    const frame = this.neighbour(direction);
    if (this.frames[frame]) this.show(this.frames[frame].index, frame);
  }

  /** @param {number} index @param {number} frame */
  show(index, frame) {
    const before = this.buttons[this.index];
    const button = this.buttons[index];
    const losesFocus = [before, this.stage, this.story].some((element) => element.contains(document.activeElement));
    before.tabIndex = -1;
    before.removeAttribute("aria-current");
    button.tabIndex = 0;
    button.setAttribute("aria-current", "step");
    Object.assign(this, { index, frame });

    const picture = this.frames[frame]?.picture;
    this.caption.textContent = picture ? `${frame + 1} of ${this.frames.length}: ${picture.caption}` : "No picture of this step";
    // Not `disabled`, which would drop the keyboard's focus.
    this.previous.setAttribute("aria-disabled", String(!this.frames[this.neighbour(-1)]));
    this.next.setAttribute("aria-disabled", String(!this.frames[this.neighbour(1)]));
    this.stage.replaceChildren(picture ? pictureView(this.flow, picture) : "");
    this.story.replaceChildren(stepStory(this.flow, this.flow.steps[index], picture));

    if (losesFocus) button.focus({ preventScroll: true });
    // Not scrollIntoView, which would move the page too.
    const lowest = button.offsetTop + button.offsetHeight - this.list.clientHeight;
    this.list.scrollTop = Math.min(Math.max(this.list.scrollTop, lowest), button.offsetTop);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    /** @type {Record<string, () => void>} */
    const moves = { ArrowLeft: () => this.turn(-1), ArrowRight: () => this.turn(1) };
    if (this.list.contains(document.activeElement)) {
      moves.ArrowUp = () => this.showStep(this.index - 1);
      moves.ArrowDown = () => this.showStep(this.index + 1);
      moves.Home = () => this.showStep(0);
      moves.End = () => this.showStep(this.buttons.length - 1);
    }
    if (!moves[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    moves[event.key]();
  }
}
