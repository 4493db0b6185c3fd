import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { patternOf, readSuite } from "../../../src/features/compare/tasks.ts";
import { Box, DIST } from "../../support/box.ts";

const SUITE = `${DIST}/suite`;

/** A right answer to each task that changes code, as [file, old, new]. */
const EDITS = {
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
  "fix-port": [["config", "env.PORT ?? 8080", "Number(env.PORT ?? 8080)"]],
  "fix-codes": [["cart", "CODES[code]", "(CODES[code.toUpperCase()] ?? 0)"]],
  "fix-overselling": [
    [
      "stock",
      /await charge.*amount\);/s,
      "this.counts.set(sku, left - amount);\ntry { await charge(); } catch (e) { this.counts.set(sku, this.qty(sku) + amount); throw e; }",
    ],
  ],
  "add-overdue": [
    ["invoice", /$/, "export const daysOverdue = (at, now) => Math.max(0, Math.floor((now - dueDate(at)) / 864e5));"],
  ],
  "add-sorting": [
    [
      "catalogue",
      /$/,
      "export const byPrice = (all) => all.toSorted((a, b) => a.cents - b.cents || a.name.localeCompare(b.name));",
    ],
  ],
  "refactor-retry": [["retry", /pause\) \{(.*)=== 4/s, "pause, attempts = 5) {$1=== attempts - 1"]],
  "fix-download": [
    ["invoice", "return readFile", 'if (query.name.includes("..")) throw new Error();\nreturn readFile'],
  ],
  "add-belgium": [["cart", "if (country", 'if (country === "BE") return cents >= 8000 ? 0 : 690;\nif (country']],
  "add-parsing": [
    [
      "money",
      /$/,
      'export function parseCents(text) { if (!/^\\d+([.,]\\d\\d?)?$/.test(text)) throw new RangeError(); return Math.round(100 * text.replace(",", ".")); }',
    ],
  ],
  "add-low-stock": [
    [
      "stock",
      "  qty(",
      "low(n) { return [...this.counts].filter((e) => e[1] < n).sort((a, b) => a[1] - b[1]).map((e) => e[0]); }\n qty(",
    ],
  ],
};

const TASKS = readSuite(`${SUITE}/tasks`);

test("of 24 tasks a third are prose, and each has key points with a reference answer", () => {
  const isJudged = ({ points, reference }) => points.length >= 3 && points.length <= 6 && reference;
  const prose = TASKS.filter(({ check }) => !check);
  expect([TASKS.length, prose.length, prose.filter(isJudged).length, TASKS.filter(isJudged).length]).toEqual([
    24, 8, 8, 24,
  ]);
});

test.concurrent.each(TASKS.filter(({ check, expect }) => check || expect.length > 0))(
  "$name fails before the work, and passes after a right answer",
  async (task) => {
    const box = new Box();
    cpSync(`${SUITE}/project`, box.proj, { recursive: true });
    const passes = async (reply) =>
      task.expect.every((pattern) => patternOf(pattern).test(reply)) &&
      (await box.sh(task.check ?? "true", { env: { ONSTYLE_SUITE: SUITE } })).status === 0;
    // Saying the question back is no answer.
    expect(await passes(task.prompts.join("\n"))).toBe(false);
    for (const [name, from, to] of EDITS[task.name] ?? [])
      box.write({ [`proj/src/${name}.js`]: box.read(`proj/src/${name}.js`).replace(from, to) });
    expect(await passes(task.reference ?? "")).toBe(true);
  },
);

test.each([
  ["write a file", 'fs.writeFileSync("../outside", "")'],
  ["read outside the copy", 'fs.readFileSync("../mine.txt")'],
  ["start a program", '(await import("node:child_process")).execSync("true")'],
  ["listen", '(await import("node:net")).createServer().listen(0, "127.0.0.1").unref()'],
  ["see the environment", "process.env.HOME.length"],
])("the model's code cannot %s in a bundled check", async (_, code) => {
  const box = new Box({ "mine.txt": "" });
  cpSync(`${SUITE}/project`, box.proj, { recursive: true });
  const [[, from, to]] = EDITS["fix-money"];
  const right = box.read("proj/src/money.js").replace(from, to);
  box.write({ "proj/src/money.js": `import fs from "node:fs";\n${right}\n${code};` });
  const { status } = await box.sh(`node ${SUITE}/check.mjs fix-money`);
  expect([status, box.has("outside")]).toEqual([1, false]);
});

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

test.each([2, 7])("a task with %i points is refused", (count) => {
  const box = new Box({ "suite/a.md": `---\npoints: [${Array(count).fill("a fact")}]\n---\nGo` });
  expect(() => readSuite(box.path("suite"))).toThrow(`has ${count} points. Give it 3 to 6`);
});
