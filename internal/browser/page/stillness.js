// Waits for what only a picture shows to stop moving: a chart that grows on a canvas, or a bar in a CSS transition.

const longestAnimationMs = 2000;
/** Set once a canvas has outlasted the wait, as a game's does, so that later pictures do not wait for it. */
let drawsEndlessly = false;

async function animationsEnd() {
  if (!scriptsRun()) return;
  const roots = allRoots(document), deadline = now() + longestAnimationMs;
  const drawing = () => !drawsEndlessly && scheduled().frame && roots.some((root) => [...root.querySelectorAll("canvas")].some(liesInView));
  // A longer one is a spinner or a toast's whole life, and waiting for it would miss the toast.
  const animating = () =>
    layoutMotions(roots).some(({ effect, target }) => Number(effect.getComputedTiming().endTime) <= longestAnimationMs && liesInView(target));
  while (drawing() || animating()) {
    if (now() > deadline) {
      drawsEndlessly ||= drawing();
      return;
    }
    await nextFrame();
  }
}
