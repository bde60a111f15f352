// A flow's replay: its steps, and the chosen step's pictures and details.

const deepestIndent = 6;

/** @type {Record<string, string>} */
const methodWords = { lock: "from the lock file", local: "by local scoring", vision: "by the model" };

/**
 * Every picture of a step, each once.
 * @param {ReportStep} step
 */
function picturesOf(step) {
  const pictures = [...(step.pictures ?? [])];
  /** @param {string | undefined} path @param {string} caption */
  const add = (path, caption) => {
    if (path && !pictures.some((picture) => picture.path === path)) pictures.push({ path, caption });
  };
  for (const call of step.model_calls ?? []) add(call.picture, `shown to the model (${call.purpose})`);
  // A use step has the failure of the step inside it, which has the picture.
  if (step.verb !== "use") add(step.error?.screenshot, "at the failure");
  return pictures;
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
    step.file && make("span", "file quiet", fileName(step.file)),
    step.heal && make("span", "badge healed", "healed"),
    step.refusals && make("span", "badge refused", "refused"),
    step.model_calls && make("span", "badge model", step.model_judged ? "model-judged" : "model"),
    make("span", "time quiet", timeText(step.duration_ms)));
  button.style.setProperty("--share", `${(100 * step.duration_ms) / longest}%`);
  button.style.setProperty("--depth", String(Math.min(step.depth ?? 0, deepestIndent)));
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
function stepDetails(flow, step, picture) {
  const method = methodWords[step.resolved_by ?? ""];
  return make("div", "",
    make("p", "quiet", factsText(`${step.file ?? flow.file}:${step.line}`, styleOf(step.status).word, timeText(step.duration_ms), method && `found ${method}`)),
    step.source && make("pre", "", make("span", "quiet", `${step.line} │ `), step.source),
    step.error && step !== flow.steps[flow.failed_step] && failureBox(step.error),
    (step.refusals ?? []).map((refusal) =>
      noteBox("refused", `Refused ${methodWords[refusal.rung] ?? ""}`.trim(), pairList([["element", refusal.element], ["why", refusal.reason]]))),
    step.heal && noteBox("healed", `Healed ${method ?? ""}`.trim(),
      pairList([["was", make("code", "", step.heal.from)], ["now", make("code", "", step.heal.to)], ["why", step.heal.reason]])),
    step.model_judged && noteBox("model", "Model-judged.", "This pass rests on the model's word alone."),
    (step.notes ?? []).map((note) => make("p", "note", note)),
    (step.model_calls ?? []).map((call) => callBox(call, !!picture && call.picture === picture.path)));
}

class Replay {
  /** @param {ReportFlow} flow */
  constructor(flow) {
    this.flow = flow;
    this.frames = flow.steps.flatMap((step, index) => picturesOf(step).map((picture) => ({ index, picture })));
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
    this.strip = make("div", "thumbnails");
    this.story = make("div", "story");
    const viewer = make("div", "viewer", make("div", "controls", this.previous, this.caption, this.next), this.stage, this.strip);
    this.element = make("div", "replay", this.list, this.frames.length > 0 && viewer, this.story);
    this.element.onkeydown = (event) => this.press(event);
  }

  /** Goes to what a reader wants first: the failure, else a heal, else a refusal, else the first picture. */
  start() {
    const { steps, failed_step: failed } = this.flow;
    const wanted = [failed, steps.findIndex((step) => step.heal), steps.findIndex((step) => step.refusals), this.frames[0]?.index];
    this.showStep(wanted.find((index) => index >= 0) ?? 0);
  }

  /** @param {number} index */
  reveal(index) {
    this.showStep(index);
    this.buttons[index].focus({ preventScroll: true });
    this.story.scrollIntoView({ block: "nearest" });
  }

  /**
   * Shows a step at the difference that a compare found, else at its first picture.
   * @param {number} index
   */
  showStep(index) {
    const own = this.framesOf(index);
    if (this.buttons[index]) this.show(index, own.find((frame) => this.frames[frame].picture.caption === "difference") ?? own[0] ?? -1);
  }

  /** @param {number} index of a step */
  framesOf(index) {
    return this.frames.flatMap((frame, at) => (frame.index === index ? [at] : []));
  }

  /**
   * A step's pictures side by side, where it has several.
   * @param {number} index
   */
  thumbnails(index) {
    const own = this.framesOf(index);
    return own.length < 2 || this.flow.worker?.out ? [] : own.map((frame) => {
      const { path, caption } = this.frames[frame].picture;
      const image = Object.assign(make("img", ""), { loading: "lazy", src: addressOf(path), alt: "", onerror: () => image.remove() });
      const button = Object.assign(make("button", "", image, make("span", "", caption)), { title: caption, tabIndex: -1, onclick: () => this.show(index, frame) });
      button.setAttribute("aria-pressed", String(frame === this.frame));
      return button;
    });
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
    const losesFocus = [before, this.stage, this.strip, this.story].some((element) => element.contains(document.activeElement));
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
    this.strip.replaceChildren(...this.thumbnails(index));
    this.story.replaceChildren(stepDetails(this.flow, this.flow.steps[index], picture));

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
