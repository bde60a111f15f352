// The functions that Go calls, which each return one JSON string, and the search for the controls most like a given one.

const MAX_OTHERS = 6;
const SAME_NAME = 4; // what likenessTo gives for the same name
const BIG_PAGE = 2500; // elements
const REACH = 300; // elements
const NEIGHBOURS = 3; // controls on each side

// The synonyms of meaning.go that pages use as names. A control that has one is a twin of those that have another.
const SYNONYMS = Object.entries({
  login: /\b(log|sign) ?[io]n\b/, logout: /\b(log|sign) ?(out|off)\b/, register: /\bsign ?up\b|^create (an )?account$/, delete: /\b(remove|trash)\b/, previou: /\bprev\b/,
  refresh: /\b(reload|sync)\b/, setting: /\bpreference\b/, close: /\bdismis\b|^[×✕✖]$/, image: /\b(picture|photo)\b/, cart: /\b(basket|bag)\b/,
  email: /\b(e )?mail\b/, phone: /\btel(ephone)?\b/,
});

/** @param {string} name */
function plain(name) {
  const words = name.toLowerCase().replace(/[!-/:-@]+|s\b/g, " ").trim() || name;
  return words.length > 40 ? words : SYNONYMS.reduce((text, [word, others]) => text.replace(others, word), words);
}

/**
 * Twins are controls with the same key: their own names and icons do not tell them apart.
 * @param {Subject} subject
 */
function twinKey({ element, holder }) {
  const role = holder ? "part" : familyOf(element);
  return `${role} ${plain(namesOf(element)[0] ?? "") || iconOf(element) || drawingOf(element) || attribute(element, "class")}`;
}

/**
 * @param {Subject} subject
 * @param {Element[]} twins The twins that stand before and after it.
 */
function describe(subject, twins) {
  const control = subject.element;
  const box = boxOf(surfaceOf(control) ?? control);
  const whole = lineage(control);
  const dialog = whole.slice(1).find(isDialog);
  // The page behind a dialog says nothing about the controls in it.
  const line = dialog ? whole.slice(0, whole.indexOf(dialog)) : whole;
  const month = monthOf(line);
  const { heading, title } = month ? { heading: month, title: headingsOf(line).heading } : headingsOf(line);
  const former = headingsOf(whole, true);
  const [name, ...aliases] = namesOf(control);
  return {
    role: roleOf(control),
    tag: control.localName,
    type: control instanceof HTMLInputElement ? control.type : "",
    name, aliases,
    mainText: mainTextOf(control),
    showsText: textsOf(control).some(hasWords),
    caption: captionOf(control),
    icon: iconOf(control),
    shape: shapeOf(control),
    drawing: drawingOf(control),
    ids: idsOf(control),
    keys: keysOf(control),
    refs: refsOf(control),
    address: addressOf(control),
    classes: tidy(attribute(control, "class")),
    part: !!subject.holder,
    holder: holderTextsOf(subject),
    ...nearOf(line),
    scope: scopeOf(line, twins),
    heading: heading || (dialog ? titleOfDialog(dialog) : ""),
    title,
    anyHeading: former.heading === heading && former.title === title ? "" : `${former.heading} ${former.title}`,
    inDialog: !!dialog,
    dialog: dialog ? titleOfDialog(dialog) : "",
    column: columnOf(line, box),
    area: areaOf(whole),
    listed: isListed(line),
    twin: twins.length > 0,
    disabled: control.matches(":disabled,[aria-disabled=true]"),
    x: Math.round(box.x + box.width / 2 + scrollX),
    y: Math.round(box.y + box.height / 2 + scrollY),
  };
}

/** @param {Subject[]} subjects In document order. */
function describeAll(subjects) {
  /** @type {Map<string, number>} */
  const last = new Map();
  /** @type {Element[][]} */
  const twins = subjects.map(() => []);
  subjects.forEach((subject, i) => {
    const key = twinKey(subject);
    const before = last.get(key);
    if (before !== undefined) {
      twins[before].push(subject.element);
      twins[i].push(subjects[before].element);
    }
    last.set(key, i);
  });
  return subjects.map((subject, i) => describe(subject, twins[i]));
}

