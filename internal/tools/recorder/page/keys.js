// Reports the keys that do something else than change a field's text.

const isMac = /Mac/.test(navigator.platform);
const namedKeys = /^(Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow(Left|Up|Right|Down)|ContextMenu|F([1-9]|1[0-2]))$/;
const keyCodes = /^(Key[A-Z]|Digit\d|Backquote|Minus|Equal|Backslash|Bracket(Left|Right)|Semicolon|Quote|Comma|Period|Slash)$/;
// The browser acts on these, unless the page takes them.
const browserKeys = /^(F([135-7]|1[0-2])|(Control|Shift)\+F5|Alt\+(Tab|ArrowLeft|ArrowRight|Home|d)|Control(OrMeta)?\+(Shift\+)?([-+=\d[\]dfghjlnopqrstw]|Tab|Page(Up|Down)))$/i;
// In a field these only move the caret or change the text.
const editingKeys = /(^|\+)(Backspace|Delete|Insert|Home|End|Arrow(Left|Right))$|^Control(OrMeta)?\+(Shift\+)?[acvxyz]$/i;
// In a code editor, any of these that is no editing key may run or save the code.
const commandKeys = /^((Control|Meta|Alt).*|Shift\+Enter|(Shift\+)?F\d+)$/;
const scrollingKeys = /^(Shift\+)?(Space|Home|End|Page(Up|Down)|Arrow\w+)$/;
const pasteKeys = /^(Control(OrMeta)?\+(Shift\+)?v|Shift\+Insert)$/i;

/** @type {{chord: string, at: number} | null} a letter that did nothing, as the first of a shortcut such as g, i does */
let leadingKey = null;

/**
 * A flow that was recorded on a Mac often runs on Linux.
 * @param {string} modifier
 */
function portableModifier(modifier) {
  return isMac && modifier === "Meta" ? "ControlOrMeta" : modifier;
}

/** @param {KeyboardEvent} event */
function isCharacter(event) {
  const composes = event.getModifierState("AltGraph") || (isMac && event.altKey && !event.metaKey);
  return [...event.key].length === 1 && (composes || !(event.ctrlKey || event.altKey || event.metaKey));
}

/**
 * @param {KeyboardEvent} event
 * @returns {string} nothing for a key that press does not have, such as a modifier alone
 */
function chordOf(event) {
  const isKnown = namedKeys.test(event.key) || /^[!-~]$/.test(event.key);
  const key = event.key === " " ? "Space" : isKnown ? event.key : event.key.length === 1 && keyCodes.test(event.code) ? event.code : "";
  if (!key || (isCharacter(event) && key !== "Space")) return key;
  return [...["Control", "Meta", "Alt", "Shift"].filter((name) => event.getModifierState(name)).map(portableModifier), key].join("+");
}

/**
 * Names the focused element for a key, before the page has handled that.
 * @param {Element} element
 * @returns {(kind: string, text: string) => void} reports what the key did
 */
function keyReporter(element) {
  const editor = editorOf(element), isField = rpa.hasValue(element) && !editor, isPage = element.matches("html, body") && !editor;
  if (!isField && !isPage) introduce(element);
  // A name that Go finds only after the key would describe what the key has made of the element.
  const focused = !isField && !introduced.get(element)?.done && element !== document.body;
  // In a field, these keys choose from suggestions.
  const early = changedLate, chooses = /^(Enter|Tab|Arrow(Up|Down))$/;
  return (kind, text) => act(kind, isPage ? null : element, { text, focused, early: early && kind === "press" && (!(isField || editor) || chooses.test(text)) });
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} target
 */
function onKey(event, target) {
  if (event.altKey && event.code === "KeyA" && !event.ctrlKey) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return hovered?.isConnected ? assertOn(hovered) : undefined;
  }
  const chord = chordOf(event), editor = editorOf(target);
  if (event.isComposing) return;
  if (editor && isCharacter(event)) return typeInEditor(editor, event.key, true);
  if (!chord) return;
  if (!/^[a-z]$/.test(chord)) leadingKey = null;
  if (editor && commandKeys.test(chord) && !editingKeys.test(chord)) checkCode();
  const send = keyReporter(editor ?? target), before = countChanges(), pressIt = () => send("press", chord);
  const ifTaken = () => afterEvent(() => event.defaultPrevented && pressIt());
  // What a key does to a canvas cannot be seen.
  const hasEffect = () => event.defaultPrevented || countChanges() > before || lastPointerAction?.element instanceof HTMLCanvasElement;
  scrollsByHand = !editor && scrollingKeys.test(chord) && target.matches("html, body, a, button");
  if (editor) edited.add(editor);
  if (pasteKeys.test(chord) || browserKeys.test(chord)) ifTaken();
  else if (editor) pressIt();
  else if (target.matches("input:not([type=button], [type=submit], [type=reset], [type=image]), textarea, select")) {
    const isEmpty = rpa.takesText(target) && !rpa.valueOf(target);
    if (isCharacter(event) || (editingKeys.test(chord) && !(isEmpty && chord === "Backspace"))) return;
    if (/^Arrow/.test(chord) && rpa.suggests(target)) pressIt();
    else if (/^(Shift\+)?Tab$/.test(chord) && !filled.delete(target)) ifTaken();
    else if (/^(Shift\+)?(Tab|Backspace|Arrow\w+|Page\w+)$/.test(chord)) ifAnswered(before, pressIt);
    else pressIt();
  } else if (/^(Shift\+)?Tab$/.test(chord)) ifTaken();
  else if (scrollsByHand && !(chord === "Space" && target.matches("button"))) afterEvent(() => hasEffect() && pressIt());
  else if (isCharacter(event) && chord !== "Space") afterEvent(() => onLetter(chord, hasEffect(), send));
  else pressIt();
}

/**
 * Letters outside a field may be a password that has missed its field, so only those that the page takes at once are steps.
 * @param {string} chord
 * @param {boolean} taken
 * @param {(kind: string, text: string) => void} send
 */
function onLetter(chord, taken, send) {
  const leading = leadingKey;
  leadingKey = taken ? null : { chord, at: performance.now() };
  if (taken && leading && performance.now() - leading.at < 1000) send("press", leading.chord);
  if (taken) send("press", chord);
}

function watchKeys() {
  onTrusted("keydown", onKey);
  onTrusted("focusin", (_, target) => {
    isSecret(target);
    // A click names its own subject.
    if (!press || !rpa.encloses(target, press.subject)) introduceAnew(target);
  });
}
