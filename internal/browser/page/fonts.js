/**
 * A character with no font is drawn as nothing, or as the same box as one that Unicode never assigns.
 * @param {string[]} characters
 */
function undrawable(characters) {
  /** @param {string} character */
  const drawn = (character) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 48, height: 48 });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.font = "32px sans-serif";
    pen.fillText(character, 4, 36);
    return canvas.toDataURL();
  };
  const blanks = [drawn(""), drawn("\u{10ffff}")];
  return characters.filter((character) => blanks.includes(drawn(character)));
}
