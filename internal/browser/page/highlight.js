/**
 * Shows a person where the model is about to click. The ring takes no input, and is gone before any is sent.
 * @param {Point} point
 */
async function highlight({ x, y }) {
  const ring = document.createElement("rpa-highlight");
  ring.popover = "manual";
  ring.style.cssText =
    `position: fixed; inset: auto; left: ${x - 18}px; top: ${y - 18}px; width: 36px; height: 36px; margin: 0; padding: 0;` +
    "box-sizing: border-box; border: 4px solid #e11d48; border-radius: 50%; background: #e11d4833; pointer-events: none";
  document.documentElement.append(ring);
  // As a popover it is drawn above modal dialogs too.
  ring.showPopover();
  await new Promise((resolve) => nativeSetTimeout(resolve, 400));
  ring.remove();
}
