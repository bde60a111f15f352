// The banner comes late and blocks the page, as real ones do.
const banner = /** @type {HTMLDialogElement} */ (document.getElementById("cookie-banner"));
setTimeout(() => banner.showModal(), 300);
banner.addEventListener("submit", () => {
  document.cookie = "banner=; path=/; max-age=0";
});

export {};
