import { expect, test } from "vitest";
import { Box, styleFile } from "../support/box.ts";
import { hostBox } from "../support/host.ts";

/** An older Claude Code does not record all that confirms an arm. */
const pinnedTest = test.skipIf(process.env.TEST_CLAUDE);

pinnedTest("a later round is held to the rules that the first was given", async () => {
  const house = styleFile("name: House\nrules: [reply: { avoid: obviously }]");
  const { box } = await hostBox({ "house.md": house }, { install: false });
  const once = ["--runs", "1", "--yes", "--task", "go"];
  const first = await box.json(["compare", "model=haiku", "--rules", "../house.md", ...once]);
  const second = await box.json(["compare", "effort=low", "--against", first.id, "--yes"]);
  expect(second.comparisons).toMatchObject([
    { rulesOf: "House", followed: { style: { total: 1 }, baseline: { total: 1 } } },
  ]);
});

/** A saved comparison in which Concise is the cheaper. Each list has the rules that one task's turn broke. */
function saved(brokenBy) {
  const tasks = Array.from({ length: 6 }, (_, index) => ({ name: `t${index}`, prompts: ["go"], expect: [] }));
  const usual = { repeat: 1, outcome: "passed", replyLines: 10, seconds: 5, firstInputTokens: 900, model: "m" };
  const runs = tasks.flatMap(({ name: task }, index) =>
    Object.keys(brokenBy).map((style) => {
      const broken = brokenBy[style][index] ?? [];
      const spent = style === "default" ? { outputTokens: 1000, costUsd: 0.1 } : { outputTokens: 600, costUsd: 0.05 };
      const scores = { followed: { Concise: [broken.length === 0] }, broken: { Concise: broken } };
      return { ...usual, task, style, deniedTools: [], replies: [], ...spent, ...scores };
    }),
  );
  const arms = Object.keys(brokenBy).map((label) => ({ label, name: label, reminder: false }));
  const plan = { format: 1, id: "x", dir: null, repeats: 1, seed: 3, allow: [], budgetUsd: 10, timeoutSeconds: 60 };
  return { ...plan, tasks, arms, heldTo: { name: "Team", rules: [] }, runs, errors: [], spentUsd: 1 };
}

test.each([
  ["breaks rules", { default: [["a", "b", "c"]], Concise: [["a"], ["a"]] }],
  ["recommended", { default: [["a"], ["a"]], Concise: [["a", "b", "c"]] }],
])("turns that broke a rule count before the number of breaks: %s", async (standing, brokenBy) => {
  const box = new Box({ "proj/saved.json": saved(brokenBy) });
  expect((await box.json(["compare", "--show", "saved.json"])).comparisons).toMatchObject([{ standing }]);
});
