import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { styleFile } from "../support/box.ts";
import { hostBox } from "../support/host.ts";

const WHOLE = "PORT is a **string**.\nAdding 1 appends a digit. <b>Use Number.</b>";
const TASK = `---
points: [PORT is a string, Adding 1 appends a digit, The moon is to blame]
reference: |
  PORT is a string.
  ---
  Adding 1 appends a digit.
---
Why is the port wrong?`;
const suiteOf = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`suite/t${n}.md`, TASK]));
const isJudges = (text) => text.includes("You check whether a reply");

/** Concise leaves a fact out. The judge sees that, and invents a quote for the moon. */
const fallback = {
  steer(text, prompt) {
    if (!isJudges(text))
      return text.includes("# Output Style: Concise")
        ? { text: "PORT is a string.", tokens: 500 }
        : { text: WHOLE, tokens: 1000 };
    const { points, reply } = JSON.parse(prompt);
    const markOf = (point) => (point === 2 && !reply.includes("Adding") ? "absent" : "present");
    const marks = points.map(({ point, fact }) => ({ point, mark: markOf(point), quote: fact }));
    return { tokens: 77, calls: [{ name: "StructuredOutput", input: { marks } }] };
  },
};

test("a planted omission is lost, an invented quote does not count, and the judge is blind", async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "echo FROM_A_HOOK" }] }] };
  const { box, api } = await hostBox(
    {
      ...suiteOf(4),
      "home/.claude/CLAUDE.md": "FROM_THE_USER",
      "home/.claude/settings.json": { outputStyle: "Concise", language: "Esperanto", hooks },
    },
    { install: false, fallback },
  );
  const ran = await box.onstyle([
    "compare",
    "--suite",
    "../suite",
    "--runs",
    "1",
    "--yes",
    "--jobs",
    "2",
    "--fail-on",
    "more,lost",
    "--json",
  ]);
  const { comparisons, judge, runs, spentUsd } = JSON.parse(ran.stdout);
  expect([ran.status, comparisons[0]]).toMatchObject([
    1,
    {
      recommended: false,
      quality: { verdict: "lost", difference: -0.5 },
      outputTokens: { total: 2000, baselineTotal: 4000 },
    },
  ]);
  expect(judge.dropped).toEqual([0, 1, 2, 3].map((n) => ({ task: `t${n}`, point: "The moon is to blame" })));
  expect(spentUsd - runs.reduce((total, { costUsd }) => total + costUsd, 0)).toBeCloseTo(judge.costUsd, 8);
  const asked = api.exchanges.filter(({ text }) => isJudges(text));
  expect([asked.length, asked.filter(({ text }) => /Concise|FROM_|Esperanto/.test(text)), judge.costUsd > 0]).toEqual([
    12,
    [],
    true,
  ]);

  const { stdout, status } = await box.onstyle([
    "compare",
    "--show",
    "--details",
    "--html",
    "page.html",
    "--fail-on",
    "more,failed",
  ]);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/\nStay with Default: .* lost key points \(50% against 100%\)\.\n/),
  ]);
  expect(stdout).toMatch(/Point +Adding 1 appends a digit\nDefault +"Adding 1 appends a digit"\n/);
  const { document } = parseHTML(box.read("proj/page.html"));
  expect([...document.querySelectorAll("pre")].slice(0, 2).map((pre) => pre.textContent)).toEqual([
    WHOLE,
    "PORT is a string.",
  ]);
});

test("where the judge's model is not offered, the result names --judge-model, with which a resume works", async () => {
  const steer = (text, prompt, model) =>
    model.includes("haiku") ? { fail: { status: 403, times: 99 } } : fallback.steer(text, prompt);
  const { box } = await hostBox(suiteOf(1), { install: false, fallback: { steer } });
  const { stdout } = await box.onstyle(["compare", "--suite", "../suite", "--runs", "1", "--yes"]);
  expect(stdout).toMatch(/the judge failed.*--judge-model MODEL/);
  const { judge } = await box.json(["compare", "--resume", "--judge-model", "sonnet", "--yes"]);
  expect(judge).toMatchObject({ unjudgedRuns: 0, model: expect.stringContaining("sonnet") });
});

