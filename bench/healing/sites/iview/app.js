// One page for both libraries. `syntax` holds what their templates spell differently.
const app = (syntax) => ({
  data: () => ({
    dialog: new URL(location).searchParams.has("dialog"),
    columns: [{ type: "selection", width: 60 }, { title: "과목 코드", key: "code", sortable: true }, { title: "과목명", key: "name" }, { title: "학점", key: "credits", sortable: true }],
    rows: [["CS-101", "자료 구조", 3], ["CS-205", "운영 체제", 4], ["MA-110", "선형 대수", 3]].map(([code, name, credits]) => ({ code, name, credits })),
  }),
  template: `<div style="padding: 20px">
    <Menu mode="horizontal"><MenuItem name="1">수강 신청</MenuItem><MenuItem name="2">성적</MenuItem><MenuItem name="3">장학금</MenuItem></Menu>
    <h2>수강 신청</h2>
    <Alert closable>신청 마감은 금요일입니다</Alert>
    <Form :label-width="90" inline>
      <FormItem label="이름"><Input placeholder="입력하세요"/></FormItem>
      <FormItem label="학번"><Input placeholder="입력하세요"/></FormItem>
      <FormItem label="학과"><Select placeholder="선택" style="width: 120px"><Option value="a">수학과</Option></Select></FormItem>
      <FormItem label="학년"><Select placeholder="선택" style="width: 120px"><Option value="a">1학년</Option></Select></FormItem>
      <FormItem label="시작일" v-if="${syntax.fifth}"><DatePicker placeholder="날짜"/></FormItem>
      <FormItem label="학점"><InputNumber/></FormItem>
      <FormItem label="야간"><${syntax.toggle}/></FormItem>
      <FormItem label="학기"><RadioGroup><Radio label="봄"/><Radio label="가을"/></RadioGroup></FormItem>
      <FormItem label="알림"><CheckboxGroup><Checkbox label="문자"/><Checkbox label="메일"/></CheckboxGroup></FormItem>
      <FormItem label="비고" v-if="${syntax.fifth}"><Input type="textarea"/></FormItem>
      <FormItem><Button type="primary">신청</Button> <Button>초기화</Button></FormItem>
    </Form>
    <Tag closable>전공</Tag> <Tag closable>교양</Tag>
    <Tabs><TabPane label="전체" name="a"/><TabPane label="신청됨" name="b"/></Tabs>
    <Table :columns="columns" :data="rows"/>
    <Page :total="40" :${syntax.page}="2" show-elevator/>
    <Modal title="과목 변경" v-model="dialog" ok-text="신청" cancel-text="취소">
      <Form :label-width="90"><FormItem label="학번"><Input placeholder="입력하세요"/></FormItem><FormItem label="사유"><Input placeholder="입력하세요"/></FormItem></Form>
    </Modal>
  </div>`,
});
