// With ?failing, two specs fail and the reporter opens on its list of failures.
const error = location.search.includes("failing") ? 1 : 0;
const total = (prices) => prices.reduce((sum, price) => sum + price, 0);
describe("Cart", () => {
  it("starts empty", () => { expect(total([])).toBe(0); });
  it("adds up prices", () => { expect(total([4, 5]) + error).toBe(9); });
  describe("with a coupon", () => {
    it("takes off the discount", () => { expect(total([20, -5])).toBe(15); });
    it("rounds to cents", () => { expect(total([0.1, 0.2]).toFixed(2)).toBe("0.30"); });
  });
});
describe("Invoice", () => {
  it("starts empty", () => { expect(total([])).toBe(0); });
  it("adds the tax", () => { expect(total([100, 19]) + error).toBe(119); });
  it("rounds to cents", () => { expect(total([1.004]).toFixed(2)).toBe("1.00"); });
});
