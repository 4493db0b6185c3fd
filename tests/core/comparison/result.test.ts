import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseHeadless } from "../../../src/core/host/headless.ts";
import { Box, FIXTURES } from "../../support/box.ts";

/** A saved comparison of some tasks. `change` gives what differs in a challenger's run. */
function saved(change, labels = ["default", "Concise"], length = 6) {
  const tasks = Array.from({ length }, (_, number) => ({ name: `t${number}`, prompts: ["go"], expect: [] }));
  const usual = {
    repeat: 1,
    outcome: "passed",
    outputTokens: 1000,
    costUsd: 0.1,
    replyLines: 10,
    seconds: 5,
    firstInputTokens: 900,
    model: "m",
    deniedTools: [],
    replies: [],
  };
  const runs = tasks.flatMap(({ name }, index) =>
    labels.map((style, arm) => ({ ...usual, task: name, style, ...(arm > 0 && change(index)) })),
  );
  const arms = labels.map((label) => ({ label, name: label, reminder: false }));
  return {
    format: 1,
    id: "x",
    dir: null,
    tasks,
    arms,
    repeats: 1,
    seed: 3,
    allow: [],
    budgetUsd: 10,
    timeoutSeconds: 60,
    runs,
    errors: [],
    spentUsd: 1,
  };
}
const shown = (experiment, ...args) =>
  new Box({ "proj/saved.json": experiment }).onstyle(["compare", "--show", "saved.json", ...args]);
const shorter = (index) => ({ outputTokens: 580 + 10 * index });

test.concurrent.each([
  [
    "cheaper",
    (index) => ({ ...shorter(index), costUsd: 0.08 }),
    /^Concise used 40% fewer output tokens than Default, cost 20% less, passed 6 of 6 checks \(Default 6 of 6\), and was not judged for quality\.\n\nIt is recommended .* on its checks alone/,
  ],
  [
    "no cheaper",
    (index) => ({ ...shorter(index), costUsd: 0.095 + index * 0.002 }),
    /had no clear effect on cost.*\n\nStyle/,
  ],
  [
    "gave up once",
    (index) => ({ ...shorter(index), costUsd: 0.08, outcome: index ? "passed" : "failed" }),
    /passed less often, so it is not recommended/,
  ],
  [
    "mostly failing",
    (index) => ({ ...shorter(index), outcome: index ? "failed" : "passed" }),
    /^Few runs passed.*Concise passed 1 of 6 checks/,
  ],
  ["longer", (index) => ({ outputTokens: 1500 + index }), /50% more output tokens/],
  ["unclear", (index) => ({ outputTokens: index % 2 ? 600 : 1200 }), /inconclusive.*About 28 more tasks/s],
])("the verdict where the challenger was %s", async (_, change, verdict) => {
  expect((await shown(saved(change))).stdout).toMatch(verdict);
});

test("three challengers get wider intervals than one", async () => {
  const lowOf = async (labels) =>
    JSON.parse((await shown(saved(shorter, labels), "--json")).stdout).comparisons[0].outputTokens.low;
  expect(await lowOf(["default", "Concise", "Terse", "Curt"])).toBeLessThan(await lowOf(["default", "Concise"]));
});

test("a run that timed out or gave up is never a saving", async () => {
  const comparisonOf = async (change) => JSON.parse((await shown(saved(change), "--json")).stdout).comparisons[0];
  const cutOff = { outcome: "timeout", outputTokens: 5 };
  expect(await comparisonOf((index) => (index ? shorter(index) : cutOff))).toMatchObject({
    verdict: "inconclusive",
    outputTokens: { total: 3050, baselineTotal: 5000 },
  });
  expect(await comparisonOf((index) => (index < 2 ? { outcome: "failed", outputTokens: 5 } : {}))).toMatchObject({
    pairsLeftOut: 2,
    outputTokens: { ratio: 1 },
  });
});

test.each([
  ["success", { ending: "done", outputTokens: 123 }],
  ["verbose-array", { ending: "done" }],
  ["subagent", { outputTokens: 1250 }],
  ["budget", { ending: "budget", outputTokens: 50_000 }],
  ["error-401", { ending: "login" }],
  ["error-429", { ending: "rate-limit" }],
  ["permission-denied", { ending: "done", deniedTools: ["Write"] }],
])("the recorded result %s", (name, expected) => {
  expect(parseHeadless(readFileSync(`${FIXTURES}/headless/${name}.json`, "utf8"))).toMatchObject(expected);
});

test("a usage limit is told from a passing 429 by its words", () => {
  const recorded = JSON.parse(readFileSync(`${FIXTURES}/headless/error-429.json`, "utf8"));
  expect(parseHeadless(JSON.stringify({ ...recorded, result: "You've hit your weekly limit" })).ending).toBe("limit");
});

test("what 0.1.0 saved still renders, with every run", async () => {
  const box = new Box();
  const show = ["compare", "--show", `${FIXTURES}/comparison-format-1.json`];
  const { runs, comparisons } = await box.json([...show, "--html", "page.html"]);
  expect([runs.length, comparisons[0], box.has("proj/page.html")]).toMatchObject([
    12,
    { verdict: "fewer", quality: null, outputTokens: { total: 3356, baselineTotal: 5700 } },
    true,
  ]);
  expect((await box.onstyle(show)).stdout).toMatchSnapshot();
});

