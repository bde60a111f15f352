// One page for both versions. `modern` picks what their interfaces spell differently, and drops every fifth field.
function app(modern) {
  const { Button, Checkbox, DatePicker, Form, Input, InputNumber, Menu, Modal, Radio, Select, Switch, Table, Tabs } = antd;
  const h = React.createElement;
  const dialog = new URL(location).searchParams.has("dialog");
  const form = (fields) => h(Form, null, ...fields.filter((_, n) => !modern || n % 5 !== 4).map(([label, name, control]) =>
    h(Form.Item, { label, labelCol: { span: 6 }, wrapperCol: { span: 16 }, style: { marginBottom: 8 }, ...(modern ? { name } : {}) },
      // Version 2's getFieldDecorator gives a field its name as its id.
      modern ? control : React.cloneElement(control, { id: name }))));
  const select = (...options) => h(Select, { placeholder: "Please select" }, ...options.map((value) => h(Select.Option, { value }, value)));
  const columns = [
    { title: "Claim", dataIndex: "key", sorter: true },
    { title: "Employee", dataIndex: "who", filters: [{ text: "Sales", value: "sales" }] },
    { title: "Amount", dataIndex: "amount", sorter: true },
    { title: "Action", key: "action", render: () => h("span", null, h("a", null, "Edit"), " ", h("a", null, "Delete")) },
  ];
  const dataSource = Array.from({ length: 9 }, (_, n) => ({ key: `EX-${520 + n}`, who: ["Ada Moss", "Ben Ortiz", "Cleo Park"][n % 3], amount: 35 + n * 18 }));
  return h("div", { style: { padding: 16 } },
    h(Menu, { mode: "horizontal" }, ...["Claims", "Approvals", "Reports"].map((key) => h(Menu.Item, { key }, key))),
    h("h2", null, "Expense claims"),
    h("div", { style: { width: 640 } }, form([
      ["Title", "title", h(Input)],
      ["Merchant", "merchant", h(Input)],
      ["Category", "category", select("Travel", "Meals")],
      ["Currency", "currency", select("EUR", "USD")],
      ["Cost centre", "centre", h(Input)],
      ["Date", "date", h(DatePicker)],
      ["Amount", "amount", h(InputNumber)],
      ["Paid by", "payer", h(Radio.Group, { options: ["Card", "Cash"] })],
      ["Billable", "billable", h(Switch)],
      ["Urgent", "urgent", h(Switch)],
    ]), h(Button, { type: "primary" }, "Submit"), " ", h(Button, null, "Reset")),
    h(Tabs, null, ...["Open", "Paid"].map((key) => h(Tabs.TabPane, { key, tab: key }))),
    h(Table, { columns, dataSource, size: "middle", rowSelection: {}, pagination: { pageSize: 3, showQuickJumper: true } }),
    h(Modal, { title: "Return claim", [modern ? "open" : "visible"]: dialog }, form([
      ["Title", "subject", h(Input)],
      ["Reason", "reason", h(Input.TextArea)],
      ["Notify", "notify", h(Checkbox.Group, { options: ["Employee", "Manager"] })],
    ])));
}
