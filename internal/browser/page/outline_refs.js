// Finds the element that a model means by a ref or a name from the outline.

/**
 * A hash of what makes the element the one that was meant. A list that reuses its elements for other rows changes it.
 * @param {Element} element
 * @param {Map<Element, string>} rows
 */
function markOf(element, rows) {
  let hash = 0;
  for (const character of lookOf(element, rows)) hash = (Math.imul(hash, 31) + (character.codePointAt(0) ?? 0)) | 0;
  return hash;
}

/**
 * The element of a ref, or where the page has drawn it anew, the only one that is just like it.
 * @param {{id: number, mark: number, unique: boolean}} ref
 */
function refElement({ id, mark, unique }) {
  const element = held(id), rows = new Map();
  if (element && markOf(element, rows) === mark) return summarize(element);
  const alike = unique ? outlineLines().flatMap((line) => (line.element && markOf(line.element, rows) === mark ? [line.element] : [])) : [];
  return alike.length === 1 ? summarize(alike[0]) : null;
}

/**
 * @param {Element} element
 * @param {string} kind
 */
function controlFor(element, kind) {
  const control = suitedTo(element, kind);
  return control && summarize(control);
}

/**
 * Whether a press on what was hit reaches the held element.
 * @param {Element} hit
 * @param {number} id
 */
function pressReaches(hit, id) {
  const element = held(id);
  return element !== null && (encloses(element, hit) || controlOf(hit) === element);
}

/** @param {string} text */
function wordsOf(text) {
  return text.toLowerCase().split(/[^\p{L}\p{M}\p{N}]+/u).filter(Boolean);
}

/**
 * The controls that the outline lists under this name. A part of a name is no match: Subscribe is not Unsubscribe.
 * With no name they are those of the role that have none, or else all of the role.
 * @param {{role: string, name: string, inRow: boolean}} wanted
 */
function controlsNamed({ role, name, inRow }) {
  /** @param {string} text */
  const fold = (text) => asRead(text).toLowerCase().replace(/[\s:*]+$/, "");
  const controls = outlineLines().filter((line) => line.element && (!groupRole.test(line.role) || line.role === role));
  const named = controls.filter((line) => fold(line.name) === fold(name)), ofRole = named.filter((line) => line.role === role);
  // The words beside a checkbox, in a label that is not tied to it, may be there to be clicked themselves.
  const ofAnyRole = named.filter(({ element }) => !element || checkedState(element) === null || fold(nameOf(element)) === fold(name));
  // A row's one button may have a name although buttons elsewhere have none.
  const fitting = name ? (ofRole.length ? ofRole : ofAnyRole) : ofRole.length && !inRow ? ofRole : controls.filter((line) => line.role === role);
  return fitting.flatMap(({ element }) => (element ? [summarize(element)] : []));
}

/**
 * Says of each of these like controls whether its own row, card or section holds all the words.
 * @param {{ids: number[], row: string}} query
 */
function standInRow({ ids, row }) {
  const controls = ids.map(held);
  return controls.map((control) => {
    if (!control) return false;
    const line = lineage(control);
    const shared = line.findIndex((at) => controls.some((other) => other && other !== control && encloses(at, other)));
    const own = shared < 0 ? line : line.slice(0, shared);
    const around = own.find((at) => at.matches("tr, li, article, [role=row], [role=listitem]")) ?? own[own.length - 1] ?? control;
    const words = new Set(wordsOf(wordsIn(around)));
    return wordsOf(row).every((word) => words.has(word));
  });
}
