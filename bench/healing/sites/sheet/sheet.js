const sheet = {
  search: true,
  pagination: 5,
  paginationOptions: [5, 10, 25],
  data: Array.from({ length: 18 }, (_, n) => [`P-${310 + n}`, ["Hinge", "Bracket", "Washer", "Dowel", "Latch", "Spring"][n % 6], 40 + n * 7, n % 2 === 0]),
  columns: [
    { type: "text", title: "Part", width: 160 },
    { type: "text", title: "Name", width: 260 },
    { type: "numeric", title: "In stock", width: 160 },
    { type: "checkbox", title: "Reorder", width: 160 },
  ],
};
const onclick = () => {};
const toolbar = [
  { type: "i", content: "undo", onclick },
  { type: "i", content: "redo", onclick },
  { type: "i", content: "save", onclick },
  { type: "select", k: "font-family", v: ["Arial", "Verdana"] },
  { type: "i", content: "print", onclick },
  { type: "select", k: "font-size", v: ["10px", "12px", "14px"] },
  { type: "i", content: "format_align_left", k: "text-align", v: "left" },
  { type: "i", content: "format_align_center", k: "text-align", v: "center" },
  { type: "i", content: "format_align_right", k: "text-align", v: "right" },
  { type: "i", content: "format_italic", k: "font-style", v: "italic" },
  { type: "i", content: "format_bold", k: "font-weight", v: "bold" },
  { type: "color", content: "format_color_text", k: "color" },
  { type: "color", content: "format_color_fill", k: "background-color" },
];
