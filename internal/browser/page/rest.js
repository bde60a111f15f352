// Decides whether an element is at rest. Where nothing could be moving it, an action need not spend two frames watching.

const paintOnly = /color|shadow|opacity|outline|filter|fill|stroke|background|decoration|radius|visibility|offset$|^easing$|^composite$/i;
const movesOnlyItself = /^(transform|translate|rotate|scale|clip|mask)/;
const endsSoonMs = 3000;
// An animation that leaves the element in place for this long does not hold it up: a notice rests between its entrance and its exit.
const pauseMs = 1000;
const stallLimitMs = 2000;

/** When the last watch that saw no movement began. */
let watchedAt = 0;

/** @typedef {{animation: Animation, effect: KeyframeEffect, target: Element, properties: string[]}} Motion */

/**
 * The running animations that can change where things are.
 * @param {(Document | ShadowRoot)[]} roots
 * @returns {Motion[]}
 */
function layoutMotions(roots) {
  return roots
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
 * Whether it has no effect yet, and will have none for a while.
 * @param {Motion} motion
 */
function comesLater({ effect }) {
  const { delay, localTime, progress } = effect.getComputedTiming();
  return progress === null && Number(delay) - Number(localTime) > pauseMs;
}

/**
 * Whether it keeps its target at the first keyframe until its delay is over.
 * @param {Motion} motion
 */
function holdsAtStart({ effect }) {
  const { delay, localTime, progress } = effect.getComputedTiming();
  return progress !== null && Number(localTime) < Number(delay);
}

/**
 * @param {Motion} motion
 * @param {Element[]} line the element and its ancestors
 */
function movesAncestor({ effect, target }, line) {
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
 * One that ends soon has not gone on during its delay or between steps. If it movesAncestor the element
 * it is waited out, since its first frames may show no movement.
 * @param {Motion} motion
 * @param {boolean} movesElement
 */
function progressCheck(motion, movesElement) {
  const { animation, effect } = motion;
  const brief = endsSoon(motion), since = Number(animation.currentTime);
  let last = effect.getComputedTiming();
  return () => {
    const before = last;
    last = effect.getComputedTiming();
    if (animation.playState !== "running" || animation.playbackRate === 0 || !(animation.timeline instanceof DocumentTimeline)) return true;
    if (!brief) return last.localTime !== before.localTime;
    return (!movesElement && last.progress !== before.progress) || Math.abs(Number(last.localTime) - since) >= pauseMs;
  };
}

/**
 * A hidden tab or frame draws no frames, so a timer is the fallback.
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
  const roots = allRoots(document);
  const motions = layoutMotions(roots), pending = scheduled();
  // The browser holds up the animations of another site's frame while it is out of view.
  if (window !== top && (motions.length > 0 || pending.frame)) reveal(element, "nearest");
  if (motions.some((motion) => movesAncestor(motion, line) && endsSoon(motion) && holdsAtStart(motion))) return false;
  // A busy page can pause in mid-move for any time, so a change since the last watch counts however long ago it was.
  const restyled = restyledAt >= watchedAt || now() - restyledAt < animationDelayMs;
  // Scrolling and changes of style inside a shadow root are not observed outside it.
  const shadowed = pending.shadow || roots.length > 1;
  const tasksMayMove = alwaysWatch || restyled || shadowed || pending.timerMs >= 0;
  if (!tasksMayMove && !motions.length && !pending.frame) return true;
  if (!scriptsRun()) return true;

  const started = now();
  /** @param {Motion} motion */
  const matters = (motion) => !comesLater(motion) && (movesAncestor(motion, line) || mayPush(motion, line));
  if (!(await staysInPlace(line, motions.filter(matters), tasksMayMove))) return false;
  // What started meanwhile gets one more watch. A page that keeps starting animations would never pass a loop.
  const known = new Set(motions.map(({ animation }) => animation));
  const fresh = layoutMotions(roots).filter((motion) => !known.has(motion.animation) && matters(motion));
  if (fresh.length && !(await staysInPlace(line, fresh, tasksMayMove))) return false;
  watchedAt = started;
  return true;
}

/** Scrolling sets off entrances and shrinking headers, which take a frame to show. */
function scrolledSinceWatch() {
  return scrolledByUsAt > watchedAt;
}

/**
 * Watches the element for two frames in which everything that could move it had a chance to.
 * @param {Element[]} line
 * @param {Motion[]} motions
 * @param {boolean} tasksMayMove false where frames alone could, so that a page busy drawing a canvas holds nothing up
 */
async function staysInPlace(line, motions, tasksMayMove) {
  const place = () => {
    const { x, y, width, height } = drawn(line[0]).getBoundingClientRect();
    return `${x} ${y} ${width} ${height}`;
  };
  const before = place(), progressChecks = motions.map((motion) => progressCheck(motion, movesAncestor(motion, line)));
  const moveDue = nextMoveDue(), busyUntil = now() + pauseMs;
  for (let counted = 0, countedAt = now(); counted < 2; ) {
    const frameMissed = !(await nextFrame()) && !document.hidden && (motions.length > 0 || scheduled().frame);
    const wentOn = progressChecks.map((check) => check()).every(Boolean), due = now() >= moveDue;
    if (tasksMayMove) await tasksDone(busyUntil);
    if (place() !== before) return false;
    if (wentOn && !frameMissed && due) {
      counted++;
      countedAt = now();
    } else if (now() - countedAt > stallLimitMs) {
      return false;
    }
  }
  return true;
}
