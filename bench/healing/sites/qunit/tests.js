// The report has tests that pass, one that fails and one that is skipped.
QUnit.config.reorder = false;

const total = (prices) => prices.reduce((sum, price) => sum + price, 0);

QUnit.module("Basket");
QUnit.test("starts empty", (assert) => assert.equal(total([]), 0));
QUnit.test("adds up prices", (assert) => assert.equal(total([4, 6]), 10));
QUnit.test("rounds to cents", (assert) => assert.equal(total([0.1, 0.2]), 0.3));

QUnit.module("Vouchers");
QUnit.test("lower the total", (assert) => assert.equal(total([20, -5]), 15));
QUnit.skip("expire after a year");

QUnit.module("Shipping");
QUnit.test("is added once", (assert) => assert.equal(total([20, 3]), 23));
QUnit.test("can be free", (assert) => assert.equal(total([80, 0]), 80));
