// Rich text and code are recorded key by key, since their text alone says nothing of paragraphs, formatting or the caret.

const formatting = ["h1", "h2", "h3", "h4", "p", "li", "blockquote", "b", "strong", "i", "em", "u", "s", "code", "a",
  "span[style*=font-weight]", "span[style*=font-style]", "span[style*=text-decoration]"];
const longestCheckedText = 2000;
// The lines of CodeMirror 5 and 6, Ace and Monaco. What else collects keys, as a terminal does, shows more than was typed.
const codeLines = [".CodeMirror-line", ".cm-line", ".ace_line", ".view-line"];

/** @type {Set<Element>} the editors that the person has used since they were last checked */
const edited = new Set();
/** @type {WeakMap<Element, string>} the code that the flow has checked since the last typing in an editor */
const checkedCode = new WeakMap();
let keyIsDown = false;
/** Whether the key in progress has been reported as text. */
let keyTyped = false;
/** What the person last copied in this document. A replay's clipboard holds that too. */
let copied = "";

/**
 * The editor that the element is, or is a part of.
 * @param {Element} element
 */
function editorOf(element) {
  if (rpa.isKeyCollector(element)) return element;
  if (!(element instanceof HTMLElement) || !element.isContentEditable || rpa.hasValue(element)) return null;
  const host = rpa.editingHost(element);
  return host === document.documentElement ? document.body : host;
}

/**
 * @param {Element} editor
 * @param {string} text
 * @param {boolean} [byKey]
 */
function typeInEditor(editor, text, byKey = false) {
  keyTyped = byKey;
  checkedCode.delete(editor);
  edited.add(editor);
  if (text) keyReporter(editor)("type", text);
}

/**
 * Follows the changes that come with no key of their own.
 * @param {InputEvent} event
 * @param {Element} target
 */
function onEdit(event, target) {
  const editor = editorOf(target);
  if (!editor) return;
  if (event.inputType === "insertText" && !keyTyped) typeInEditor(editor, event.data ?? "");
  else if (event.inputType === "insertReplacementText") cannotRecord("a correction by the spelling checker");
  else if (/^(history|deleteByCut|format)/.test(event.inputType) && !keyIsDown) cannotRecord("an edit from the browser's menu");
  keyTyped = false;
}

/**
 * @param {ClipboardEvent} event
 * @param {Element} target
 */
function onPaste(event, target) {
  const editor = editorOf(target), { types = [] } = event.clipboardData ?? {}, text = event.clipboardData?.getData("text/plain") ?? "";
  if (types.includes("Files")) return cannotRecord("a paste of a file or a picture");
  if (!editor && rpa.hasValue(target)) return;
  if (copied && rpa.squash(text) === rpa.squash(copied)) keyReporter(editor ?? target)("press", `${portableModifier(isMac ? "Meta" : "Control")}+v`);
  else if (editor && !types.includes("text/html") && !text.includes("\n")) typeInEditor(editor, text);
  else cannotRecord("a paste from outside the page");
}

/** @param {ClipboardEvent} event */
function onCopy(event) {
  copied = keyIsDown ? String(getSelection()) : "";
  // An editor or a grid fills the clipboard by itself.
  addEventListener(event.type, () => (copied = (keyIsDown && event.clipboardData?.getData("text/plain")) || copied), { once: true });
}

/** @param {Element} element */
function isInToolbar(element) {
  return (element.closest("[role=toolbar], [class*=toolbar i]")?.clientHeight ?? Infinity) < 2 * largestIcon;
}

/** @param {Element} editor */
function isCode(editor) {
  return rpa.isKeyCollector(editor) || editor.matches(".cm-content");
}

/** A toolbar runs or saves code, but formats rich text, which may have been selected without any key. */
function useToolbar() {
  checkCode();
  const focused = rpa.focusedElement(), editor = focused && editorOf(focused);
  if (editor && !isCode(editor)) edited.add(editor);
}

/** Keys and points may give other text on replay, so the flow checks what the person got before it goes on. */
function checkEditors() {
  checkCode();
  for (const editor of [...edited]) {
    const text = editor.isConnected && rpa.isSeen(editor) ? rpa.seenText(editor) : "";
    if (!text || text.length > longestCheckedText) continue;
    /** @param {string} selector */
    const parts = (selector) => [...editor.querySelectorAll(selector)].filter((part) => rpa.isSeen(part));
    const selector = formatting.filter((tag) => parts(tag).length > (tag === "p" ? 1 : 0)).join(", ");
    catchUp();
    introduceAnew(editor);
    report("assert", editor, { read: "editor", text, selector, texts: selector ? parts(selector).map((part) => rpa.seenText(part)) : [] });
  }
  edited.clear();
}

/** A suggestion that comes at another moment on replay changes what the same keys write. */
function checkCode() {
  for (const editor of [...edited].filter(isCode)) {
    edited.delete(editor);
    const surface = rpa.surfaceOf(editor), selector = codeLines.find((lines) => surface.querySelector(lines));
    if (!selector || !surface.isConnected) continue;
    const texts = [...surface.querySelectorAll(selector)].filter((line) => rpa.isSeen(line)).map((line) => rpa.seenText(line));
    const code = texts.join("\n");
    if (!code.trim() || code === checkedCode.get(editor)) continue;
    checkedCode.set(editor, code);
    catchUp();
    // A key is not held back, so a new name could describe what it has made of the page. The one that took the typing holds.
    if (surface === rpa.focusedElement() && keyIsDown) introduce(surface);
    else introduceAnew(surface);
    // Monaco keeps its lines in the order that it drew them.
    report("assert", surface, { read: "editor", code: true, unordered: selector === ".view-line", text: texts.join(" "), selector, texts });
  }
}

function watchEditors() {
  onTrusted("keydown", () => (keyIsDown = true));
  onTrusted("keyup", () => (keyIsDown = keyTyped = false));
  onTrusted("beforeinput", onEdit);
  listen("compositionend", (event) => {
    const editor = editorOf(targetOf(event));
    if (editor) typeInEditor(editor, event.data);
  });
  onTrusted("paste", onPaste);
  onTrusted("copy", onCopy);
  onTrusted("cut", onCopy);
  // Scrolling has an editor draw other lines, and is no step.
  onTrusted("wheel", checkCode);
  // An editor in a frame sees no press outside it.
  listen("blur", (event) => event.target === window && window !== top && checkEditors());
}
