// One page for both versions. `syntax` holds what their templates spell differently.
const app = (syntax) => ({
  data: () => ({
    query: { code: "", customer: "", state: null, date: "", seller: "" },
    rows: [["DD-3101", "华东纺织", 1280], ["DD-3102", "北方机电", 640], ["DD-3103", "岭南食品", 2150]].map(([code, customer, sum]) => ({ code, customer, sum })),
    customers: [{ label: "华东纺织", value: "华东纺织" }, { label: "北方机电", value: "北方机电" }],
  }),
  methods: { reload() {} },
  template: `<div style="padding: 20px">
    <h2>销售订单</h2>
    <vxe-form :data="query">
      <vxe-form-item title="订单号" field="code"><vxe-input v-model="query.code" placeholder="请输入"/></vxe-form-item>
      <vxe-form-item title="客户" field="customer"><vxe-input v-model="query.customer" placeholder="请输入"/></vxe-form-item>
      <vxe-form-item title="状态" field="state"><vxe-select v-model="query.state" placeholder="请选择"><vxe-option value="1" label="已发货"/></vxe-select></vxe-form-item>
      <vxe-form-item title="下单日期" field="date"><vxe-input v-model="query.date" type="date" placeholder="请选择"/></vxe-form-item>
      <vxe-form-item title="业务员" field="seller" v-if="${syntax.fifth}"><vxe-input v-model="query.seller" placeholder="请输入"/></vxe-form-item>
      <vxe-form-item><vxe-button type="submit" status="primary">查询</vxe-button><vxe-button type="reset">重置</vxe-button></vxe-form-item>
    </vxe-form>
    <vxe-toolbar ref="toolbar" custom export print :refresh="{ query: reload }">
      <template v-slot:buttons>
        <vxe-button>新增</vxe-button><vxe-button>删除</vxe-button><vxe-button v-if="${syntax.fifth}">审核</vxe-button><vxe-button>保存</vxe-button>
      </template>
    </vxe-toolbar>
    <vxe-table ref="table" border :data="rows" :export-config="{}" :print-config="{}">
      <${syntax.column} type="checkbox" width="60"/>
      <${syntax.column} type="expand" width="60"><template v-slot:content="{ row }">{{ row.customer }}</template></${syntax.column}>
      <${syntax.column} field="code" title="订单号" sortable/>
      <${syntax.column} field="customer" title="客户" :filters="customers"/>
      <${syntax.column} field="sum" title="金额" sortable/>
      <${syntax.column} title="操作"><template v-slot><vxe-button type="text">编辑</vxe-button></template></${syntax.column}>
    </vxe-table>
    <vxe-pager :current-page="2" :page-size="10" :total="40" :layouts="['PrevPage', 'JumpNumber', 'NextPage', 'Sizes', 'FullJump', 'Total']"/>
  </div>`,
  mounted() {
    this.$refs.table.connect?.(this.$refs.toolbar);
  },
});
