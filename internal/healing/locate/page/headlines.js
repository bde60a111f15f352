/** What a page says that it is: its title and its main headings. */
function headlines() {
  const headings = [...document.querySelectorAll("h1")].filter((heading) => heading.checkVisibility());
  const first = headings.length ? headings : [...document.querySelectorAll("h2")].filter((heading) => heading.checkVisibility());
  return [document.title, ...first.slice(0, 2).map((heading) => heading.innerText)].map((text) => text.replace(/\s+/g, " ").trim().slice(0, 200));
}
