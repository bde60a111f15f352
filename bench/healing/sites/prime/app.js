// One page for both versions. Each registers its components as p-NAME.
const app = {
  data: () => ({
    dialog: new URL(location).searchParams.has("dialog"),
    rows: [["P-31", "Sedia", "Arredo"], ["P-32", "Tavolo", "Arredo"], ["P-33", "Lampada", "Luci"], ["P-34", "Specchio", "Bagno"]].map(([code, name, kind]) => ({ code, name, kind })),
  }),
  template: `<div style="font-family: sans-serif">
    <h1>Magazzino</h1>
    <p-message>Inventario previsto per lunedì</p-message>
    <p-panel header="Nuovo prodotto" toggleable>
      <p><label for="name">Nome</label> <p-inputtext id="name"/> <label>Quantità</label> <p-inputnumber show-buttons/> <label>Codice segreto</label> <p-password toggle-mask/></p>
      <p><label>Categoria</label> <p-dropdown placeholder="Scegli" :options="['Arredo']"/> <label>Fornitori</label> <p-multiselect placeholder="Scegli" :options="['Rossi']"/>
        <label>Arrivo</label> <p-calendar show-icon/></p>
      <p><p-checkbox binary/> <label>Fragile</label> <p-radiobutton value="a"/> <label>Nuovo</label> <p-radiobutton value="b"/> <label>Usato</label>
        <label>In vendita</label> <p-inputswitch/></p>
      <p-selectbutton :options="['Piccolo', 'Grande']"/> <p-rating/> <p-chip label="Legno" removable/> <p-chip label="Vetro" removable/>
      <p><p-splitbutton label="Salva" :model="[]"/> <p-button label="Annulla"/> <p-button icon="pi pi-refresh"/></p>
    </p-panel>
    <p-datatable :value="rows" data-key="code" paginator :rows="3">
      <p-column selection-mode="multiple"/><p-column field="code" header="Codice" sortable/><p-column field="name" header="Prodotto" sortable/>
      <p-column header="Azioni"><template #body><p-button icon="pi pi-pencil"/> <p-button icon="pi pi-trash"/></template></p-column>
    </p-datatable>
    <p-tabview><p-tabpanel header="Ordini"/><p-tabpanel header="Resi"/></p-tabview>
    <p-dialog header="Sposta" :visible="dialog" modal maximizable>
      <label>Scaffale</label> <p-inputtext/>
      <template #footer><p-button label="Annulla"/><p-button label="Salva"/></template>
    </p-dialog>
  </div>`,
};
const components = ("Message Panel InputText InputNumber Password Dropdown MultiSelect Calendar Checkbox RadioButton InputSwitch SelectButton " +
  "Rating Chip SplitButton Button DataTable Column TabView TabPanel Dialog").split(" ");
