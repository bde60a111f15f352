// Lets Go ask for an action's outcome while its input is still on the way, which hides one round trip.

/** @type {{watch: Watch, type: string} | null} */
let lastInput = null;
/** @type {{type: string, ticket: string, resolve: (value?: unknown) => void} | null} */
let awaitedInput = null;

function listenForLastEvents() {
  for (const type of ["click", "beforeinput", "change"]) {
    addEventListener(type, (event) => {
      // A change counts only if assign sent it.
      if (watch?.verdict !== "landed" || event.isTrusted === (type === "change") || (type === "change" && watch.input !== "text")) return;
      lastInput = { watch, type };
      if (awaitedInput?.type === type) stopAwaitingInput(awaitedInput.ticket);
    }, true);
  }
}

/**
 * finish, once the page has handled an event of this type, or Go has given up on one.
 * @param {number} id
 * @param {string} type
 * @param {string} ticket
 */
async function finishAfter(id, type, ticket) {
  if (lastInput?.watch !== watch || lastInput.type !== type) {
    await new Promise((resolve) => (awaitedInput = { type, ticket, resolve }));
    // The page's own handlers have yet to run.
    await nextTask();
  }
  return finish(id);
}

/** @param {string} ticket */
function stopAwaitingInput(ticket) {
  if (awaitedInput?.ticket !== ticket) return;
  awaitedInput.resolve();
  awaitedInput = null;
}
