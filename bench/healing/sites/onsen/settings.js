// One page for both versions. `syntax` holds what their markup spells differently.
function settings(syntax) {
  const { item, link, toggle, text, choice, range, select } = syntax;
  let fields = 0;
  const section = (title, ...rows) =>
    `<ons-list-header>${title}</ons-list-header>${rows.filter(() => ++fields % 5 || syntax.fifth).join("")}`;
  return `<ons-page>
    <ons-toolbar>
      <div class="left"><ons-toolbar-button><ons-icon icon="fa-bars"></ons-icon></ons-toolbar-button></div>
      <div class="center">Settings</div>
      <div class="right">
        <ons-toolbar-button><ons-icon icon="fa-search"></ons-icon></ons-toolbar-button>
        <ons-toolbar-button>Done</ons-toolbar-button>
      </div>
    </ons-toolbar>
    <div style="display: grid; grid-template-columns: 1fr 1fr; gap: 16px; align-items: start">
      <ons-list>
        ${section("Account", item(text("text", "Display name")), item(text("email", "Email")), item(text("password", "Password")), link("Linked devices"), item(text("tel", "Phone")))}
        ${section("Notifications", toggle("Messages"), toggle("Reminders"), toggle("Sounds"), range("Volume"), toggle("Vibration"))}
      </ons-list>
      <ons-list>
        ${section("Theme", choice("radio", "Light"), choice("radio", "Dark"))}
        ${section("Back up", choice("checkbox", "Photos"), choice("checkbox", "Contacts"), choice("checkbox", "Calendar"), select("How often", ["Daily", "Weekly"]))}
        ${section("About", link("Privacy"), link("Help"))}
      </ons-list>
    </div>
    <p style="padding: 8px">
      <ons-button>Save</ons-button> <ons-button modifier="outline">Reset</ons-button> <ons-button modifier="quiet">Sign out</ons-button>
    </p>
  </ons-page>`;
}