const controlsAround = memo((/** @type {Element} */ control) => {
  const like = control.matches(CONTROLS) ? "" : `,${CSS.escape(control.localName)}${control.classList[0] ? `.${CSS.escape(control.classList[0])}` : ""}`;
  const selector = (isPressed(control) ? MAYBE_CONTROLS : CONTROLS) + like;
  const [text, hasNoRole] = [control.textContent?.trim(), roleOf(control) === "element"];
  // Only its style shows that an element with no role is clickable. That is slow to read, so it is read where a mix-up is likely.
  const test = (/** @type {Element} */ element) => element.matches(selector) ||
    ((hasNoRole || (!!text && element.childElementCount < 4 && element.textContent?.trim() === text)) && isClickable(element));
  return isBigPage() ? findAround(control, test) : findDeep(document, test);
});

/** @param {Element} control */
function familyOf(control) {
  return isPressed(control) ? "button" : roleOf(control);
}

/**
 * Whether a control of another family has the same name, as a checkbox and a tab may.
 * @param {Element} control
 */
function hasNamesake(control) {
  const name = plain(namesOf(control)[0] ?? "");
  return !!name && controlsAround(control).some((other) =>
    familyOf(other) !== familyOf(control) && quickNamesOf(other).includes(name) && isCandidate(other));
}

/**
 * The controls or parts that could be mistaken for one, itself among them, in document order.
 * @param {Subject} subject
 * @returns {Subject[]}
 */
function rivalsOf(subject) {
  const control = subject.element;
  const all = controlsAround(control);
  const at = all.indexOf(control);
  const likeness = likenessTo(control);
  const ranked = all.map((other, i) => ({ i, rank: i === at ? -1 : likeness(other) })).filter(({ rank }) => rank >= 0)
    .sort((a, b) => b.rank - a.rank || Math.abs(a.i - at) - Math.abs(b.i - at));
  const shown = [];
  for (const rival of ranked) {
    const other = all[rival.i];
    if (shown.filter(({ rank }) => rank === rival.rank).length === MAX_OTHERS) continue;
    const isWrapper = other === subject.holder || wraps(other, control) || wraps(control, other);
    if (surfaceOf(other) && !isEcho(other) && !isWrapper && shown.push(rival) === 2 * MAX_OTHERS) break;
  }
  // The rows of one list must not crowd out a control of another kind that has the same name.
  const odd = shown.slice(MAX_OTHERS).find(({ rank }) => rank >= SAME_NAME);
  const chosen = [...shown.slice(0, odd ? MAX_OTHERS - 1 : MAX_OTHERS), ...(odd ? [odd] : [])].map(({ i }) => i);
  chosen.sort((a, b) => a - b);
  const subjectAt = (/** @type {number} */ i) => ({ element: all[i], holder: subject.holder && subjectOf(all[i]).holder });
  return [...chosen.filter((i) => i < at).map(subjectAt), subject, ...chosen.filter((i) => i > at).map(subjectAt)];
}

function isBigPage() {
  return !!document.getElementsByTagName("*").item(BIG_PAGE);
}

/**
 * The matches close to a control and at both ends of the page, so that a long table costs no more than a short one.
 * @param {Element} control
 * @param {(element: Element) => boolean} test
 */
function findAround(control, test) {
  const walk = (/** @type {Element} */ from, /** @type {"nextNode" | "previousNode"} */ step) => {
    const walker = document.createTreeWalker(from.getRootNode(), NodeFilter.SHOW_ELEMENT);
    walker.currentNode = from;
    const found = [];
    for (let n = 0; n < REACH && walker[step](); n++) {
      const element = /** @type {Element} */ (walker.currentNode);
      if (test(element)) found.push(element);
    }
    return step === "nextNode" ? found : found.reverse();
  };
  /** @type {Element} */
  let last = document.body;
  while (last.lastElementChild) last = last.lastElementChild;
  const close = new Set([...walk(control, "previousNode"), control, ...walk(control, "nextNode")]);
  const far = (/** @type {Element[]} */ found) => found.filter((element) => !close.has(element));
  return [...new Set([...far(walk(document.body, "nextNode")), ...close, ...far(walk(last, "previousNode"))])];
}

/** @param {Element} control */
function isPressed(control) {
  return /^(button|link|element|tab|menuitem|option|treeitem)$/.test(roleOf(control));
}

/**
 * A quick measure of how much other controls resemble one. It reads no positions.
 * @param {Element} control
 * @returns {(other: Element) => number}
 */
