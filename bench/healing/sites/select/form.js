function showForm(isNew) {
  const people = ["Support", "Billing", "Sales", "Shipping", "Legal"];
  const fields = [
    ["queue", "Queue", people, 'data-live-search="true"'],
    ["priority", "Priority", ["Normal", "High", "Urgent"], ""],
    ["watchers", "Watchers", people, "multiple"],
    ["impact", "Impact", ["Normal", "High"], ""],
    ["regions", "Regions", ["North", "South", "East", "West"], "multiple"],
    ["channel", "Channel", ["Mail", "Phone", "Chat"], ""],
    ["products", "Products", ["Router", "Switch", "Access point", "Firewall", "Modem"], 'multiple data-live-search="true" data-actions-box="true"'],
  ].filter((_, n) => !isNew || n % 5 !== 4);
  for (const [name, label, options, settings] of fields) {
    $("form").append(`<div class="${isNew ? "mb-3" : "form-group"}"><label for="${name}">${label}</label>
      <select id="${name}" name="${name}" class="form-control" ${settings}>${options.map((text) => `<option>${text}</option>`).join("")}</select></div>`);
  }
  $("form").append('<button class="btn btn-primary">Create ticket</button>');
  $("select").selectpicker();
  if (location.search.includes("dialog")) addEventListener("load", () => setTimeout(() => $("[data-id=products]")[0].click()));
}
