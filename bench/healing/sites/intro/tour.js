// The page shows its hints with one of them open, or with `?dialog` the second step of its tour.
const parts = [
  ["Balance", "You have 1,240 in your account.", "This is what you can spend today."],
  ["Payments", "Rent is due on Friday.", "Planned payments are listed here."],
  ["Savings", "You are halfway to your goal.", "Set money aside for later."],
  ["Statements", "Your last statement is ready.", "We keep them for ten years."],
];
document.querySelector("main").innerHTML = parts
  .map(([title, text, help]) => `<section data-intro="${help}" data-hint="${help}"><h2>${title}</h2><p>${text}</p></section>`)
  .join("");

addEventListener("load", async () => {
  const intro = introJs();
  if (new URL(location).searchParams.has("dialog")) {
    await intro.start();
    intro.nextStep();
  } else {
    await intro.addHints();
    intro.showHintDialog(1);
  }
});
