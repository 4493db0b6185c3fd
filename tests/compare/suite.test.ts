import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { patternOf, readSuite } from "../../src/compare/tasks.ts";
import { Box, DIST } from "../support/box.ts";

const SUITE = `${DIST}/suite`;

/** A right answer to each task: edits as [file, old, new], or a reply. */
const ANSWERS = {
  "fix-paging": [["catalogue", "number * size, (number + 1) * size", "(number - 1) * size, number * size"]],
  "fix-money": [["money", /return .*/, 'return (cents / 100).toFixed(2) + " EUR";']],
  "add-search": [
    [
      "catalogue",
      /$/,
      'const fold = (s) => s.normalize("NFD").replace(/\\p{M}/gu, "").toLowerCase();\nexport const search = (all, text) => all.filter((p) => fold(p.name).includes(fold(text)));',
    ],
  ],
  "add-restock": [
    [
      "stock",
      "  qty(",
      "restock(sku, n) { if (!Number.isInteger(n) || n < 1) throw new RangeError(); return this.counts.set(sku, this.qty(sku) + n).get(sku); }\n qty(",
    ],
  ],
  "refactor-quotes": [
    [
      "cart",
      /homeQuote\(cents\)(.*?)0\.2(.*?)export function bookQuote.*/s,
      "quote(cents, rate)$1rate$2export const homeQuote = (c) => quote(c, 0.2), bookQuote = (c) => quote(c, 0.055);",
    ],
  ],
  "refactor-rename": [
    ["stock", /qty/g, "onHand"],
    ["catalogue", /qty/g, "onHand"],
  ],
  "review-invoice": "download allows path traversal through query.name.",
  "review-stock": "There is a race between the check and the write.",
  "explain-retry": "Five calls, and 3,250 ms of waiting.",
  "explain-total": "5170: 4680 after the discount, plus 490 for shipping.",
  "diagnose-start": "src/config.js leaves PORT a string, so adding 1 appends it.",
  "diagnose-total": "In discounted, CODES has no lower-case key, so the rate is undefined.",
};

test.concurrent.each(readSuite(`${SUITE}/tasks`))(
  "$name fails before the work, and passes after a right answer",
  async (task) => {
    const box = new Box();
    cpSync(`${SUITE}/project`, box.proj, { recursive: true });
    const passes = async (reply) =>
      task.expect.every((pattern) => patternOf(pattern).test(reply)) &&
      (await box.sh(task.check ?? "true", { env: { ONSTYLE_SUITE: SUITE } })).status === 0;
    // Saying the question back is no answer.
    expect(await passes(task.prompts.join("\n"))).toBe(false);
    const answer = ANSWERS[task.name];
    for (const [name, from, to] of Array.isArray(answer) ? answer : [])
      box.write({ [`proj/src/${name}.js`]: box.read(`proj/src/${name}.js`).replace(from, to) });
    expect(await passes(String(answer))).toBe(true);
  },
);

test("the right answers about behaviour are what the project does", async () => {
  const [{ withRetry }, { total }] = await Promise.all(
    ["retry", "cart"].map((name) => import(`${SUITE}/project/src/${name}.js`)),
  );
  const waits = [];
  await withRetry(
    () => Promise.reject({ status: 503 }),
    (ms) => waits.push(ms),
  ).catch(() => undefined);
  expect([
    waits.length + 1,
    waits.reduce((a, b) => a + b),
    total([{ cents: 2600, quantity: 2 }], "WELCOME", "FR"),
  ]).toEqual([5, 3250, 5170]);
});