test("where one long reply outweighs the savings, the headline says so", async () => {
  const experiment = saved(
    (index) => (index ? { outputTokens: 500, costUsd: 0.05 } : { outputTokens: 20_000 }),
    undefined,
    24,
  );
  const { stdout } = await shown(experiment);
  expect(stdout).toMatch(/^Concise used 50% fewer output tokens than Default for the typical task, but \+31% in total/);
  expect(stdout).not.toContain("It is recommended");
});

test.each([
  ["more", () => ({ outputTokens: 1500 })],
  ["failed", (index) => ({ ...shorter(index), outcome: index ? "passed" : "failed" })],
  ["inconclusive", () => ({})],
])("--fail-on %s sets the exit status for that finding alone", async (finding, change) => {
  const others = ["more", "lost", "failed", "inconclusive"].filter((name) => name !== finding).join();
  const statuses = [finding, others].map(async (list) => (await shown(saved(change), "--fail-on", list)).status);
  expect(await Promise.all(statuses)).toEqual([1, 0]);
});

test("where tasks have no check, timeouts are set against the runs that finished", async () => {
  const experiment = saved(() => ({ outcome: "timeout" }));
  for (const run of experiment.runs) if (run.style === "default") run.outcome = "done";
  expect((await shown(experiment)).stdout).toMatch(/^Few runs passed.* 0 of 6 checks \(Default 6 of 6\)/);
});

/** Every point is conveyed, but where `change` says otherwise. */
function judged(change) {
  const experiment = saved(() => ({}), undefined, 24);
  for (const task of experiment.tasks) task.points = ["a", "b", "c"];
  for (const run of experiment.runs) Object.assign(run, { marks: marked("present") }, change(run));
  return { ...experiment, judgeModel: "m" };
}
const marked = (mark) => [1, 2, 3].map((point) => ({ point, mark, quote: "" }));

test("the baseline's timeouts do not make up for points that the style lost", async () => {
  const experiment = judged(({ style, task }) => {
    if (style === "default" && /t[01]$/.test(task)) return { outcome: "timeout", marks: marked("absent") };
    return style === "Concise" && /t2[23]/.test(task) && { marks: marked("absent") };
  });
  const { quality } = JSON.parse((await shown(experiment, "--json")).stdout).comparisons[0];
  expect(quality).toMatchObject({ tasks: 22, baselineShare: 1 });
});

test("--fail-on inconclusive holds where the judge failed on some replies", async () => {
  const unmarked = (name) =>
    judged(
      ({ style, task }) => style === "Concise" && { outputTokens: 500, ...(task === name && { marks: undefined }) },
    );
  const statuses = ["t0", "none"].map(
    async (name) => (await shown(unmarked(name), "--fail-on", "inconclusive")).status,
  );
  expect(await Promise.all(statuses)).toEqual([1, 0]);
});

test("a share of no replies is unknown", async () => {
  const { stdout } = await shown(saved(() => ({ followed: { Concise: [true] } })));
  expect(stdout).toMatch(/Followed +Default \?, Concise 100%/);
});

test("each lost point is shown once beside the two replies, however many tasks and runs lost it", async () => {
  const experiment = judged(({ style }) => ({
    replies: [`by ${style}`],
    ...(style === "Concise" && { marks: marked("absent") }),
  }));
  experiment.runs.push(...experiment.runs.map((run) => ({ ...run, repeat: 2 })));
  expect((await shown(experiment)).stdout.match(/^Default +by default\nConcise +by Concise$/gm)).toHaveLength(24);
});

test("a style that is far behind on too few tasks is not recommended, nor said to need more tasks to be kept", async () => {
  const experiment = judged(
    ({ style, task }) =>
      style === "Concise" && { outputTokens: 500, costUsd: 0.05, marks: task === "t0" ? marked("absent") : undefined },
  );
  const { stdout } = await shown(experiment);
  expect(stdout).toMatch(/inconclusive on key points.*\n\nIt is behind on key points, so it is not recommended\.\n/);
});

test("a cheaper style that passes its checks is not recommended after even a small loss", async () => {
  const marks = (task) => [
    ...marked("present").slice(0, 2),
    marked(Number(task.slice(1)) < 6 ? "absent" : "present")[2],
  ];
  const experiment = judged(
    ({ style, task }) => style === "Concise" && { outputTokens: 500, costUsd: 0.05, marks: marks(task) },
  );
  expect(JSON.parse((await shown(experiment, "--json")).stdout).comparisons).toMatchObject([
    { verdict: "fewer", recommended: false, quality: { verdict: "lost", difference: expect.closeTo(-0.083) } },
  ]);
});

test("a pair in which both runs timed out enters no total", async () => {
  const experiment = saved(shorter);
  for (const run of experiment.runs) if (run.task === "t0") run.outcome = "timeout";
  expect(JSON.parse((await shown(experiment, "--json")).stdout).comparisons).toMatchObject([
    { pairsLeftOut: 1, outputTokens: { baselineTotal: 5000 } },
  ]);
});
