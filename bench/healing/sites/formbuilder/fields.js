const formData = JSON.stringify([
  { type: "text", label: "Full name", name: "name", className: "form-control" },
  { type: "select", label: "Workshop", name: "workshop", className: "form-control", values: [{ label: "Pottery", value: "pottery" }, { label: "Weaving", value: "weaving" }] },
  { type: "textarea", label: "Comments", name: "comments", className: "form-control" },
]);
$("#builder").formBuilder({ dataType: "json", formData });
if (new URL(location).searchParams.has("edit")) {
  const waiting = setInterval(() => {
    if ($(".select-field .toggle-form").first().click().length) clearInterval(waiting);
  }, 100);
}
