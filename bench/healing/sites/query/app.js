$("#builder").queryBuilder({
  plugins: ["not-group", "invert"],
  filters: [
    { id: "name", label: "Customer", type: "string" },
    { id: "country", label: "Country", type: "string", input: "select", values: ["Austria", "Ireland", "Norway"], operators: ["equal", "not_equal"] },
    { id: "total", label: "Order total", type: "double" },
    { id: "paid", label: "Paid", type: "integer", input: "radio", values: { 1: "Yes", 0: "No" }, operators: ["equal"] },
  ],
  rules: {
    condition: "AND",
    rules: [
      { id: "name", operator: "contains", value: "Ltd" },
      { id: "total", operator: "between", value: [100, 500] },
      { condition: "OR", rules: [{ id: "country", operator: "equal", value: "Ireland" }, { id: "paid", operator: "equal", value: 0 }] },
    ],
  },
});
