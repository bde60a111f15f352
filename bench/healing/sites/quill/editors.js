const toolbar = [
  [{ header: [1, 2, false] }], ["bold", "italic", "underline", "strike"], [{ list: "ordered" }, { list: "bullet" }],
  [{ script: "sub" }, { script: "super" }], [{ indent: "-1" }, { indent: "+1" }], ["link", "image", "code-block"], ["clean"],
];
new Quill("#summary", { theme: "snow", placeholder: "One sentence", modules: { toolbar: ["bold", "italic", "link"] } });
new Quill("#article", { theme: "snow", placeholder: "Write here", modules: { toolbar } });
