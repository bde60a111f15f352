// Works out where each element can be seen, from the boxes around it. See seen.js.

/**
 * @param {Element} element
 * @param {Look} look
 * @returns {Clip}
 */
function clipOf(element, look) {
  let clip = look.clips.get(element);
  if (!clip) look.clips.set(element, (clip = measureClip(element, look)));
  return clip;
}

/**
 * @param {Element} element
 * @param {Look} look
 * @returns {Clip}
 */
function measureClip(element, look) {
  const style = getComputedStyle(element), parent = drawnParent(element);
  const { position, display } = style;
  // No ancestor clips or fades the top layer.
  const inTopLayer = (position === "fixed" || position === "absolute") && element.matches(":modal, :popover-open");
  let { flow, absolute, fixed } = parent && !inTopLayer ? clipOf(parent, look) : windowClip(look);
  if (display === "contents") return { style, own: flow, flow, absolute, fixed };

  let own = position === "fixed" ? fixed : position === "absolute" ? absolute : flow;
  const cut = isFaded(element, style, look) ? nowhere : cutOut(element, style);
  if (cut) [own, absolute, fixed] = [own, absolute, fixed].map((area) => overlap(area, cut));
  flow = own === nowhere ? own : insideOverflow(element, style, own, look);
  if (flow !== fixed && holdsFixed(style)) absolute = fixed = flow;
  else if (position !== "static") absolute = flow;
  return { style, own, flow, absolute, fixed };
}

/** The element whose overflow applies to the window. */
function windowScroller() {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === "visible" ? document.body ?? root : root;
}

/**
 * A page always counts as scrolling down, since many stop that only while a dialog is open.
 * @param {Look} look
 */
function windowClip(look) {
  const fixed = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  const flow = { ...everywhere, top: -scrollY, left: direction === "rtl" || writingMode === "vertical-rl" ? -Infinity : -scrollX };
  if (!look.slides && /hidden|clip/.test(getComputedStyle(windowScroller()).overflowX)) Object.assign(flow, { left: 0, right: innerWidth });
  return { flow, absolute: flow, fixed };
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Look} look
 */
function isFaded(element, style, look) {
  if (Number(style.opacity) > 0.01 && !style.filter.includes("opacity(0)")) return false;
  if (!look.fadesIn || /absolute|fixed/.test(style.position)) return true;
  // Such pages wait until a part of the element is well inside the window.
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight * 0.8;
}

/**
 * What clip and clip-path leave of the element and all inside it. A shape that is not understood leaves everything.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {Area | null}
 */
