// Converts between a frame's coordinates and those of the document around it.

/**
 * Maps the frame's content to this document. A perspective is taken as flat.
 * @param {HTMLElement} frame
 */
function frameMatrix(frame) {
  let turn = new DOMMatrix();
  for (const at of lineage(frame)) {
    const { transform, rotate, scale, display } = getComputedStyle(at);
    if (at !== frame && (display === "inline" || display === "contents")) continue;
    const [scaleX = 1, scaleY = scaleX] = scale === "none" ? [] : scale.split(" ").map(Number);
    const { a, b, c, d } = new DOMMatrix().rotate(rotate.includes(" ") ? 0 : parseFloat(rotate) || 0).scale(scaleX, scaleY).multiply(new DOMMatrix(transform));
    turn = new DOMMatrix([a, b, c, d, 0, 0]).multiply(turn);
    if (at.matches(":modal, :popover-open")) break;
  }
  // The frame's box gives the rest: its centre is the frame's, and its size shows any zoom.
  const box = frame.getBoundingClientRect(), style = getComputedStyle(frame), { offsetWidth: width, offsetHeight: height } = frame;
  const zoom = box.width / (Math.abs(turn.a) * width + Math.abs(turn.c) * height) || 1;
  const left = frame.clientLeft + parseFloat(style.paddingLeft), top = frame.clientTop + parseFloat(style.paddingTop);
  return new DOMMatrix().translate(box.x + box.width / 2, box.y + box.height / 2).scale(zoom).multiply(turn).translate(left - width / 2, top - height / 2);
}

/**
 * @param {HTMLElement} frame
 * @param {Point} point in this document
 * @returns {Point}
 */
function pointInFrame(frame, point) {
  const { x, y } = frameMatrix(frame).inverse().transformPoint(point);
  return { x, y };
}

/**
 * @param {HTMLElement} frame
 * @param {Point} point in the frame
 * @returns {Point}
 */
function pointFromFrame(frame, point) {
  const { x, y } = frameMatrix(frame).transformPoint(point);
  return { x, y };
}

/**
 * The upright boxes of this document that hold the frame's, less what the frame's edges cut off.
 * @param {HTMLElement} frame
 * @param {{x: number, y: number, width: number, height: number}[]} boxes
 */
function boxesFromFrame(frame, boxes) {
  const matrix = frameMatrix(frame);
  /** @param {number} value @param {number} most */
  const clamp = (value, most) => Math.min(Math.max(value, 0), most);
  return boxes.map(({ x, y, width, height }) => {
    const corners = [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];
    const points = corners.map(([left, top]) => matrix.transformPoint({ x: clamp(left, frame.clientWidth), y: clamp(top, frame.clientHeight) }));
    return plainBox(new DOMQuad(...points).getBounds());
  });
}
