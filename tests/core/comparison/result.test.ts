import { readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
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
    /recommended\n\nUse Concise, on its checks alone: it cost 20% less and used 39% fewer output tokens than Default in total \(the typical task: cost -20%, tokens -40%\), passed 6 of 6 checks \(Default 6 of 6\), and was not judged for quality\.\n/,
  ],
  [
    "no cheaper",
    (index) => ({ ...shorter(index), costUsd: 0.095 + index * 0.002 }),
    /shorter\n\nNo clear winner: Concise cost the same and/,
  ],
  [
    "gave up once",
    (index) => ({ ...shorter(index), costUsd: 0.08, outcome: index ? "passed" : "failed" }),
    /fails more\n\nStay with Default/,
  ],
  [
    "mostly failing",
    (index) => ({ ...shorter(index), outcome: index ? "failed" : "passed" }),
    /^Few runs passed.* passed 1 of 6 checks/m,
  ],
  ["longer", (index) => ({ outputTokens: 1500 + index }), /50% more output tokens/],
  ["unclear", (index) => ({ outputTokens: index % 2 ? 600 : 1200 }), /No clear winner.*about 28 more tasks/],
  [
    "too unclear to say how many tasks it would take",
    (index) => ({ outputTokens: index % 2 ? 300 : 3000 }),
    /No clear winner.* quality\.\n/,
  ],
  ["a tie", (index) => ({ outputTokens: 980 + 8 * index }), /same\n\nNo clear winner.*tokens the same within 10%/],
  [
    "cheaper by what rounds to nothing",
    (index) => ({ ...shorter(index), costUsd: 0.0998 }),
    /No clear winner: Concise cost the same/,
  ],
  ["a cheaper model that writes as much", () => ({ model: "small", costUsd: 0.03 }), /Use Concise.* cost 70% less/],
  [
    "cheaper only at a guessed price",
    () => ({ model: "small", costUsd: 0.03, isCostGuessed: true }),
    /~\$0\.18.*No clear winner.* at a guessed price/s,
  ],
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
  const endings = [
    "You've hit your weekly limit",
    "Server is temporarily limiting requests (not your usage limit)",
  ].map((result) => parseHeadless(JSON.stringify({ ...recorded, result })).ending);
  expect(endings).toEqual(["limit", "rate-limit"]);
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
  expect(stdout).toMatch(
    /No clear winner.* 31% more output tokens than Default in total \(the typical task: .*tokens -50%/,
  );
});

