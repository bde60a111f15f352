const field = (type, key, label, more) => ({ type, key, label, input: true, ...more });
const values = (...labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));
const person = (key, title) => ({
  type: "panel", key, title, components: [{ type: "columns", key: `${key}Columns`, columns: [
    { width: 6, components: [field("textfield", `${key}Nom`, "Nom", { validate: { required: true } })] },
    { width: 6, components: [field("textfield", `${key}Prenom`, "Prénom")] },
  ] }],
});
Formio.createForm(document.getElementById("form"), { components: [
  person("eleve", "Élève"),
  person("parent", "Responsable légal"),
  field("email", "courriel", "Adresse électronique", { tooltip: "Pour la confirmation" }),
  field("number", "age", "Âge", { suffix: "ans" }),
  field("radio", "cantine", "Mange à la cantine", { values: values("Oui", "Non"), inline: true }),
  field("radio", "car", "Prend le car", { values: values("Oui", "Non"), inline: true }),
  field("selectboxes", "options", "Options", { values: values("Latin", "Théâtre", "Chorale"), inline: true }),
  field("survey", "niveau", "Niveau", { questions: values("Lecture", "Calcul"), values: values("Faible", "Moyen", "Bon") }),
  field("datagrid", "contacts", "Contacts", { addAnother: "Ajouter un contact", components: [field("textfield", "lien", "Lien"), field("textfield", "tel", "Téléphone")] }),
  field("textarea", "remarques", "Remarques"),
  field("checkbox", "accord", "J’accepte le règlement", { validate: { required: true } }),
  field("button", "effacer", "Effacer", { action: "reset", theme: "secondary" }),
  field("button", "submit", "Envoyer", { action: "submit", theme: "primary" }),
] });
