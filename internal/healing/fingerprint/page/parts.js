// Parts are elements inside a control that may do a job of their own, such as the × of a tab or a cell of a clickable row.
// A page's listeners cannot be seen, so whatever is less than the whole control counts as one.

const ICONS = "i,svg,img,span:empty,div:empty";
const MAX_PARTS = 40;
const ICON_BUTTON_SIZE = 72; // pixels

/**
 * @typedef {object} Subject What a step acts on.
 * @property {Element} element
 * @property {Element} [holder] For a part, the control or label around it.
 */

/**
 * @param {Element} element What a locator matched.
 * @returns {Subject}
 */
function subjectOf(element) {
  const control = controlOf(element);
  const line = lineage(element);
  const holder = line.slice(1).find((up) => up === control || (up instanceof HTMLLabelElement && up.control === control));
  if (!holder || element === control) return { element: control };
  let part = element;
  for (const up of line.slice(1, line.indexOf(holder))) {
    if (!onlyWraps(up, part)) break;
    part = up;
  }
  return isPart(part, holder) ? { element: part, holder } : { element: control };
}

/**
 * @param {Element} parent
 * @param {Element} child
 */
function onlyWraps(parent, child) {
  return parent instanceof SVGElement || (parent.childElementCount === 1 && textsOf(parent).length === textsOf(child).length);
}

/**
 * @param {Element} inner
 * @param {Element} holder
 */
function isPart(inner, holder) {
  const [own, all] = [textsOf(inner).filter(hasWords), textsOf(holder).filter(hasWords)];
  if (own.length) {
    const hasLetters = (/** @type {string} */ text) => /\p{L}/u.test(text);
    const isEmphasis = inner.matches("b,strong,em,u,mark") && !inner.matches("[id],[class],[onclick],[tabindex]");
    const isAllButCounts = own.some(hasLetters) && own.filter(hasLetters).length === all.filter(hasLetters).length;
    return own.length < all.length && !isEmphasis && !isAllButCounts;
  }
  if (holder instanceof HTMLLabelElement && drawsField(inner, holder)) return false;
  if (all.length) return true;
  const box = holder.getBoundingClientRect();
  return Math.min(box.width, box.height) > ICON_BUTTON_SIZE || [...holder.querySelectorAll(ICONS)].slice(0, MAX_PARTS).some((icon) =>
    !icon.contains(inner) && !inner.contains(icon) && isVisible(icon) && !overlaps(icon, inner));
}

/**
 * Whether an element is the box that a label draws in place of its checkbox or radio button.
 * @param {Element} inner
 * @param {HTMLLabelElement} label
 */
function drawsField(inner, label) {
  const field = label.control;
  if (!field?.matches("[type=checkbox],[type=radio]")) return false;
  const drawsItself = isVisible(field) && field.checkVisibility({ opacityProperty: true });
  const first = [...label.querySelectorAll("*")].find((element) => element !== field && isVisible(element) && !textsOf(element).some(hasWords));
  return overlaps(inner, field) || (!drawsItself && !!first?.contains(inner));
}

/**
 * @param {Element} a
 * @param {Element} b
 */
function overlaps(a, b) {
  const [one, other] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
  const width = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  const height = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
  return width > 0 && height > 0 && 2 * width * height > Math.min(one.width * one.height, other.width * other.height);
}

/**
 * @param {Element} control
 * @returns {Subject[]}
 */
function partsOf(control) {
  const label = labelOf(control);
  if (!label && control.matches(FIELDS)) return [];
  return [...(label ?? control).querySelectorAll(":not(svg *)")].slice(0, MAX_PARTS).filter(isVisible).flatMap((inner) => {
    const subject = subjectOf(inner);
    return subject.element === inner && subject.holder === (label ?? control) ? [subject] : [];
  });
}

/**
 * The texts that a part's holder shows besides the part.
 * @param {Subject} subject
 */
function holderTextsOf({ element, holder }) {
  return holder ? textsOf(holder).filter((text) => !textsOf(element).includes(text)) : [];
}
