// `fifth` says whether every fifth field or button is there.
function draw(fifth) {
  const item = (label, field) => `<div class="layui-form-item"><label class="layui-form-label">${label}</label><div class="layui-input-block">${field}</div></div>`;
  const text = (name) => `<input type="text" name="${name}" placeholder="请输入" class="layui-input">`;
  document.querySelector("#app").innerHTML = `
    <div class="layui-tab">
      <ul class="layui-tab-title"><li class="layui-this">客户</li><li>合同</li><li>发票</li></ul>
    </div>
    <form class="layui-form">
      ${item("客户名称", text("name"))}
      ${item("联系电话", text("phone"))}
      ${item("城市", `<select name="city"><option value="">请选择</option><option>北京</option><option>上海</option></select>`)}
      ${item("类型", `<input type="radio" name="kind" value="1" title="企业" checked><input type="radio" name="kind" value="2" title="个人">`)}
      ${fifth ? item("邮箱", text("email")) : ""}
      ${item("通知", `<input type="checkbox" name="sms" title="短信"><input type="checkbox" name="mail" title="邮件">`)}
      ${item("启用", `<input type="checkbox" name="active" lay-skin="switch" lay-text="开|关">`)}
      ${item("", `<button class="layui-btn" lay-submit>保存</button><button type="reset" class="layui-btn layui-btn-primary">重置</button>
        ${fifth ? `<button type="button" class="layui-btn layui-btn-normal">导出</button>` : ""}`)}
    </form>
    <table id="customers"></table>
    <script type="text/html" id="actions">
      <a class="layui-btn layui-btn-xs" lay-event="edit">编辑</a>
      <a class="layui-btn layui-btn-danger layui-btn-xs" lay-event="del">删除</a>
    </script>`;
  layui.use(["element", "form", "table", "layer"], () => {
    layui.form.render();
    layui.table.render({
      elem: "#customers",
      page: true,
      limit: 3,
      limits: [3, 10, 20],
      cols: [[
        { type: "checkbox" }, { field: "id", title: "编号", sort: true }, { field: "name", title: "客户名称" },
        { field: "balance", title: "余额", sort: true }, { title: "操作", toolbar: "#actions" },
      ]],
      data: ["华星贸易", "东方物流", "明达电子", "金桥建材", "远航食品", "新元科技", "长青农业"].map((name, n) => ({ id: 1001 + n, name, balance: 300 + n * 170 })),
    });
    if (new URL(location).searchParams.has("dialog")) layui.layer.prompt({ title: "请输入删除原因", maxmin: true });
  });
}
