import { expect, test } from "vitest";
import { styleFile } from "../support/box.ts";
import { hostBox } from "../support/host.ts";

/** An older Claude Code does not record all that confirms an arm. */
const pinnedTest = test.skipIf(process.env.TEST_CLAUDE);
const ONCE = ["--runs", "1", "--yes", "--task", "go"];
const TEAM = { "proj/.claude/output-styles/Team.md": styleFile("name: Team", "HOUSEVOICE") };
const RULES = "rules:\n  - comment:\n      avoid: [obviously]";

pinnedTest("an arm that names no style has the baseline's, in a later round too", async () => {
  const { box, api } = await hostBox(TEAM, { install: false });
  const first = await box.json(["compare", "Team", "model=haiku", "default+model=haiku", ...ONCE]);
  const second = await box.json(["compare", "effort=low", "--against", first.id, "--yes"]);
  const labels = [...first.runs, second.runs.at(-1)].map(({ style }) => style);
  expect(Object.fromEntries(labels.map((label, at) => [label, api.exchanges[at].text.includes("HOUSEVOICE")]))).toEqual(
    {
      Team: true,
      "Team+model=haiku": true,
      "Default+model=haiku": false,
      "Team+effort=low": true,
    },
  );
});

test("a draft is handed on to such an arm, and a plugin's style only with its plugin", async () => {
  const { box } = await hostBox(
    {
      "proj/draft.md": styleFile("name: Draft"),
      "home/.claude/skills/mine/.claude-plugin/plugin.json": { name: "mine" },
      "home/.claude/skills/mine/output-styles/curt.md": styleFile("name: Curt"),
    },
    { install: false },
  );
  const stylesOf = async (...arms) => (await box.json(["compare", ...arms, "--dry-run"])).arms.map(({ name }) => name);
  expect(await stylesOf("./draft.md", "no-plugin=mine")).toEqual(["Draft", "Draft"]);
  expect(await stylesOf("mine:Curt", "effort=low", "no-plugin=mine")).toEqual(["mine:Curt", "mine:Curt", "default"]);
});

pinnedTest.each(["environment", "settings"])("an arm's effort outranks the variable in the %s", async (place) => {
  const env = { CLAUDE_CODE_EFFORT_LEVEL: "medium" };
  const files = place === "settings" ? { "home/.claude/settings.json": { env } } : {};
  const { box, api } = await hostBox(files, { install: false });
  const { runs } = await box.json(["compare", "effort=low", ...ONCE], place === "settings" ? {} : { env });
  expect(Object.fromEntries(runs.map(({ style }, at) => [style, api.exchanges[at].effort]))).toEqual({
    default: "medium",
    "effort=low": "low",
  });
});

pinnedTest("--rules keeps a cheaper model whose comments break them from being recommended", async () => {
  const steer = (_text, _prompt, model) => {
    const content = `// This is ${model.includes("haiku") ? "obviously " : ""}the limit.\nconst limit = 1;\n`;
    return { calls: [{ name: "Write", input: { file_path: "limit.js", content } }] };
  };
  const files = { "house.md": styleFile(`name: House\n${RULES}`) };
  const { box } = await hostBox(files, { install: false, fallback: { steer } });
  const twice = ["--runs", "2", "--yes", "--task", "go", "--check", "true"];
  const free = await box.json(["compare", "model=haiku", ...twice]);
  const held = await box.json(["compare", "model=haiku", "--against", free.id, "--rules", "../house.md", "--yes"]);
  expect([...free.comparisons, ...held.comparisons]).toMatchObject([
    { standing: "recommended", rulesOf: null },
    { standing: "breaks rules", rulesOf: "House", followed: { style: { hits: 0, total: 2 }, baseline: { hits: 2 } } },
  ]);
  const { status, stdout } = await box.onstyle(["compare", "--show", "--fail-on", "rules"]);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/Stay with Default.*the rules of House in 0 of 2 turns/)]);
});

test("--rules takes what audit's does, and refuses rules that hold no arm", async () => {
  const yaml = `styles:\n  Team:\n${RULES.replace(/^/gm, "    ")}`;
  const { box } = await hostBox({ ...TEAM, "proj/house.yaml": yaml }, { install: false });
  const plan = (...args) => box.onstyle(["compare", ...args, "--dry-run"]);
  expect((await plan("--rules", "plain")).stdout).toMatch(/Rules +Every arm is checked against the rules of plain/i);
  expect((await plan("Team", "--rules", "house.yaml")).stdout).toContain("checked against the rules of house.yaml");
  expect((await plan("--rules", "house.yaml")).stderr).toContain("has no rules for Default or Concise");
  expect((await plan("--rules", "Team")).stderr).toContain("has no reply rules");
});
