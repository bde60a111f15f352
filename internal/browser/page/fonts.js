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

/** @type {WeakSet<FontFace>} */
const awaitedFonts = new WeakSet();

/**
 * Waits for the fonts that are loading, once for each. document.fonts.ready would wait for images and frames too.
 * @param {number} limitMs
 */
async function fontsLoaded(limitMs) {
  // Fonts begin to load when text is laid out.
  document.documentElement?.getBoundingClientRect();
  const loading = [...document.fonts].filter((font) => font.status === "loading" && !awaitedFonts.has(font));
  if (loading.length === 0 || !scriptsRun()) return;
  for (const font of loading) awaitedFonts.add(font);
  await Promise.race([Promise.allSettled(loading.map((font) => font.loaded)), new Promise((resolve) => nativeSetTimeout(resolve, limitMs))]);
}
