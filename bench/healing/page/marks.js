// Runs beside the fingerprint's scripts, so it knows the elements by the same ids.

/**
 * The indexes of the elements that the probe has marked as right, or that are inside one.
 * @param {number[]} ids
 */
function rightAmong(ids) {
  return ids.flatMap((id, index) => (rpa.held(id)?.closest("[right]") ? [index] : []));
}
