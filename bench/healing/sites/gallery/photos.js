// The photos are those of the AdminLTE package.
const photos = [["photo1.png", "Harbour"], ["photo2.png", "Old town"], ["photo3.jpg", "Market"], ["photo4.jpg", "Station"]];
const gallery = document.getElementById("photos");
gallery.innerHTML = photos.map(([file, title]) =>
  `<a href="/adminlte-old/dist/img/${file}" data-sub-html="${title}"><img src="/adminlte-old/dist/img/${file}" alt="${title}" width="200"></a>`).join(" ");
const settings = { hideBarsDelay: 3600000 };
if (new URL(location).searchParams.has("dialog")) addEventListener("load", () => gallery.children[1].click());
