function showTrip(Form, { isNew, validator }) {
  const text = (title) => ({ type: "string", title });
  const fields = Object.entries({
    purpose: text("Purpose"),
    travel: { ...text("Travel by"), enum: ["Train", "Car", "Plane"] },
    stops: { type: "array", title: "Stops", items: { type: "string" } },
    costs: { type: "array", title: "Costs", items: { type: "object", properties: { item: text("Item"), amount: { type: "number", title: "Amount" } } } },
    project: text("Project"),
    advance: { type: "boolean", title: "Pay in advance" },
  }).filter((_, n) => !isNew || n % 5 !== 4);
  const schema = { type: "object", required: ["purpose"], properties: Object.fromEntries(fields) };
  const formData = { stops: ["Leeds", "York", "Durham"], costs: [{ item: "Hotel", amount: 180 }, { item: "Meals", amount: 45 }] };
  ReactDOM.createRoot(document.getElementById("app")).render(React.createElement(Form, { schema, formData, validator }));
}
