// Runs in every page of the benchmark. It prepares the page for one case at a time, and reports which element was acted on.

/**
 * @typedef {object} Trial
 * @property {string} report Where to post.
 * @property {string} pass "learn", "heal" or "removed".
 * @property {Record<string, string[]>} cases For each case, the selectors of the elements that do its job.
 * @property {string} mutation
 */

// No action reaches the application, so its cases can share the page.
const BLOCKED = ("pointerover pointerenter pointermove pointerdown pointerup mouseover mouseenter mousemove mousedown mouseup click " +
  "focus focusin blur focusout keydown keypress keyup beforeinput input change").split(" ");

/**
 * Returns the function that prepares a case. That function says whether the page's elements differ from those of the case before.
 * @param {Trial} trial
 */
function probe(trial) {
  const ready = drawn(Object.values(trial.cases).flat()).then(() => markCases(trial.cases));
  /** @type {(() => void)[]} */
  let undo = [];
  let current = "";
  let lastPass = "";
  let mutated = false;
  for (const type of BLOCKED) {
    addEventListener(type, (event) => {
      if (!event.isTrusted || !current) return;
      event.stopPropagation();
      if (type === "click" || type === "mousedown") event.preventDefault();
      if (type === "click" || type === "input") {
        post(trial, { case: current, acted: /** @type {Element} */ (event.target).closest("[right]") ? "right" : "wrong" });
      }
    }, true);
  }
  return async (/** @type {string} */ id, pass = trial.pass) => {
    await ready;
    let changed = undo.length > 0 || pass !== lastPass;
    lastPass = pass;
    undo.reverse().forEach((step) => step());
    undo = [];
    current = id;
    const mutation = pass === "learn" ? "" : trial.mutation;
    if (mutation && !mutated) {
      mutate(mutation);
      changed = mutated = true;
    }
    const own = [...document.querySelectorAll(`[cases~="${id}"]`)];
    const right = own.flatMap(withLabels);
    markOnly("wanted", pass === "learn" ? own : []);
    markOnly("right", right);
    if (mutation === "reorder") undo.push(reverseAround(own[0]));
    if (pass === "removed") undo.push(...right.map((element) => remove(element, mutation)));
    scrollTo({ left: 0, top: 0, behavior: "instant" });
    return changed || undo.length > 0;
  };
}

/**
 * Waits until the selectors match and the page has stopped growing.
 * @param {string[]} selectors
 */
async function drawn(selectors) {
  const deadline = Date.now() + 30_000;
  for (let quiet = 0, last = -1; Date.now() < deadline;) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    const count = document.querySelectorAll("*").length;
    const moving = document.getAnimations().some((animation) => animation instanceof CSSTransition);
    quiet = count === last && document.readyState === "complete" && !moving ? quiet + 1 : 0;
    last = count;
    if (quiet >= 4 && selectors.every((selector) => select(selector).length)) return;
  }
}

/** @param {Record<string, string[]>} cases */
function markCases(cases) {
  for (const [id, selectors] of Object.entries(cases)) {
    for (const selector of selectors) {
      const matches = select(selector);
      if (matches.length !== 1) throw new Error(`${selector} has ${matches.length} matches`);
      addCases(matches[0], id);
    }
  }
}

/**
 * @param {Element} element
 * @param {string} ids
 */
function addCases(element, ids) {
  element.setAttribute("cases", `${element.getAttribute("cases") ?? ""} ${ids}`);
}

/**
 * @param {string} name
 * @param {Element[]} elements
 */
function markOnly(name, elements) {
  for (const element of document.querySelectorAll(`[${name}]`)) element.removeAttribute(name);
  for (const element of elements) element.setAttribute(name, "");
}

/**
 * A case may name the icon or text of a button. After a mutation, the whole button counts as right.
 * @param {string} mutation
 */
function mutate(mutation) {
  for (const part of document.querySelectorAll("[cases]")) {
    const ids = part.getAttribute("cases") ?? "";
    part.removeAttribute("cases");
    let whole = part.closest("[role=button],[role=menuitem]") ?? part.closest("a,button") ?? part;
    for (let up = whole.parentElement; up && isClickableWrapper(up, whole); up = up.parentElement) whole = up;
    addCases(whole, ids);
  }
  MUTATIONS[mutation]?.();
}

/**
 * @param {Element} outer
 * @param {Element} inner
 */
function isClickableWrapper(outer, inner) {
  const text = inner.textContent?.trim();
  return !!text && outer.textContent?.trim() === text && getComputedStyle(outer).cursor === "pointer";
}

/**
 * @param {Element} element
 * @returns {Element[]}
 */
function withLabels(element) {
  if (element instanceof HTMLLabelElement) {
    // A label that is tied to no field still stands for the field that repeats its text.
    const field = element.control ?? document.querySelector(`input[aria-label="${CSS.escape(element.textContent?.trim() ?? "")}"]`);
    return field ? [element, field] : [element];
  }
  return [element, ...(element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type) ? element.labels ?? [] : [])];
}

/**
 * After a mutation the control's whole row goes, so that the next one moves into its place. Returns how to undo it.
 * @param {Element} element
 * @param {string} mutation
 */
function remove(element, mutation) {
  const gone = (mutation && mutation !== "unchanged" && element.closest("tr,li")) || element;
  const place = document.createComment("");
  gone.replaceWith(place);
  return () => place.replaceWith(gone);
}

/**
 * The request blocks, so the server knows of an action before the step that sent it ends.
 * @param {Trial} trial
 * @param {object} facts
 */
function post(trial, facts) {
  const request = new XMLHttpRequest();
  request.open("POST", trial.report, false);
  request.send(JSON.stringify(facts));
}