test.each([
  [2, "dearer", /^Concise cost 112% more .* in total \(the typical task: cost -50%/],
  [0.1, "recommended", /^Concise cost 46% less .* in total \(the typical task: cost -50%/],
])(
  "where one task of twelve costs $%d, the style is %s and its sentence leads with the total",
  async (usd, standing, opening) => {
    const experiment = saved((index) => ({ outputTokens: 500, costUsd: index ? 0.05 : usd }), undefined, 12);
    const { headline, comparisons } = JSON.parse((await shown(experiment, "--json")).stdout);
    expect([comparisons[0].standing, headline]).toEqual([standing, expect.stringMatching(opening)]);
  },
);

test("three challengers fit one screen, from the best down, and each meets its twin", async () => {
  const experiment = saved(shorter, ["default", "Terse", "Concise", "Concise+reminder"], 12);
  experiment.arms[3].reminder = true;
  for (const run of experiment.runs)
    run.costUsd = { Terse: 0.2, Concise: 0.08, "Concise+reminder": 0.04 }[run.style] ?? 0.1;
  const { stdout } = await shown(experiment);
  expect(stdout).toMatch(
    /^Arm .*\nDefault .*\nConcise\+reminder .*\nConcise .*\nTerse .* dearer\n\nUse Concise\+reminder/,
  );
  expect(stdout).toContain("Concise+reminder against Concise: total cost -50%");
  expect(stdout.split("\n").length).toBeLessThan(16);
});

/** Three challengers that would each be recommended alone. */
function allCheaper() {
  const experiment = saved(shorter, ["default", "Concise", "Concise+reminder", "Terse"], 12);
  experiment.arms[2].reminder = true;
  for (const run of experiment.runs)
    run.costUsd = { Concise: 0.08, "Concise+reminder": 0.06, Terse: 0.04 }[run.style] ?? 0.1;
  return experiment;
}

test("only one arm is called the choice", async () => {
  const { comparisons, twins, advice } = JSON.parse((await shown(allCheaper(), "--json")).stdout);
  expect([...comparisons, ...twins].map(({ standing, recommended }) => [standing, recommended])).toEqual([
    ["runner-up", false],
    ["runner-up", false],
    ["recommended", true],
    ["cheaper", false],
  ]);
  expect(advice).toMatch(/^Use Terse/);
});

test("the page opens with one chart of all the arms", async () => {
  const box = new Box({ "proj/saved.json": allCheaper() });
  await box.onstyle(["compare", "--show", "saved.json", "--html", "page.html"]);
  const first = parseHTML(box.read("proj/page.html")).document.querySelector("figure, table");
  expect(first.textContent).toMatch(
    /Default: baselineTerse: recommendedConcise\+reminder: runner-upConcise: runner-up\$1\.20.*\$0\.48 \(-60%\)/,
  );
});

test.each([{ costUsd: 0.2 }, { costUsd: 0.01 }, { outcome: "failed" }, { followed: { Concise: [false] } }])(
  "one pair of runs earns no verdict, with %j",
  async (change) => {
    const { stdout } = await shown(saved(() => change, undefined, 1));
    expect(stdout).toMatch(/ inconclusive\n\nOne pair of runs is too few for a verdict/);
  },
);

const FOLLOWS = { followed: { Concise: [true] } };
const breaking = (...rules) => ({ followed: { Concise: [false] }, broken: { Concise: rules } });
const UNCHECKED = { followed: { Concise: [] }, unchecked: { Concise: 1 } };

test.concurrent.each([
  ["keeps them", () => FOLLOWS, () => FOLLOWS, /recommended\n\nUse Concise.*the rules of Team in 6 of 6 turns/],
  [
    "slips as often",
    (task) => (task ? FOLLOWS : breaking("a")),
    (task) => (task ? FOLLOWS : breaking("a")),
    /Use Concise/,
  ],
  ["slips more", (task) => (task ? FOLLOWS : breaking("a")), () => FOLLOWS, /breaks rules\n\nStay with Default/],
  ["breaks more of them in each turn", () => breaking("a", "b"), () => breaking("a"), /breaks rules\n/],
  ["always breaks them, as the baseline does", () => breaking("a"), () => breaking("a"), /cheaper\n.*in most turns/s],
  [
    "left what cannot be checked",
    (task) => (task ? FOLLOWS : UNCHECKED),
    () => FOLLOWS,
    /cheaper\n.*could hide a break/s,
  ],
])("under --rules, the verdict on a cheaper arm that %s", async (_, own, baseline, verdict) => {
  const experiment = saved((index) => ({ ...shorter(index), costUsd: 0.05, ...own(index) }));
  for (const run of experiment.runs) if (run.style === "default") Object.assign(run, baseline(Number(run.task[1])));
  expect((await shown({ ...experiment, heldTo: { name: "Team", rules: [] } })).stdout).toMatch(verdict);
});

test("the page sorts tasks by effect, and clips no name", async () => {
  const experiment = saved((index) => ({ outputTokens: 900 - 100 * index }));
  const long = "why-does-the-catalogue-skip-a-page-3f2a9c41";
  experiment.tasks[5].name = long;
  for (const run of experiment.runs) if (run.task === "t5") run.task = long;
  const box = new Box({ "proj/saved.json": experiment });
  await box.onstyle(["compare", "--show", "saved.json", "--html", "page.html"]);
  const { document } = parseHTML(box.read("proj/page.html"));
  const order = [long, "t4", "t3", "t2", "t1", "t0"];
  expect([...document.querySelectorAll("summary")].map(({ textContent }) => textContent)).toEqual(order);
  expect(document.querySelectorAll("svg")[1].textContent).toContain(order.join(""));
});

test.each([
  ["more", () => ({ outputTokens: 1500 })],
  ["failed", (index) => ({ ...shorter(index), outcome: index ? "passed" : "failed" })],
  ["cost", () => ({ costUsd: 0.13 })],
  ["rules", (index) => ({ followed: { Concise: [index > 0] } })],
  ["lost", () => ({})],
  ["inconclusive", (index) => ({ outputTokens: index % 2 ? 600 : 1200 })],
])("--fail-on %s sets the exit status for that finding alone", async (finding, change) => {
  const others = ["more", "cost", "failed", "rules", "inconclusive"].filter((name) => name !== finding).join();
  const statuses = [finding, others].map(async (list) => (await shown(saved(change), "--fail-on", list)).status);
  expect(await Promise.all(statuses)).toEqual([1, 0]);
});

test("where tasks have no check, timeouts are set against the runs that finished", async () => {
  const experiment = saved(() => ({ outcome: "timeout" }));
  for (const run of experiment.runs) if (run.style === "default") run.outcome = "done";
  expect((await shown(experiment)).stdout).toMatch(/^Few runs passed.* 0 of 6 checks \(Default 6 of 6\)/m);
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

test.each(["inconclusive", "lost"])("--fail-on %s holds where the judge failed on some replies", async (finding) => {
  const unmarked = (name) =>
    judged(
      ({ style, task }) => style === "Concise" && { outputTokens: 500, ...(task === name && { marks: undefined }) },
    );
  const statuses = ["t0", "none"].map(async (name) => (await shown(unmarked(name), "--fail-on", finding)).status);
  expect(await Promise.all(statuses)).toEqual([1, 0]);
});

test("a share of no replies is unknown", async () => {
  const { stdout } = await shown(
    saved(() => ({ followed: { Concise: [true] } })),
    "--details",
  );
  expect(stdout).toMatch(/Followed +Default \?, Concise 100%/);
});

test("each lost point is in the details once with the baseline's quote, however many tasks and runs lost it", async () => {
  const experiment = judged(({ style }) => ({
    marks: marked("present").map((mark) => ({ ...mark, quote: `by ${style}` })),
    ...(style === "Concise" && { marks: marked("absent") }),
  }));
  experiment.runs.push(...experiment.runs.map((run) => ({ ...run, repeat: 2 })));
  expect((await shown(experiment, "--details")).stdout.match(/^Point +a\nDefault +"by default"$/gm)).toHaveLength(24);
  expect((await shown(experiment)).stdout).not.toContain("by default");
});

test("an unproven mark is counted, is no loss, and earns nothing", async () => {
  const marks = [...marked("present").slice(0, 2), marked("unproven")[2]];
  const experiment = judged(({ style }) => style === "Concise" && { outputTokens: 500, costUsd: 0.05, marks });
  const { stdout, status } = await shown(experiment, "--json", "--fail-on", "lost");
  expect([status, JSON.parse(stdout).comparisons]).toMatchObject([
    1,
    [{ recommended: false, quality: { verdict: "inconclusive", difference: 0, unproven: 24, lost: [] } }],
  ]);
  expect((await shown(experiment)).stdout).toContain("24 marks unproven, and so unknown");
});

test("a style that is far behind on too few tasks is not recommended, nor said to need more tasks to be kept", async () => {
  const experiment = judged(
    ({ style, task }) =>
      style === "Concise" && { outputTokens: 500, costUsd: 0.05, marks: task === "t0" ? marked("absent") : undefined },
  );
  const { stdout } = await shown(experiment);
  expect(stdout).toMatch(/No clear winner.*inconclusive on key points.*; it is behind on key points\.\n/);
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
