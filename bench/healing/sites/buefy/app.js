// One page for both versions. `modern` picks what their templates spell differently, and drops every fifth field.
const columns = [["nummer", "Nummer"], ["naam", "Naam"], ["plaats", "Woonplaats"]];
const app = (modern) => ({
  data: () => ({
    dialog: new URL(location).searchParams.has("dialog"),
    checked: [],
    betaling: "maand",
    rows: Array.from({ length: 9 }, (_, n) => ({ nummer: `L-${140 + n}`, naam: ["Anouk Visser", "Bram de Wit", "Fleur Smit"][n % 3], plaats: ["Delft", "Zwolle"][n % 2] })),
  }),
  template: `<div style="padding: 20px">
    <h1 class="title">Ledenbeheer</h1>
    <b-notification>De contributie wordt op 1 maart geïnd.</b-notification>
    <b-field grouped>
      <b-field label="Voornaam"><b-input/></b-field>
      <b-field label="Achternaam"><b-input/></b-field>
      <b-field label="E-mail"><b-input type="email" icon="email"/></b-field>
      <b-field label="Wachtwoord"><b-input type="password" password-reveal/></b-field>
      <b-field label="Telefoon" v-if="${!modern}"><b-input/></b-field>
    </b-field>
    <b-field grouped>
      <b-field label="Afdeling"><b-select placeholder="Maak een keuze"><option>Tennis</option></b-select></b-field>
      <b-field label="Niveau"><b-select placeholder="Maak een keuze"><option>Beginner</option></b-select></b-field>
      <b-field label="Ingangsdatum"><b-datepicker placeholder="Kies een datum"/></b-field>
      <b-field label="Interesses"><b-taginput placeholder="Toevoegen"/></b-field>
      <b-field label="Opmerking" v-if="${!modern}"><b-input/></b-field>
    </b-field>
    <div class="block">
      <b-radio v-model="betaling" native-value="maand">Per maand</b-radio> <b-radio v-model="betaling" native-value="jaar">Per jaar</b-radio>
      <b-checkbox>Nieuwsbrief</b-checkbox> <b-switch>Actief</b-switch>
    </div>
    <div class="block">${modern ? `<b-button type="is-primary">Opslaan</b-button> <b-button>Wissen</b-button>`
      : `<button class="button is-primary">Opslaan</button> <button class="button">Wissen</button>`}</div>
    <b-tabs><b-tab-item label="Leden"/><b-tab-item label="Wachtlijst"/></b-tabs>
    <b-table :data="rows" checkable :checked-rows="checked" paginated :per-page="3">${modern
      ? columns.map(([field, label]) => `<b-table-column field="${field}" label="${label}" sortable v-slot="props">{{ props.row.${field} }}</b-table-column>`).join("") +
        `<b-table-column label="Acties"><b-button size="is-small" icon-left="pencil"/> <b-button size="is-small" icon-left="delete"/></b-table-column>`
      : `<template slot-scope="props">${columns.map(([field, label]) => `<b-table-column field="${field}" label="${label}" sortable>{{ props.row.${field} }}</b-table-column>`).join("")}
        <b-table-column label="Acties">
          <button class="button is-small"><b-icon icon="pencil" size="is-small"/></button> <button class="button is-small"><b-icon icon="delete" size="is-small"/></button>
        </b-table-column></template>`}
    </b-table>
    <b-modal ${modern ? "v-model" : ":active.sync"}="dialog" has-modal-card><div class="modal-card">
      <header class="modal-card-head"><p class="modal-card-title">Lidmaatschap opzeggen</p></header>
      <section class="modal-card-body">
        <b-field label="Achternaam"><b-input/></b-field>
        <b-field label="Reden"><b-input type="textarea"/></b-field>
        <b-checkbox>Bevestiging sturen</b-checkbox>
      </section>
      <footer class="modal-card-foot"><button class="button">Annuleren</button><button class="button is-primary">Opslaan</button></footer>
    </div></b-modal>
  </div>`,
});
