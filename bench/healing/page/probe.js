// Runs in every page of the benchmark. It sets the stage, and tells the server which element was acted on.

/**
 * @typedef {object} Trial
 * @property {string} report Where to post.
 * @property {"record" | "heal" | "removed"} pass
 * @property {string[]} right Selectors of the elements that do the job.
 * @property {string} mutation
 */

/**
 * @param {Trial} trial
 * @param {(element: Element) => string} describeScript
 * @param {() => string} listScript
 */
async function probe(trial, describeScript, listScript) {
  await drawn(trial.right);
  let right = trial.right.flatMap((selector) => {
    const matches = select(selector);
    if (matches.length !== 1) throw new Error(`${selector} has ${matches.length} matches`);
    return matches;
  });
  if (trial.pass === "record") {
    right[0].setAttribute("wanted", "");
    post(trial, { sighting: JSON.parse(describeScript(right[0])) });
    right = right.flatMap(withLabels);
  } else {
    if (trial.mutation) right = [mutate(trial.mutation, right[0])];
    right = right.flatMap(withLabels);
    if (trial.pass === "removed") right.forEach((element) => remove(element, trial.mutation));
    const controls = JSON.parse(listScript());
    const helper = Reflect.get(window, Symbol.for("rpa"));
    post(trial, { controls, right: controls.map((/** @type {{id: number}} */ { id }) => isAmong(right, helper.held(id))) });
  }
  // No action takes effect, so no link leaves the page.
  for (const type of ["pointerdown", "mousedown", "click", "input"]) {
    addEventListener(type, (event) => {
      if (!event.isTrusted) return;
      event.stopPropagation();
      if (type === "click") event.preventDefault();
      if (type === "click" || type === "input") post(trial, { acted: isAmong(right, /** @type {Element} */ (event.target)) ? "right" : "wrong" });
    }, true);
  }
}

/**
 * Waits until the selectors match and the page has stopped growing.
 * @param {string[]} selectors
 */
async function drawn(selectors) {
  const deadline = Date.now() + 20_000;
  for (let quiet = 0, last = -1; quiet < (selectors.length ? 2 : 10) && Date.now() < deadline;) {
    await new Promise((resolve) => setTimeout(resolve, 100));
    const count = document.querySelectorAll("*").length;
    quiet = count === last && document.readyState === "complete" && selectors.every((selector) => select(selector).length) ? quiet + 1 : 0;
    last = count;
  }
}

/**
 * @param {string} mutation
 * @param {Element} part The control, or something inside it.
 */
function mutate(mutation, part) {
  const control = part.closest("[role=button],[role=menuitem]") ?? part.closest("a,button") ?? part;
  control.setAttribute("followed", "");
  MUTATIONS[mutation](control);
  return /** @type {Element} */ (document.querySelector("[followed]"));
}

/**
 * @param {Element} element
 * @returns {Element[]}
 */
function withLabels(element) {
  if (element instanceof HTMLLabelElement && element.control) return [element, element.control];
  return [element, ...(element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type) ? element.labels ?? [] : [])];
}

/**
 * After a mutation the control's whole row goes, so that the next one moves into its place.
 * @param {Element} element
 * @param {string} mutation
 */
function remove(element, mutation) {
  ((mutation && mutation !== "unchanged" && element.closest("tr,li")) || element).remove();
}

/**
 * @param {Element[]} elements
 * @param {Element} target
 */
function isAmong(elements, target) {
  return elements.some((element) => element.contains(target));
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
