const dialog = {
  showCancelButton: true,
  showCloseButton: true,
  ...{
    confirm: { title: "Project verwijderen?", text: "Dit kan niet ongedaan worden gemaakt.", confirmButtonText: "Verwijderen", cancelButtonText: "Annuleren" },
    email: { title: "Nodig een collega uit", input: "email", inputPlaceholder: "E-mailadres" },
    radio: { title: "Kies een bezorgdag", input: "radio", inputOptions: { mon: "Maandag", wed: "Woensdag", fri: "Vrijdag" } },
    terms: { title: "Voorwaarden", input: "checkbox", inputPlaceholder: "Ik ga akkoord", confirmButtonText: "Doorgaan" },
  }[[...new URL(location).searchParams.keys()].at(-1)],
};
