// Ten seconds of silence as a WAV file, since a player with nothing to play shows an error.
const samples = 80_000;
const silence = new Blob([
  "RIFF", new Uint32Array([36 + samples]), "WAVEfmt ", new Uint32Array([16]), new Uint16Array([1, 1]), new Uint32Array([8000, 8000]), new Uint16Array([1, 8]),
  "data", new Uint32Array([samples]), new Uint8Array(samples).fill(128),
]);
for (const media of document.querySelectorAll("video, audio")) {
  media.insertAdjacentHTML("afterbegin", `<source type="${media.localName}/webm" src="${URL.createObjectURL(silence)}">`);
}
const settings = { alwaysShowControls: true, iconSprite: "/media-new/mejs-controls.svg" };
for (const media of document.querySelectorAll("video, audio")) new MediaElementPlayer(media, settings);
