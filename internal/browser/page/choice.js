// Reads the comboboxes and listboxes that a page draws itself. choice.go works them with real input.

const choiceWidgets = "[role=combobox], [role=listbox], [aria-haspopup=listbox]";

/**
 * The widget that the element is, labels, lies in or wraps, and the lists that show before it is opened.
 * @param {Element} element
 */
function choiceWidgetOf(element) {
  const control = controlOf(element);
  const inner = [...control.querySelectorAll(choiceWidgets)].filter(isVisible);
  const comboboxes = inner.filter((widget) => widget.role !== "listbox");
  const candidates = comboboxes.length ? comboboxes : inner;
  const widget = control.matches(choiceWidgets) ? control : control.closest("[role=combobox]") ?? (candidates.length === 1 ? candidates[0] : null);
  if (!widget) return null;
  return { widget: summarize(widget), otherLists: widget.ariaExpanded === "true" ? [] : shownListboxes().map(hold) };
}

function shownListboxes() {
  return allRoots(document).flatMap((root) => [...root.querySelectorAll("[role=listbox], [role=tree]")]).filter((list) => optionsIn(list).length > 0);
}

/**
 * The box that shows the choice. An input is often only the widget's search field, with the choice drawn beside it.
 * @param {Element} widget
 */
function choiceBox(widget) {
  let box = widget;
  for (let level = 0; widget instanceof HTMLInputElement && level < 4; level++) {
    const parent = drawnParent(box);
    if (!parent || parent.matches("body, form") || [...parent.querySelectorAll("label, input, select, textarea")].some((other) => other !== widget && isVisible(other))) break;
    if (parent.getBoundingClientRect().height > Math.max(2 * box.getBoundingClientRect().height, 60)) break;
    box = parent;
  }
  return box;
}

/**
 * What takes the click that opens the widget: itself, or the part of it that is drawn over its input.
 * @param {Element} widget
 */
function choiceOpener(widget) {
  reveal(widget, "nearest");
  const { x, y, width, height } = widget.getBoundingClientRect(), box = choiceBox(widget);
  const top = topmostAt(x + width / 2, y + height / 2);
  return summarize(top && !encloses(widget, top) && encloses(box, top) ? top : widget);
}

/**
 * @param {Element} widget
 * @param {number[]} otherLists
 */
function listsOf(widget, otherLists) {
  if (widget.role === "listbox" && !widget.hasAttribute("aria-controls")) return [widget];
  const root = /** @type {Document | ShadowRoot} */ (widget.getRootNode());
  const named = [widget, ...widget.querySelectorAll("input")]
    .flatMap((part) => `${part.getAttribute("aria-controls") ?? ""} ${part.getAttribute("aria-owns") ?? ""}`.split(/\s+/))
    .flatMap((id) => root.getElementById(id) ?? [])
    .filter((list) => !list.contains(widget));
  if (named.some((list) => optionsIn(list).length > 0)) return [...new Set(named)];
  if (widget.querySelector("[role=option], [role=menuitem]")) return [widget];
  return shownListboxes().filter((list) => !otherLists.includes(hold(list)));
}

/**
 * @param {Element} list
 * @returns {Element[]}
 */
function optionsIn(list) {
  // A virtual list may keep an empty box for screen readers, and draw its options beside it with no role.
  const { width, height } = list.getBoundingClientRect();
  if (width === 0 && height === 0 && list.checkVisibility() && getComputedStyle(list).overflow === "hidden") {
    const drawnBeside = [...(list.parentElement?.querySelectorAll("[aria-selected], [title]") ?? [])].filter((option) => !list.contains(option) && isVisible(option));
    return drawnBeside.filter((option) => !drawnBeside.some((outer) => outer !== option && outer.contains(option)));
  }
  const slotted = [...list.querySelectorAll("slot")].flatMap((slot) => slot.assignedElements({ flatten: true }));
  const role = "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]";
  return [...list.querySelectorAll(role), ...slotted.filter((option) => option.matches(role))].filter(isVisible);
}

/**
 * As for a <select>, a label goes before a value. A part of a label never matches, but for the first line of several.
 * @param {Element[]} options
 * @param {string} wanted
 */
