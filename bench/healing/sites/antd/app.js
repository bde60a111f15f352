// One page for both versions. `open` is the property that shows a dialog.
const app = (open) => ({
  data: () => ({
    dialog: new URL(location).searchParams.has("dialog"),
    columns: [{ title: "社員番号", dataIndex: "key", sorter: true }, { title: "氏名", dataIndex: "name" }, { title: "部署", dataIndex: "team", filters: [{ text: "営業", value: 1 }] }],
    rows: [["E-201", "佐藤 花子", "営業"], ["E-202", "鈴木 一郎", "開発"], ["E-203", "高橋 健", "営業"]].map(([key, name, team]) => ({ key, name, team })),
  }),
  template: `<div style="padding: 20px">
    <a-menu mode="horizontal"><a-menu-item key="1">ホーム</a-menu-item><a-menu-item key="2">社員</a-menu-item><a-menu-item key="3">設定</a-menu-item></a-menu>
    <h2>社員の登録</h2>
    <a-alert message="締め切りは金曜日です" closable></a-alert>
    <a-form layout="inline">
      <a-form-item label="氏名" required><a-input placeholder="入力してください"/></a-form-item>
      <a-form-item label="ふりがな"><a-input placeholder="入力してください"/></a-form-item>
      <a-form-item label="パスワード"><a-input-password/></a-form-item>
      <a-form-item label="部署"><a-select placeholder="選択" style="width: 120px"></a-select></a-form-item>
      <a-form-item label="勤務地"><a-select placeholder="選択" style="width: 120px"></a-select></a-form-item>
      <a-form-item label="入社日"><a-date-picker placeholder="日付"/></a-form-item>
      <a-form-item label="年齢"><a-input-number/></a-form-item>
      <a-form-item label="在宅"><a-switch/></a-form-item>
      <a-form-item label="雇用"><a-radio-group><a-radio value="a">正社員</a-radio><a-radio value="b">契約</a-radio></a-radio-group></a-form-item>
      <a-form-item><a-checkbox>通知を送る</a-checkbox></a-form-item>
      <a-form-item><a-button type="primary">登録</a-button> <a-button>クリア</a-button></a-form-item>
    </a-form>
    <a-tabs type="editable-card"><a-tab-pane key="1" tab="在籍"></a-tab-pane><a-tab-pane key="2" tab="休職"></a-tab-pane></a-tabs>
    <a-input-search placeholder="検索" style="width: 240px"/> <a-tag closable>東京</a-tag> <a-tag closable>大阪</a-tag>
    <a-table :columns="columns" :data-source="rows" :row-selection="{}" :pagination="{ total: 30, current: 2 }"></a-table>
    <a-collapse><a-collapse-panel key="1" header="詳細条件"></a-collapse-panel><a-collapse-panel key="2" header="履歴"></a-collapse-panel></a-collapse>
    <a-modal title="異動" :${open}="dialog" ok-text="登録" cancel-text="戻る">
      <a-form><a-form-item label="氏名"><a-input placeholder="入力してください"/></a-form-item><a-form-item label="理由"><a-textarea/></a-form-item></a-form>
    </a-modal>
  </div>`,
});