function likenessTo(control) {
  const drawn = (/** @type {Element} */ element) => element.firstElementChild?.getAttribute("class");
  const column = (/** @type {Element} */ element) => {
    const cell = element.closest("td,[role=cell],[role=gridcell]");
    return cell && [...(cell.parentElement?.children ?? [])].indexOf(cell);
  };
  const own = {
    column: column(control), drawn: drawn(control), family: familyOf(control), caption: captionOf(control),
    classes: attribute(control, "class"), address: addressOf(control),
  };
  const name = plain(namesOf(control)[0] ?? "");
  const words = name.split(" ").filter(Boolean).slice(0, 8);
  return (other) => {
    if (familyOf(other) !== own.family) return -10;
    const names = quickNamesOf(other);
    const shared = words.filter((word) => names.some((text) => text.includes(word))).length / (words.length || 1);
    return ((name ? names.includes(name) : !names.length) ? SAME_NAME : 0) + 3 * shared +
      (own.address && addressOf(other) === own.address ? 3 : 0) + (own.drawn && drawn(other) === own.drawn ? 2 : 0) +
      (attribute(other, "class") === own.classes ? (name ? 0.4 : 2.5) : 0) +
      (own.column !== null && column(other) === own.column ? 0.5 : 0) + (own.caption && captionOf(other) === own.caption ? 0.6 : 0);
  };
}

/** @param {Element} control */
function quickNamesOf(control) {
  const names = [tidy((labelOf(control) ?? control).textContent)];
  for (const element of [control, control.firstElementChild ?? control]) {
    for (const name of element.getAttributeNames()) {
      if (/label$|title$|tip$|^(placeholder|alt)$/.test(name) || (name === "value" && element.matches("input"))) names.push(attribute(element, name));
    }
  }
  return (names.some(Boolean) ? names : [wrapperLabelOf(control)]).filter(Boolean).map(plain);
}

/**
 * The names, or else the captions or icons, of the controls just before and after one.
 * @param {Element} control
 */
function neighboursOf(control) {
  return /** @type {const} */ (["previousNode", "nextNode"]).flatMap((step) => {
    const walker = document.createTreeWalker(control.getRootNode(), NodeFilter.SHOW_ELEMENT);
    walker.currentNode = control;
    const names = [];
    for (let n = 0; n < REACH && names.length < NEIGHBOURS && walker[step](); n++) {
      const other = /** @type {Element} */ (walker.currentNode);
      if (isCandidate(other)) names.push(namesOf(other)[0] || captionOf(other) || iconOf(other));
    }
    return names;
  });
}

/**
 * Runs one call from Go. The page may have changed by the next one, so no cached result outlives it.
 * @param {() => unknown} compute
 */
function answer(compute) {
  try {
    return JSON.stringify(compute(), (_, value) => (value && value.length !== 0 ? value : undefined));
  } catch (cause) {
    return JSON.stringify({ error: String(cause) }); // Go decides whether the step can do without the answer.
  } finally {
    clearCaches();
  }
}

/**
 * Older fingerprints describe a part as the whole control, so they need that to compare with.
 * @param {Subject} subject
 */
function describeWhole({ element, holder }) {
  return holder && describe({ element: controlOf(element) }, []);
}

/** @param {Element} element */
function describeAlone(element) {
  return answer(() => {
    const subject = subjectOf(element);
    return { control: describe(subject, []), whole: describeWhole(subject) };
  });
}

/** @param {Element} element */
function describeWithRivals(element) {
  return answer(() => {
    const subject = subjectOf(element);
    const rivals = rivalsOf(subject);
    const others = describeAll(rivals);
    const [control] = others.splice(rivals.indexOf(subject), 1);
    return { control, others, whole: describeWhole(subject), namesake: hasNamesake(subject.element), neighbours: neighboursOf(subject.element) };
  });
}

/** @param {boolean} withParts */
function listControls(withParts) {
  return answer(() => {
    const all = findDeep(document, (element) => isCandidate(element) && !isFolded(surfaceOf(element) ?? element));
    const subjects = all.flatMap((element, i) => {
      const isWrapper = all.slice(i + 1, i + 1 + MAX_OTHERS).some((inner) => wraps(element, inner));
      return [...(isWrapper ? [] : [{ element }]), ...(withParts ? partsOf(element) : [])];
    });
    const ids = subjects.map(({ element }) => rpa.hold(surfaceOf(element) ?? element));
    return { controls: describeAll(subjects).map((described, i) => ({ id: ids[i], ...described })) };
  });
}
