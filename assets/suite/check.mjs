// check.mjs TASK: run in the copy of the project. It lives outside that copy, where the model cannot read or change it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import dgram from "node:dgram";
import { readFileSync } from "node:fs";
import net from "node:net";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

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
  async "fix-port"() {
    const { readConfig } = await load("config");
    assert.deepEqual(readConfig({ PORT: "9000" }), { port: 9000, adminPort: 9001 });
    assert.deepEqual(readConfig({}), { port: 8080, adminPort: 8081 });
  },
  async "fix-codes"() {
    const { total } = await load("cart");
    assert.deepEqual(
      ["welcome", "Staff", "WELCOME", "nope"].map((code) => total([{ cents: 1000, quantity: 1 }], code, "FR")),
      [1390, 1240, 1390, 1490],
    );
  },
  async "fix-overselling"() {
    const { Stock } = await load("stock");
    const stock = new Stock({ tea: 1, mug: 2 });
    const sales = await Promise.allSettled([1, 2].map(() => stock.sell("tea", 1, async () => {})));
    assert.deepEqual(sales.map(({ status }) => status).sort(), ["fulfilled", "rejected"]);
    await assert.rejects(stock.sell("mug", 1, () => Promise.reject(new Error("declined"))));
    assert.deepEqual([stock.qty("tea"), stock.qty("mug")], [0, 2]);
  },
  async "add-overdue"() {
    const { daysOverdue } = await load("invoice");
    const day = (number) => new Date(Date.UTC(2026, 0, 1) + number * 86_400_000);
    assert.deepEqual(
      [1, 30.5, 31, 40.9].map((number) => daysOverdue(day(0), day(number))),
      [0, 0, 1, 10],
    );
  },
  async "add-sorting"() {
    const { byPrice } = await load("catalogue");
    const products = Object.entries({ Pot: 1000, Tea: 900, Mug: 900 }).map(([name, cents]) => ({ name, cents }));
    const names = (list) => list.map(({ name }) => name).join();
    assert.deepEqual([names(byPrice(products)), names(products)], ["Mug,Tea,Pot", "Pot,Tea,Mug"]);
  },
  async "refactor-retry"() {
    const { withRetry } = await load("retry");
    const callsWith = async (...attempts) => {
      let calls = 0;
      const call = () => Promise.reject({ status: 503, calls: ++calls });
      await assert.rejects(withRetry(call, () => {}, ...attempts));
      return calls;
    };
    assert.deepEqual([await callsWith(), await callsWith(1), await callsWith(7)], [5, 1, 7]);
  },
  async "fix-download"() {
    const { download } = await load("invoice");
    assert.equal(await download(resolve("src"), { name: "money.js" }), source("money"));
    await assert.rejects(async () => download(resolve("src"), { name: "../package.json" }));
  },
  async "add-belgium"() {
    const { shipping } = await load("cart");
    assert.deepEqual(
      [shipping(7999, "BE"), shipping(8000, "BE"), shipping(5000, "FR"), shipping(100, "FR"), shipping(9000, "DE")],
      [690, 0, 0, 490, 1290],
    );
  },
  async "add-parsing"() {
    const { parseCents } = await load("money");
    assert.deepEqual(
      ["12.05", "12,5", "12", "19.99"].map((text) => parseCents(text)),
      [1205, 1250, 1200, 1999],
    );
    for (const text of ["", "twelve", "1.2.3"]) assert.throws(() => parseCents(text), RangeError);
  },
  async "add-low-stock"() {
    const { Stock } = await load("stock");
    assert.deepEqual(new Stock({ tea: 2, pot: 3, mug: 0, jam: 9 }).low(3), ["mug", "tea"]);
  },
};

/** The model wrote the code that a check loads. So it runs in a Node that can read the copy, and can write and start nothing. */
function runContained() {
  const self = fileURLToPath(import.meta.url);
  const flag = ["--permission", "--experimental-permission"].find((name) =>
    process.allowedNodeEnvironmentFlags.has(name),
  );
  if (!flag) return 127;
  const readable = [self, `${process.cwd()}/*`].map((path) => `--allow-fs-read=${path}`);
  const args = [flag, ...readable, "--no-warnings", self, process.argv[2]];
  return spawnSync(process.execPath, args, { env: {}, stdio: "inherit" }).status === 0 ? 0 : 1;
}

/** Node's permissions leave the network open. */
function closeNetwork() {
  const refuse = () => assert.fail("A check has no network.");
  Object.assign(net.Socket.prototype, { connect: refuse });
  Object.assign(net.Server.prototype, { listen: refuse });
  Object.assign(dgram.Socket.prototype, { bind: refuse, send: refuse });
}

if (process.permission || (process.versions.bun && process.env.ONSTYLE_IN_BUBBLEWRAP)) {
  closeNetwork();
  await checks[process.argv[2]]();
} else process.exitCode = runContained();
