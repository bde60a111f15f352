// A control that exists only as pixels: no locator can name one of its swatches.
const swatches = Object.entries({ grey: "#8b949e", red: "#e5484d", yellow: "#f5c518", green: "#30a46c", blue: "#3e63dd" });
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const chosen = /** @type {HTMLInputElement} */ (document.querySelector("input[name=colour]"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const size = canvas.width / swatches.length;

swatches.forEach(([name, paint], index) => {
  pen.fillStyle = paint;
  pen.beginPath();
  pen.roundRect(index * size + 6, 6, size - 12, size - 12, 8);
  pen.fill();
  if (name === chosen.value) {
    pen.lineWidth = 2;
    pen.beginPath();
    pen.roundRect(index * size + 2, 2, size - 4, size - 4, 11);
    pen.stroke();
  }
});

canvas.addEventListener("click", (event) => {
  const swatch = swatches[Math.floor(event.offsetX / size)];
  if (swatch) {
    chosen.value = swatch[0];
    chosen.form?.submit();
  }
});

export {};
