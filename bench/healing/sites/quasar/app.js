// One page for both versions. `syntax` holds what their templates spell differently.
const app = (syntax) => ({
  data: () => ({
    dialog: new URL(location).searchParams.has("dialog"),
    tab: "orders",
    form: { name: "", surname: "", phone: "", city: null, company: "", address: "", payment: "card", gift: false, fragile: false, notify: false, reason: "", refund: false },
    cities: ["Ankara", "İzmir"].map((city) => ({ label: city, value: city })),
    columns: [["Müşteri", "name"], ["Tutar", "total"], ["", "actions"]].map(([label, name]) => ({ label, name, field: name, align: "left", sortable: !!label })),
    rows: ["Ayşe Demir", "Mehmet Kaya", "Elif Şahin", "Can Yıldız", "Zeynep Çelik", "Emre Aydın", "Selin Koç"].map((name, n) => ({ name, total: 250 + n * 40 })),
    selected: [],
    pagination: { page: 2, rowsPerPage: 3 },
  }),
  template: `<div class="q-pa-md">
    <q-toolbar class="bg-primary text-white"><q-btn flat round icon="menu"/><q-toolbar-title>Kargo takibi</q-toolbar-title>
      <q-btn flat round icon="search"/><q-btn flat round icon="notifications"/></q-toolbar>
    <q-tabs v-model="tab" align="left">
      <q-tab ${syntax.tab} name="orders" label="Siparişler"/><q-tab ${syntax.tab} name="returns" label="İadeler"/><q-tab ${syntax.tab} name="invoices" label="Faturalar"/>
    </q-tabs>
    <h6 class="q-my-md">Yeni gönderi</h6>
    <div style="display: grid; grid-template-columns: repeat(4, 1fr); gap: 16px; align-items: center">
      <q-input v-model="form.name" ${syntax.label}="Ad"/><q-input v-model="form.surname" ${syntax.label}="Soyad"/>
      <q-input v-model="form.phone" ${syntax.label}="Telefon"/><q-select v-model="form.city" ${syntax.label}="Şehir" :options="cities"/>
      <q-input v-model="form.company" ${syntax.label}="Firma adı" v-if="${syntax.fifth}"/>
      <q-input v-model="form.address" ${syntax.label}="Adres" type="textarea" rows="2"/>
      <div><q-radio v-model="form.payment" val="card" label="Kredi kartı"/> <q-radio v-model="form.payment" val="cash" label="Kapıda ödeme"/></div>
      <q-toggle v-model="form.notify" label="SMS ile bildir"/>
      <q-checkbox v-model="form.gift" label="Hediye paketi"/><q-checkbox v-model="form.fragile" label="Kırılabilir ürün" v-if="${syntax.fifth}"/>
    </div>
    <div class="q-my-md"><q-btn color="primary" label="Kaydet"/> <q-btn label="Temizle"/></div>
    <q-table title="Son siparişler" row-key="name" selection="multiple" :columns="columns" ${syntax.table}>
      <template #body-cell-actions="props"><q-td :props="props"><q-btn flat round dense icon="edit"/><q-btn flat round dense icon="delete"/></q-td></template>
    </q-table>
    ${syntax.dialog(
      "Siparişi iptal et",
      `<q-input v-model="form.reason" ${syntax.label}="İptal nedeni"/><q-checkbox class="q-mt-md" v-model="form.refund" label="Ücreti iade et"/>`,
      '<q-btn flat label="Vazgeç"/><q-btn flat color="primary" label="Kaydet"/>',
    )}
  </div>`,
});
