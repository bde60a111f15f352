const files = ["cabin.png", "cake.png", "circus.png", "game.png"];
$("#pictures").fileinput({
  uploadUrl: "/upload",
  deleteUrl: "/delete",
  overwriteInitial: false,
  initialPreviewAsData: true,
  initialPreview: files.map((name) => `/freelancer-new/assets/img/portfolio/${name}`),
  initialPreviewConfig: files.map((caption, n) => ({ caption, size: 1200 + 700 * n, key: n + 1 })),
});