test("a judge that fails leaves quality unknown and the tokens standing, and --resume asks it again", async () => {
  const broken = { steer: (text, prompt) => (isJudges(text) ? { text: "No." } : fallback.steer(text, prompt)) };
  const { box, api } = await hostBox(suiteOf(1), { install: false, fallback: broken });
  expect(await box.json(["compare", "--suite", "../suite", "--runs", "2", "--yes"])).toMatchObject({
    partial: false,
    headline: expect.stringContaining("not judged"),
    judge: { unjudgedRuns: 4, unjudgedTasks: 1 },
    comparisons: [{ verdict: "fewer", quality: null }],
  });
  broken.steer = fallback.steer;
  const { comparisons } = await box.json(["compare", "--resume", "--yes"]);
  expect([comparisons[0].quality.verdict, api.exchanges.filter(({ text }) => !isJudges(text)).length]).toEqual([
    "inconclusive",
    4,
  ]);
});

test("each arm is held to the challenger's reply rules, and --no-judge asks no judge", async () => {
  const steer = (text) => ({ text: text.includes("Reminder for the output style") ? "One line." : "Two\nlines." });
  const { box, api } = await hostBox(
    { ...suiteOf(1), "proj/short.md": styleFile("name: Short\nrules:\n  - reply:\n      max-lines: 1") },
    { install: false, fallback: { steer } },
  );
  const options = ["--suite", "../suite", "--runs", "1", "--reminder", "both", "--no-judge", "--yes"];
  const { comparisons, headline } = await box.json(["compare", "./short.md", ...options]);
  expect(comparisons.map(({ followed }) => [followed.baseline.hits, followed.style.hits])).toEqual([
    [0, 0],
    [0, 1],
  ]);
  expect(comparisons[1].breaks).toEqual([{ rule: "max-lines", style: 0, baseline: 1 }]);
  expect([headline, api.exchanges.length]).toEqual([
    expect.stringContaining("rules in 1 of 1 turns (Default 0 of 1)"),
    3,
  ]);
});

test("the judge sees all that the user would have read, and the result names the model that judged", async () => {
  const command = "grep -q 'stop_hook_active\":true' || { echo ONE_MORE_STEP >&2; exit 2; }";
  const long = "这个函数返回总价。".repeat(9000);
  const steer = (text, prompt) =>
    isJudges(text) ? fallback.steer(text, prompt) : { text: text.includes("ONE_MORE_STEP") ? "Noted." : long };
  const { box, api } = await hostBox(
    {
      "suite/a.md": "---\nexpect: 总价\npoints: [总价, Noted, 函数]\n---\nWhy?",
      "home/.claude/settings.json": {
        availableModels: ["opus"],
        hooks: { Stop: [{ hooks: [{ type: "command", command }] }] },
      },
    },
    { install: false, fallback: { steer } },
  );
  const { runs, judge } = await box.json(["compare", "--suite", "../suite", "--runs", "1", "--yes"]);
  const asked = api.exchanges.filter(({ text }) => isJudges(text));
  expect(runs.map(({ outcome, replies }) => [outcome, replies[0] === `${long}\n\nNoted.`])).toEqual(
    Array(2).fill(["passed", true]),
  );
  expect(asked.map(({ text, model }) => [text.includes(`${long}\\n\\nNoted.`), model])).toEqual(
    Array(2).fill([true, judge.model]),
  );
  expect(judge.model).toContain("opus");
});

test("a reply that mentions a file does not bring it before the judge", async () => {
  const mention = { steer: (text, prompt) => (isJudges(text) ? fallback.steer(text, prompt) : { text: reply }) };
  const { box, api } = await hostBox({ ...suiteOf(1), "key.txt": "PRIVATE" }, { install: false, fallback: mention });
  const reply = `See @${box.path("key.txt")} for more.`;
  const { judge } = await box.json(["compare", "--suite", "../suite", "--runs", "1", "--yes"]);
  expect([judge.unjudgedRuns, api.exchanges.filter(({ text }) => text.includes("PRIVATE")).length]).toEqual([0, 0]);
});
