function loans({ isNew }) {
  const group = (label, control) => `<b-col cols="4"><b-form-group label="${label}" class="mb-3">${control}</b-form-group></b-col>`;
  const fields = [
    group("Jméno", `<b-form-input v-model="form.first" />`),
    group("Příjmení", `<b-form-input v-model="form.last" />`),
    group("E-mail", `<b-form-input v-model="form.email" type="email" />`),
    group("Telefon", `<b-form-input v-model="form.phone" type="tel" />`),
    group("Telefon do práce", `<b-form-input v-model="form.work" type="tel" />`),
    group("Pobočka", `<b-form-select v-model="form.branch" :options="['Brno', 'Olomouc', 'Plzeň']" />`),
    group("Průkaz", `<b-form-radio-group v-model="form.card" :options="['Roční', 'Měsíční']" />`),
    group("Upomínky", `<b-form-checkbox-group v-model="form.reminders" :options="['E-mailem', 'Poštou']" />`),
    group("Poznámka", `<b-form-textarea v-model="form.note" />`),
    group("Doporučil", `<b-form-input v-model="form.referrer" />`),
  ].filter((_, n) => !isNew || n % 5 !== 4);
  const titles = ["Babička", "Krakatit", "Kytice", "Máj", "Saturnin", "Bylo nás pět", "Povídky malostranské", "Válka s mloky", "Maryša"];
  return {
    data: () => ({
      dialog: false, page: 1, days: "14", notify: false,
      form: { first: "", last: "", email: "", phone: "", work: "", branch: "Brno", card: "Roční", reminders: [], note: "", referrer: "" },
      columns: [{ key: "title", label: "Titul", sortable: true }, { key: "due", label: "Vrátit do", sortable: true }, { key: "actions", label: "Akce" }],
      books: titles.map((title, n) => ({ title, due: `${11 + n}. 3. 2024` })),
    }),
    mounted() {
      this.dialog = location.search.includes("dialog");
    },
    template: `<b-container class="py-3">
      <b-nav tabs class="mb-3"><b-nav-item active>Čtenář</b-nav-item><b-nav-item>Rezervace</b-nav-item><b-nav-item>Poplatky</b-nav-item></b-nav>
      <b-alert ${isNew ? ':model-value="true"' : "show"} dismissible variant="warning">Průkaz brzy vyprší.</b-alert>
      <b-form class="mb-3">
        <b-row>${fields.join("")}</b-row>
        <b-button variant="primary">Uložit</b-button> <b-button>Zrušit</b-button>
        <b-dropdown text="Další" class="d-inline-flex"><b-dropdown-item>Tisk průkazu</b-dropdown-item></b-dropdown>
      </b-form>
      <b-table :items="books" :fields="columns" :per-page="3" :current-page="page">
        <template ${isNew ? "#cell(actions)" : 'slot="actions" slot-scope="row"'}>
          <b-button size="sm">Prodloužit</b-button> <b-button size="sm" variant="danger">Vrátit</b-button>
        </template>
      </b-table>
      <b-pagination v-model="page" :total-rows="books.length" :per-page="3" />
      <b-modal v-model="dialog" title="Prodloužit výpůjčku" ok-title="Potvrdit" cancel-title="Zpět">
        <b-form-group label="Počet dní" class="mb-3"><b-form-input v-model="days" type="number" /></b-form-group>
        <b-form-checkbox v-model="notify">Poslat potvrzení</b-form-checkbox>
      </b-modal>
    </b-container>`,
  };
}
