// One admin page for both libraries. `syntax` holds what their templates spell differently.
const app = (syntax) => ({
  data: () => ({
    dialog: new URL(location).searchParams.has("dialog"),
    tab: "all",
    form: { name: "", phone: "", area: "", count: 1, urgent: false, ways: [], pay: "", note: "" },
    rows: [["A-1001", "张伟", "北京"], ["A-1002", "张伟明", "北京"], ["A-1003", "李娜", "上海"], ["A-1004", "王芳", "深圳"]]
      .map(([id, name, city], n) => ({ id, name, city, time: `${syntax.hour}:1${n}:05` })),
  }),
  template: `<div>
    <h2>订单管理</h2>
    <el-form label-width="100px" inline>
      <el-form-item label="客户姓名" required><el-input v-model="form.name" placeholder="请输入"/></el-form-item>
      <el-form-item label="联系电话"><el-input v-model="form.phone" placeholder="请输入"/></el-form-item>
      <el-form-item label="数量"><el-input-number v-model="form.count"/></el-form-item>
      <el-form-item label="加急"><el-switch v-model="form.urgent"/></el-form-item>
      <el-form-item label="通知方式"><el-checkbox-group v-model="form.ways"><el-checkbox label="短信"/><el-checkbox label="邮件"/></el-checkbox-group></el-form-item>
      <el-form-item label="付款"><el-radio-group v-model="form.pay"><el-radio label="已付款"/><el-radio label="未付款"/></el-radio-group></el-form-item>
      <el-form-item><el-button type="primary">查询</el-button><el-button>重置</el-button></el-form-item>
    </el-form>
    <el-tag closable>北京</el-tag> <el-tag closable>本周</el-tag>
    <el-tabs v-model="tab" type="card" closable><el-tab-pane label="全部" name="all"/><el-tab-pane label="待发货" name="open"/><el-tab-pane label="已发货" name="sent"/></el-tabs>
    <el-table :data="rows">
      <el-table-column type="selection"/><el-table-column prop="id" label="订单号" sortable/><el-table-column prop="name" label="客户"/>
      <el-table-column prop="city" label="城市" sortable/><el-table-column prop="time" label="更新时间"/>
      <el-table-column label="操作"><template #default="row"><el-button size="small">编辑</el-button><el-button size="small" type="danger">删除</el-button></template></el-table-column>
    </el-table>
    <el-pagination layout="prev, pager, next, jumper" :total="50" :current-page="2" @current-change="() => {}"/>
    <el-dialog title="修改地址" ${syntax.open}="dialog">
      <el-form label-width="100px">
        <el-form-item label="联系电话"><el-input v-model="form.phone" placeholder="请输入"/></el-form-item>
        <el-form-item label="收货地址"><el-input v-model="form.area" placeholder="请输入"/></el-form-item>
        <el-form-item label="备注"><el-input v-model="form.note" type="textarea"/></el-form-item>
      </el-form>
      <template #footer><el-button>重置</el-button><el-button>取 消</el-button><el-button type="primary">确 定</el-button></template>
    </el-dialog>
  </div>`,
});
