gantt.init("plan");
gantt.parse({
  data: [
    { id: 1, text: "Prepare", start_date: "03-03-2025", duration: 6, progress: 0.6, open: true },
    { id: 2, text: "Sign the lease", start_date: "03-03-2025", duration: 2, progress: 1, parent: 1 },
    { id: 3, text: "Order desks", start_date: "05-03-2025", duration: 4, progress: 0.4, parent: 1 },
    { id: 4, text: "Move", start_date: "09-03-2025", duration: 4, progress: 0, open: true },
    { id: 5, text: "Pack the archive", start_date: "09-03-2025", duration: 2, progress: 0, parent: 4 },
    { id: 6, text: "Connect phones", start_date: "11-03-2025", duration: 2, progress: 0, parent: 4 },
  ],
  links: [{ id: 1, source: 2, target: 3, type: "0" }, { id: 2, source: 5, target: 6, type: "0" }],
});
if (location.search.includes("dialog")) gantt.showLightbox(3);
