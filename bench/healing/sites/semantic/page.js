// One page for both libraries. `modern` picks what their markup spells differently, and drops every fifth field.
function start(modern) {
  const input = (name, placeholder = "") => `<input type="text" name="${name}" placeholder="${placeholder}">`;
  const select = (name, ...options) => `<select class="ui dropdown" name="${name}"><option value="">Select</option>${options.map((text) => `<option>${text}</option>`).join("")}</select>`;
  const box = (kind, type, name, label) => `<div class="field"><div class="ui ${kind} checkbox"><input type="${type}" name="${name}"><label>${label}</label></div></div>`;
  const row = (...fields) => `<div class="five fields">${fields.slice(0, modern ? 4 : 5).map(([label, control]) => `<div class="field"><label>${label}</label>${control}</div>`).join("")}</div>`;
  const [edit, remove] = modern ? ["pencil alternate", "trash alternate"] : ["write", "trash"];
  document.getElementById("app").innerHTML = `
    <div class="ui menu">
      <a class="active item"><i class="home icon"></i> Home</a><a class="item">Bookings</a><a class="item">Guests</a>
      <div class="ui dropdown item">More <i class="dropdown icon"></i><div class="menu"><a class="item">Rates</a><a class="item">Rooms</a></div></div>
      <div class="right menu">
        <div class="item"><div class="ui transparent icon input"><input type="text" placeholder="Search..."><i class="search link icon"></i></div></div>
        <a class="item">Sign out</a>
      </div>
    </div>
    <div class="ui info message"><i class="close icon"></i><div class="header">The pool is closed on Monday</div></div>
    <div class="ui tabular menu"><a class="active item">New booking</a><a class="item">Group booking</a></div>
    <form class="ui form">
      ${row(["First name", input("first")], ["Last name", input("last")], ["Email", input("email")], ["Country", select("country", "Ireland", "Malta")], ["Fax", input("fax")])}
      ${row(["Arrival", input("arrival", "Date")], ["Departure", input("departure", "Date")], ["Room", select("room", "Single", "Double")], ["Board", select("board", "Half", "Full")], ["Voucher", input("voucher")])}
      <div class="inline fields">${box("radio", "radio", "pay", "Pay now")}${box("radio", "radio", "pay", "Pay on arrival")}</div>
      ${box("toggle", "checkbox", "parking", "Parking")}${box("", "checkbox", "terms", "The guest accepts the terms")}
      ${modern ? `<button class="ui primary button" type="submit">Book</button> <button class="ui button" type="reset">Clear</button>`
        : `<div class="ui primary submit button">Book</div> <div class="ui reset button">Clear</div>`}
    </form>
    <table class="ui table"><thead><tr><th>Booking</th><th>Guest</th><th></th></tr></thead><tbody>
      ${[["B-81", "Nora Quinn"], ["B-82", "Omar Vella"], ["B-83", "Pia Borg"]].map(([id, guest]) => `<tr><td>${id}</td><td>${guest}</td><td>
        ${[edit, remove].map((icon) => modern ? `<button class="ui mini icon button"><i class="${icon} icon"></i></button>` : `<div class="ui mini icon button"><i class="${icon} icon"></i></div>`).join(" ")}
      </td></tr>`).join("")}
    </tbody></table>
    <div class="ui pagination menu">
      <a class="icon item"><i class="left ${modern ? "chevron" : "arrow"} icon"></i></a><a class="active item">1</a><a class="item">2</a><a class="item">3</a>
      <a class="icon item"><i class="right ${modern ? "chevron" : "arrow"} icon"></i></a>
    </div>`;
  $(".ui.dropdown").dropdown();
  $(".ui.checkbox").checkbox();
}
