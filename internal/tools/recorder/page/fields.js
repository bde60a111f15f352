// Reports what fields, lists and file inputs hold.

// A file's bytes travel to Go as text.
const largestUploadBytes = 32 << 20;

/** @type {WeakSet<Element>} fields stay secret when the page shows their text */
const secretFields = new WeakSet();
/** @type {WeakSet<Element>} */
const filled = new WeakSet();
/** @type {Element | null} the input whose file chooser was opened last */
let chooserInput = null;
/** What a script does in answer to a click, it does on replay too. */
let handlingClick = false;
/** @type {{field: HTMLTextAreaElement, text: string} | null} what Enter has just made of a text area */
let lineBreak = null;

/** @param {Element} field */
function isSecret(field) {
  if (field.matches("[type=password], [autocomplete*=password], [autocomplete=one-time-code], [autocomplete=cc-number], [autocomplete=cc-csc]")) {
    secretFields.add(field);
  }
  return secretFields.has(field);
}

/** @param {Event} event */
function onInput(event) {
  const field = targetOf(event);
  if (field instanceof HTMLInputElement && field.type === "file") return (event.isTrusted || field === chooserInput) && reportUpload(field);
  // Assistive tools set lists and pickers by script. So does a widget for the hidden field that it stands in for.
  const isChosen = field instanceof HTMLSelectElement || rpa.isPicker(field);
  if (!event.isTrusted && !(isChosen && rpa.isVisible(field) && !rpa.isTiny(field) && !replaying && !handlingClick)) return;
  if (field instanceof HTMLSelectElement) {
    act("select", field, { texts: [...field.selectedOptions].map((option) => rpa.squash(option.label) || option.value) });
  } else if (rpa.hasValue(field) && rpa.takesText(field) && !editorOf(field)) {
    filled.add(field);
    const byEnter = keyIsDown && field instanceof HTMLTextAreaElement && /** @type {InputEvent} */ (event).inputType === "insertLineBreak";
    if (byEnter) lineBreak = { field, text: field.value };
    else act("fill", field, { text: field.value, secret: isSecret(field) });
  }
}

/** A grid's cell or a chat may take Enter and still let it break the line. The break is text only if it is still there at the next input. */
function settleLineBreak() {
  if (!lineBreak) return;
  const { field, text } = lineBreak;
  lineBreak = null;
  if (rpa.isVisible(field) && field.value === text) act("fill", field, { text, secret: isSecret(field), lineBreak: true });
}

/** @param {HTMLInputElement} input */
function reportUpload(input) {
  const files = [...(input.files ?? [])], upload = String(Math.random());
  if (!files.length) return;
  if (input.webkitdirectory) return cannotRecord("the upload of a folder");
  act("upload", input, { texts: files.map((file) => file.name), upload });
  if (files.reduce((sum, file) => sum + file.size, 0) > largestUploadBytes) return;
  holdUntil(Promise.all(files.map(base64Of)).then((contents) => report("files", null, { upload, contents }), () => {}));
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(file.size ? String(reader.result).replace(/^.*,/, "") : "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

/**
 * A page may send its form as soon as a file is chosen.
 * @param {Event} event
 */
function onFileChange(event) {
  const input = targetOf(event);
  if (!replaying && input.matches("input[type=file]")) holdBack(event, () => input.dispatchEvent(new Event("change", event)));
}

function watchFields() {
  listen("input", onInput);
  listen("change", onFileChange);
  onTrusted("click", () => ((handlingClick = true), later(() => (handlingClick = false), 0)));
  rpa.onMainWorld("chooser", (_, input) => {
    noteChange();
    catchUp();
    report("chooser");
    chooserInput = input;
    // The window hears nothing of an input outside the document, nor of a change inside a shadow root.
    if (!input?.isConnected) input?.addEventListener("input", onInput, true);
    if (input?.getRootNode() !== document) input?.addEventListener("change", onFileChange, true);
  });
  rpa.onMainWorld("picker", () => cannotRecord("the choice of a file or folder through the browser's file system access"));
}
