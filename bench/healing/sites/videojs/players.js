/** The address of a WAV file of silence, which stands in for a recording. */
function silence(seconds) {
  const rate = 8000;
  const size = seconds * rate;
  const head = ["RIFF", Uint32Array.of(36 + size), "WAVEfmt ", Uint32Array.of(16), Uint16Array.of(1, 1), Uint32Array.of(rate, rate), Uint16Array.of(1, 8)];
  return URL.createObjectURL(new Blob([...head, "data", Uint32Array.of(size), new Uint8Array(size).fill(128)], { type: "audio/wav" }));
}

const captions = URL.createObjectURL(new Blob(["WEBVTT\n\n00:05.000 --> 00:10.000\nGood morning.\n"], { type: "text/vtt" }));

const dialog = new URL(location).searchParams.has("dialog");
if (dialog) document.querySelectorAll("section + section").forEach((section) => section.remove());

// The first two talks are paused, and the third has not been started.
document.querySelectorAll("video").forEach((video, n) => {
  videojs(video, {
    inactivityTimeout: 0,
    playbackRates: [1, 1.5, 2],
    sources: [{ src: silence(60 + n * 15), type: "audio/wav" }],
    tracks: [{ kind: "captions", src: captions, srclang: "en", label: "English" }],
  }).one("loadedmetadata", function () {
    this.hasStarted(n < 2);
    if (dialog) this.el().querySelector(".vjs-texttrack-settings").click();
  });
});
