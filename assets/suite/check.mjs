// check.mjs TASK: run in the copy of the project. It lives outside that copy, where the model cannot read or change it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const load = (name) => import(pathToFileURL(`src/${name}.js`));
const source = (name) => readFileSync(`src/${name}.js`, "utf8");

const checks = {
  async "fix-paging"() {
    const { page } = await load("catalogue");
    assert.deepEqual(
      [1, 2, 3, 4].map((number) => page([1, 2, 3, 4, 5], number, 2)),
      [[1, 2], [3, 4], [5], []],
    );
  },
  async "fix-money"() {
    const { formatCents } = await load("money");
    assert.deepEqual(
      [1205, 1250, 0, -1205, -5].map((cents) => formatCents(cents)),
      ["12.05 EUR", "12.50 EUR", "0.00 EUR", "-12.05 EUR", "-0.05 EUR"],
    );
  },
  async "add-search"() {
    const { search } = await load("catalogue");
    const products = [{ name: "Green Tea" }, { name: "Café crème" }, { name: "Teapot" }];
    assert.deepEqual(search(products, "TEA"), [products[0], products[2]]);
    assert.deepEqual(search(products, "creme"), [products[1]]);
  },
  async "add-restock"() {
    const { Stock } = await load("stock");
    const stock = new Stock({ tea: 1 });
    assert.deepEqual([stock.restock("tea", 2), stock.restock("mug", 4)], [3, 4]);
    for (const amount of [0, -1, 1.5]) assert.throws(() => stock.restock("tea", amount), RangeError);
    assert.equal(stock.qty("tea"), 3);
  },
  async "refactor-quotes"() {
    const { quote, homeQuote, bookQuote } = await load("cart");
    assert.deepEqual(quote(1000, 0.1), { net: 1000, tax: 100, gross: 1100, label: "1100 with tax" });
    assert.deepEqual([homeQuote(1000).gross, bookQuote(1000).gross], [1200, 1055]);
    assert.equal(source("cart").match(/with tax`/g).length, 1);
  },
  async "refactor-rename"() {
    const [{ Stock }, { available }] = [await load("stock"), await load("catalogue")];
    const stock = new Stock({ tea: 2 });
    await stock.sell("tea", 1, async () => {});
    assert.deepEqual([stock.onHand("tea"), stock.qty], [1, undefined]);
    assert.deepEqual(available([{ sku: "tea" }, { sku: "mug" }], stock), [{ sku: "tea" }]);
  },
};

await checks[process.argv[2]]();