function drawnOptionsNamed(options, wanted) {
  const words = asRead(wanted), label = (/** @type {Element} */ option) => asRead(textOf(option));
  /** @type {((option: Element) => boolean)[]} */
  const rules = [
    (option) => label(option) === words || option.ariaLabel === wanted,
    (option) => (option.getAttribute("data-value") ?? option.getAttribute("value")) === wanted,
    (option) => label(option).toLowerCase() === words.toLowerCase(),
    (option) => option instanceof HTMLElement && asRead(option.innerText.trim().split("\n")[0]) === words,
  ];
  return rules.map((rule) => options.filter(rule)).find((named) => named.length) ?? [];
}

/**
 * An option that is drawn with no role has no aria-disabled either, and only the pointer tells.
 * @param {Element} option
 */
function isDisabledOption(option) {
  return !isEnabled(option) || getComputedStyle(option).cursor === "not-allowed";
}

/**
 * The texts that the widget shows outside its lists, each with the class of its element.
 * @param {Element} widget
 * @param {Element[]} options
 */
function choiceTexts(widget, options) {
  const box = choiceBox(widget), texts = [];
  for (const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const parent = /** @type {Element} */ (walker.currentNode.parentElement);
    if (isVisible(parent) && !parent.closest("[aria-live]") && !options.some((option) => option.contains(parent))) {
      texts.push({ text: walker.currentNode.textContent ?? "", class: parent.getAttribute("class") ?? "" });
    }
  }
  return texts;
}

/**
 * @param {Element} widget
 * @param {number[]} otherLists
 * @param {string} wanted
 */
function choiceState(widget, otherLists, wanted) {
  const lists = listsOf(widget, otherLists), options = [...new Set(lists.flatMap(optionsIn))];
  const named = drawnOptionsNamed(options, wanted), focused = focusedElement();
  const drawn = choiceTexts(widget, options), pieces = drawn.map(({ text }) => text);
  const field = widget instanceof HTMLInputElement ? widget : [...widget.querySelectorAll("input")].find(isVisible);
  const searches = focused instanceof HTMLInputElement && takesText(focused) && !focused.readOnly &&
    (focused === field || focused.matches("[role=searchbox], [aria-autocomplete]") || lists.some((list) => list.contains(focused)));
  return {
    isList: widget.role === "listbox" && !widget.hasAttribute("aria-expanded"),
    open: options.length > 0 && widget.ariaExpanded !== "false",
    multiple: [widget, ...lists].some((list) => list.ariaMultiSelectable === "true"),
    searches,
    pieces: drawn.map((piece) => ({ ...piece, text: asRead(piece.text) })).filter(({ text }) => text),
    texts: [...pieces, pieces.join(""), ...pieces.join("").split(", ")].map(asRead).filter(Boolean),
    value: asRead(field?.value ?? ""),
    options: options.map((option) => ({
      id: hold(option), role: "option", name: asRead(textOf(option)) || option.ariaLabel, wanted: named.includes(option),
      selected: option.ariaSelected === "true" || option.ariaChecked === "true", disabled: isDisabledOption(option),
    })),
  };
}

/**
 * What selected() gives for an element that is no <select>.
 * @param {Element} widget
 */
function shownChoice(widget) {
  if (!widget.matches(choiceWidgets)) return null;
  const state = choiceState(widget, shownListboxes().map(hold), "");
  if (state.isList) return state.options.filter((option) => option.selected).map((option) => option.name).join(", ");
  return state.value || state.pieces.map(({ text }) => text).join(", ");
}

/**
 * Scrolls the list on by most of its height, or back to its start from its end.
 * @param {Element} option
 */
async function scrollOptions(option) {
  const box = lineage(option).slice(1, 8).find((at) => (
    at !== document.body && at !== document.documentElement && at.scrollHeight > at.clientHeight + 1 && getComputedStyle(at).overflowY !== "visible"
  ));
  if (!box) return;
  const atEnd = box.scrollTop + box.clientHeight >= box.scrollHeight - 1;
  box.scrollTo({ top: atEnd ? 0 : box.scrollTop + 0.8 * box.clientHeight, behavior: "instant" });
  await nextFrame();
  await nextFrame();
}