function cutOut(element, style) {
  const { clipPath } = style, clip = /absolute|fixed/.test(style.position) ? style.getPropertyValue("clip") : "auto";
  if (clipPath === "none" && clip === "auto") return null;
  const box = element.getBoundingClientRect();
  /** @param {string} length @param {number} whole */
  const pixels = (length, whole) => parseFloat(length) * (length.endsWith("%") ? whole / 100 : 1);
  /** @param {string} length */
  const x = (length) => pixels(length, box.width);
  /** @param {string} length */
  const y = (length) => pixels(length, box.height);
  /** @param {number} left @param {number} top @param {number} right @param {number} bottom */
  const part = (left, top, right, bottom) => ({ left: box.x + left, top: box.y + top, right: box.x + right, bottom: box.y + bottom });
  if (clip !== "auto") {
    const [top, right, bottom, left] = clip.slice("rect(".length, -1).split(", ");
    return part(x(left) || 0, y(top) || 0, right === "auto" ? box.width : x(right), bottom === "auto" ? box.height : y(bottom));
  }
  const [, shape, lengths = ""] = /^(\w+)\(([^()]*)\)/.exec(clipPath) ?? [];
  const values = lengths.split(" round ")[0].split(/,? /).filter((value) => /^-?\d/.test(value));
  if (shape === "inset") {
    const [top, right = top, bottom = top, left = right] = values;
    return part(x(left), y(top), box.width - x(right), box.height - y(bottom));
  }
  if (shape === "polygon") {
    const xs = values.filter((_, i) => i % 2 === 0).map(x), ys = values.filter((_, i) => i % 2 === 1).map(y);
    return part(Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
  }
  return /^(circle|ellipse)\(0(px|%)[ )]/.test(clipPath) ? nowhere : null;
}

/**
 * Whether the element takes the window's place for fixed elements inside it.
 * @param {CSSStyleDeclaration} style
 */
function holdsFixed(style) {
  const effects = [style.transform, style.translate, style.rotate, style.scale, style.perspective, style.filter, style.backdropFilter];
  if (effects.some((effect) => effect !== "none")) return true;
  return /transform|translate|perspective|filter/.test(style.willChange) || /paint|layout|strict|content/.test(style.contain);
}

/**
 * Where the element's content can be seen, or be scrolled from.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Area} outer where the element itself can be seen
 * @param {Look} look
 * @returns {Area}
 */
function insideOverflow(element, style, outer, look) {
  if (style.contentVisibility === "auto" && isPutOff(element)) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return left <= outer.right && right >= outer.left && top <= outer.bottom && bottom >= outer.top ? everywhere : nowhere;
  }
  const containsPaint = /paint|strict|content/.test(style.contain);
  if (style.overflow === "visible" && !containsPaint) return outer;
  if (/^(inline|table-row.*|table-.*-group)$/.test(style.display) || element === document.documentElement || element === windowScroller()) return outer;
  if (!(element instanceof HTMLElement)) return outer;

  const box = element.getBoundingClientRect();
  const scaleX = box.width / element.offsetWidth || 1, scaleY = box.height / element.offsetHeight || 1;
  const left = box.left + element.clientLeft * scaleX, right = box.right - parseFloat(style.borderRightWidth) * scaleX;
  const top = box.top + element.clientTop * scaleY, bottom = box.bottom - parseFloat(style.borderBottomWidth) * scaleY;
  const clipsX = containsPaint || style.overflowX !== "visible", clipsY = containsPaint || style.overflowY !== "visible";
  const shown = { ...overlap(outer, { ...everywhere, ...(clipsX && { left, right }), ...(clipsY && { top, bottom }) }) };
  if (shown.right - shown.left <= 1 || shown.bottom - shown.top <= 1) return nowhere;

  // Text that ends in an ellipsis is read whole.
  const shortened = style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none";
  const reversed = style.direction === "rtl" || style.writingMode === "vertical-rl" || style.flexDirection.endsWith("reverse");
  const overflows = element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
  const byScript = element === look.scrolled || overflows && element.querySelector(":scope > :is([role=scrollbar], [class*=scrollbar i], [class*=_rail])") !== null;
  /** @param {string} overflow */
  const scrolls = (overflow) => overflow === "auto" || overflow === "scroll" || byScript;
  if (look.slides) Object.assign(shown, { left: -Infinity, right: Infinity });
  else if (scrolls(style.overflowX) || shortened) Object.assign(shown, { left: reversed ? -Infinity : left - element.scrollLeft * scaleX, right: Infinity });
  if (scrolls(style.overflowY) || style.webkitLineClamp !== "none" || element === document.body) {
    Object.assign(shown, { top: reversed ? -Infinity : top - element.scrollTop * scaleY, bottom: Infinity });
  }
  return shown;
}

/**
 * Whether content-visibility keeps the element's content from being laid out until it is scrolled to.
 * @param {Element} element
 */
function isPutOff(element) {
  const child = [...element.children].find((inner) => inner.checkVisibility());
  return child ? !child.checkVisibility({ contentVisibilityAuto: true }) : !element.checkVisibility({ contentVisibilityAuto: true }) || !(/** @type {HTMLElement} */ (element).innerText);
}
