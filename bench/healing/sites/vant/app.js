const dialog = location.search.includes("dialog");

function checkout({ isNew }) {
  const fields = [
    `<van-field v-model="name" label="Recipient" placeholder="Full name" />`,
    `<van-field v-model="phone" label="Phone" type="tel" placeholder="Mobile number" />`,
    `<van-field v-model="code" label="Code" placeholder="From the text message" center>
      <template #button><van-button size="small" type="primary">Send code</van-button></template></van-field>`,
    `<van-field v-model="street" label="Street" placeholder="Street and number" />`,
    `<van-field v-model="floor" label="Floor" placeholder="Optional" />`,
    `<van-field v-model="note" label="Note" type="textarea" rows="1" placeholder="For the driver" />`,
    `<van-cell title="Leave at the door"><van-switch v-model="door" size="22px" /></van-cell>`,
    `<van-cell title="Delivery time" value="Tomorrow" is-link />`,
    `<van-cell title="Payment"><van-radio-group v-model="pay"><van-radio name="card">Card</van-radio><van-radio name="cash">Cash</van-radio></van-radio-group></van-cell>`,
    `<van-cell><van-checkbox v-model="gift">Wrap as a gift</van-checkbox></van-cell>`,
  ].filter((_, n) => !isNew || n % 5 !== 4);
  return {
    data: () => ({
      dialog, tab: 0, search: "", name: "", phone: "", code: "", street: "", floor: "", note: "", door: false, pay: "card", gift: false, coupon: "",
      goods: [["Green tea", "4.50"], ["Rice crackers", "2.20"], ["Plum jam", "3.80"]].map(([title, price]) => ({ title, price, count: 2 })),
    }),
    template: `<div style="width: 600px; margin: auto">
      <van-nav-bar title="Checkout" left-text="Back" right-text="Help" left-arrow />
      <van-search v-model="search" placeholder="Add a product" />
      <van-cell-group>
        <van-cell v-for="item in goods" :key="item.title" :title="item.title" :label="item.price" center>
          <van-stepper v-model="item.count" style="display: inline-block" /> <van-button size="small" type="danger">Remove</van-button>
        </van-cell>
      </van-cell-group>
      <van-cell-group>${fields.join("")}</van-cell-group>
      <van-submit-bar :price="2100" currency="$" label="Total:" button-text="Place order" />
      <van-dialog ${isNew ? "v-model:show" : "v-model"}="dialog" title="Use a coupon" show-cancel-button>
        <van-field v-model="coupon" label="Coupon" placeholder="Eight letters" />
      </van-dialog>
    </div>`,
  };
}
