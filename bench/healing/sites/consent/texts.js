const sections = [
  ["Notwendige Cookies", "Ohne sie funktioniert der Warenkorb nicht.", "necessary"],
  ["Statistik", "Wir zählen Besuche, ohne Sie zu erkennen.", "analytics"],
  ["Werbung", "Partner zeigen Ihnen passende Anzeigen.", "ads"],
  ["Externe Medien", "Videos und Karten anderer Anbieter.", "media"],
];
const notice = 'Wir verwenden Cookies. Mehr dazu in der <a href="/datenschutz" class="cc-link">Datenschutzerklärung</a>.';
const showsSettings = new URL(location).searchParams.has("settings");
document.body.insertAdjacentHTML("afterbegin", `<h1>Buchladen am Markt</h1><p>Neu im Regal: Gedichte und Reisen.</p>
  <h2>Newsletter</h2><input placeholder="E-Mail"> <button>Speichern</button> <a href="/impressum">Impressum</a>`);
