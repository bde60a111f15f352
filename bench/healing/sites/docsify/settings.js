// The old version shows no text when its address has a query.
history.replaceState(null, "", location.pathname);
window.$docsify = { name: "Label printer", basePath: "/docsify/", homepage: "start.md", loadSidebar: "sidebar.md", loadNavbar: "navbar.md", subMaxLevel: 2, search: { paths: ["/start"] } };
