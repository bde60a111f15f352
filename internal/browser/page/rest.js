// Decides whether an element is at rest. Where nothing could be moving it, an action need not spend two frames watching.

const paintOnly = /color|shadow|opacity|outline|filter|fill|stroke|background|decoration|radius|visibility|offset$|^easing$|^composite$/i;
const movesOnlyItself = /^(transform|translate|rotate|scale|clip|mask)/;
const endsSoonMs = 3000;
const stallLimitMs = 2000;

/** When the last watch that saw no movement began. */
let watchedAt = 0;

/** @typedef {{animation: Animation, effect: KeyframeEffect, target: Element, properties: string[]}} Motion */

/**
 * The running animations that can change where things are.
 * @param {Element[]} line the element and its ancestors
 * @returns {Motion[]}
 */
function layoutMotions(line) {
  const roots = new Set(line.map((element) => /** @type {Document | ShadowRoot} */ (element.getRootNode())));
  return [...roots]
    .flatMap((root) => root.getAnimations())
    .flatMap((animation) => {
      const { effect, playState } = animation;
      if (playState !== "running" || !(effect instanceof KeyframeEffect) || !effect.target) return [];
      const properties = effect.getKeyframes().flatMap(Object.keys).filter((property) => !paintOnly.test(property));
      return properties.length ? [{ animation, effect, target: effect.target, properties }] : [];
    });
}

/** @param {Motion} motion */
function endsSoon({ effect }) {
  const { endTime, localTime } = effect.getComputedTiming();
  return Number(endTime) - Number(localTime) < endsSoonMs;
}

/**
 * @param {Motion} motion
 * @param {Element[]} line
 */
function carries({ effect, target }, line) {
  return !effect.pseudoElement && line.includes(target);
}

/**
 * Whether it resizes or shifts a box in the same flow as the element.
 * @param {Motion} motion
 * @param {Element[]} line
 */
function mayPush({ effect, target, properties }, line) {
  if (properties.every((property) => movesOnlyItself.test(property))) return false;
  const apart = lineage(target).filter((box) => !line.includes(box)).map((box) => getComputedStyle(box));
  if (effect.pseudoElement) apart.push(getComputedStyle(target, effect.pseudoElement));
  return !apart.some(({ position }) => position === "absolute" || position === "fixed");
}

/**
 * Gives a check of whether the animation is over, or has gone on since the last check.
 * One that ends soon must also be past its delay, and between steps it has not gone on.
 * @param {Motion} motion
 */
function headwayOf(motion) {
  const { animation, effect } = motion;
  const measure = endsSoon(motion) ? "progress" : "localTime";
  let last = effect.getComputedTiming()[measure];
  return () => {
    const before = last;
    last = effect.getComputedTiming()[measure];
    return last !== before || animation.playState !== "running" || animation.playbackRate === 0 || !(animation.timeline instanceof DocumentTimeline);
  };
}

/**
 * A hidden tab or frame draws no frames, so a timer stands in.
 * @returns {Promise<boolean>} whether a frame was drawn
 */
function nextFrame() {
  return new Promise((resolve) => {
    nativeRequestFrame(() => resolve(true));
    nativeSetTimeout(() => resolve(false), 250);
  });
}

/**
 * @param {Element} element
 * @param {boolean} alwaysWatch
 */
async function isAtRest(element, alwaysWatch) {
  const line = lineage(element);
  const motions = layoutMotions(line);
  // The browser holds up the animations of another site's frame while it is out of view.
  if (window !== top && motions.length + frameRequests.size > 0) reveal(element, "nearest");
  // Its first frames may show no movement, so it is waited out.
  if (motions.some((motion) => carries(motion, line) && endsSoon(motion))) return false;
  // A busy page can pause in mid-move for any time, so the clock alone does not clear a stir.
  const stirred = stirredAt >= watchedAt || now() - stirredAt < animationDelayMs;
  if (!alwaysWatch && !stirred && !motions.length && !shortTimers.size && !frameRequests.size) return true;
  if (!scriptsRun()) return true;

  const started = now();
  const still = await staysInPlace(element, motions.filter((motion) => carries(motion, line) || mayPush(motion, line)));
  if (still) watchedAt = started;
  return still;
}

/**
 * Watches the element for two frames in which everything that could move it had its turn.
 * @param {Element} element
 * @param {Motion[]} motions
 */
async function staysInPlace(element, motions) {
  const place = () => {
    const { x, y, width, height } = drawn(element).getBoundingClientRect();
    return `${x} ${y} ${width} ${height}`;
  };
  const before = place(), headways = motions.map(headwayOf);
  const timersDue = now() + Math.max(0, ...new Set(shortTimers.values()));
  for (let counted = 0, countedAt = now(); counted < 2; ) {
    const starved = !(await nextFrame()) && !document.hidden && frameRequests.size + motions.length > 0;
    if (place() !== before) return false;
    const wentOn = headways.map((check) => check()).every(Boolean);
    if (wentOn && !starved && now() >= timersDue) {
      counted++;
      countedAt = now();
    } else if (now() - countedAt > stallLimitMs) {
      return false;
    }
  }
  return true;
}
