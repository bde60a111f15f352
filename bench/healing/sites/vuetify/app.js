// One page for both versions. `syntax` holds what their templates spell differently.
const app = (syntax) => ({
  data: () => ({
    dialog: new URL(location).searchParams.has("dialog"),
    headers: [["Pacjent", "name"], ["Gabinet", "room"], ["", "actions"]].map(([text, value]) => ({ text, title: text, value, key: value, sortable: !!text })),
    rows: [["Anna Nowak", "12"], ["Jan Kowalski", "14"], ["Ewa Wójcik", "12"]].map(([name, room]) => ({ name, room })),
  }),
  template: `<v-app><div style="padding: 16px">
    <v-toolbar><v-btn icon><v-icon>mdi-menu</v-icon></v-btn><v-toolbar-title>Przychodnia</v-toolbar-title><v-spacer/>
      <v-btn icon><v-icon>mdi-magnify</v-icon></v-btn><v-btn icon><v-icon>mdi-bell</v-icon></v-btn></v-toolbar>
    <v-tabs><v-tab>Wizyty</v-tab><v-tab>Recepty</v-tab><v-tab>Wyniki</v-tab></v-tabs>
    <h2>Nowa wizyta</h2>
    <div style="display: grid; grid-template-columns: repeat(4, 1fr); gap: 0 16px">
      <v-text-field label="Imię"/><v-text-field label="Nazwisko"/><v-text-field label="Telefon" hint="Dziewięć cyfr" persistent-hint/>
      <v-select label="Lekarz" :items="['Internista']"/><v-text-field label="Telefon opiekuna" v-if="${syntax.fifth}"/>
      <v-autocomplete label="Miasto" :items="['Kraków']"/><v-textarea label="Objawy" rows="2"/>
      <v-radio-group><v-radio label="Prywatnie" value="a"/><v-radio label="Z ubezpieczenia" value="b"/></v-radio-group>
      <v-checkbox label="Pierwsza wizyta"/><v-checkbox label="Pilna wizyta" v-if="${syntax.fifth}"/><v-switch label="Przypomnienie"/>
      <div><v-chip ${syntax.closable}>Rano</v-chip> <v-chip ${syntax.closable}>Wtorek</v-chip></div>
    </div>
    <v-btn color="primary">Zapisz</v-btn> <v-btn>Wyczyść</v-btn>
    <v-data-table :headers="headers" :items="rows">${syntax.row('<v-btn icon><v-icon>mdi-pencil</v-icon></v-btn><v-btn icon><v-icon>mdi-delete</v-icon></v-btn>')}</v-data-table>
    <v-pagination :length="3" :${syntax.model}="2"/>
    <v-dialog v-model="dialog" width="500"><v-card>
      <v-card-title>Odwołaj wizytę</v-card-title>
      <v-card-text><v-text-field label="Powód"/><v-checkbox label="Powiadom pacjenta"/></v-card-text>
      <v-card-actions><v-btn>Wróć</v-btn><v-btn>Zapisz</v-btn></v-card-actions>
    </v-card></v-dialog>
  </div></v-app>`,
});
