const app = new Framework7({ root: "#app", el: "#app", name: "Courier", theme: "md" });
app.views.create(".view-main");
if (location.search.includes("dialog")) app.dialog.login("Sign in to book a delivery", () => {});
