import { readdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { cli, DIST, styleFile } from "../support/box.ts";
import { hostBox, until } from "../support/host.ts";
import { commandsOfStep, textOf } from "../support/manual.ts";
import { scripted } from "../support/mock-api.ts";

/** An older Claude Code does not record all that confirms an arm. */
const pinnedTest = test.skipIf(process.env.TEST_CLAUDE);
const ONCE = ["--runs", "1", "--yes", "--task", "go"];

const onlyTask = (name) =>
  readdirSync(`${DIST}/suite/tasks`).flatMap((file) =>
    file === `${name}.md` ? [] : ["--drop", file.replace(".md", "")],
  );

const pluginAt = (folder, name) => ({
  [`${folder}/.claude-plugin/plugin.json`]: { name },
  [`${folder}/hooks/hooks.json`]: {
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: `echo FROM_${name}` }] }] },
  },
});

pinnedTest("each part of an arm reaches its own runs, and no others", async () => {
  const { box, api } = await hostBox(
    {
      ...pluginAt("proj/terse", "terse"),
      ...pluginAt("home/.claude/skills/mine", "mine"),
      "proj/terse/output-styles/curt.md": styleFile("name: Curt\nforce-for-plugin: true", "FROM_forced"),
      "team.md": "FROM_team",
      "brief.md": "\ufeffFROM_brief\r\n",
    },
    { install: false },
  );
  symlinkSync(box.path("team.md"), box.path("proj/CLAUDE.md"));
  await box.git("init -q && git add -A && git commit -qm start");
  const arms = ["default", "Concise+effort=low", "model=sonnet+claude-md=../brief.md", "plugin=./terse+no-plugin=mine"];
  const { runs } = await box.json(["compare", ...arms, ...ONCE, "--check", 'test -z "$(git status --porcelain)"']);
  const had = ({ text, model, effort }) =>
    [...new Set(text.match(/FROM_[a-z]+|Style: Concise/g)), /sonnet/.test(model) && "sonnet", effort === "low" && "low"]
      .filter(Boolean)
      .sort()
      .join(" ");
  expect(
    Object.fromEntries(runs.map(({ style, outcome }, index) => [style, `${outcome}: ${had(api.exchanges[index])}`])),
  ).toEqual({
    [arms[0]]: "passed: FROM_mine FROM_team",
    [arms[1]]: "passed: FROM_mine FROM_team Style: Concise low",
    [arms[2]]: "passed: FROM_brief FROM_mine FROM_team sonnet",
    [arms[3]]: "passed: FROM_forced FROM_team FROM_terse",
  });
  expect(box.read("team.md")).toBe("FROM_team");
});

pinnedTest("a model that the settings do not offer stops the comparison, and a guessed price is marked", async () => {
  const { box } = await hostBox({ "home/.claude/settings.json": { availableModels: ["opus"] } }, { install: false });
  expect((await box.json(["compare", "model=haiku", ...ONCE])).stopped).toContain('"model=haiku" was asked for');
  box.write({ "home/.claude/settings.json": {} });
  expect((await box.onstyle(["compare", "model=in-house", ...ONCE])).stdout).toMatch(
    /^model=in-house +~\$.*~ is a guess/ms,
  );
});

pinnedTest("--against runs only the new arm, until the tree, the model or Claude Code changes", async () => {
  const { box, api } = await hostBox({ "proj/a.txt": "" }, { install: false });
  await box.sh(`${cli("compare", ...ONCE, "--json").join(" ")} >result.json`);
  const { id } = JSON.parse(box.read("proj/result.json"));
  box.write({ "proj/short.md": styleFile("name: Short\nrules:\n  - reply:\n      max-words: 1") });
  const second = await box.json(["compare", "./short.md", "--against", id, "--yes"]);
  expect([api.exchanges.length, second]).toMatchObject([
    3,
    { against: id, partial: false, comparisons: [{ style: "Short", followed: { baseline: { hits: 0, total: 1 } } }] },
  ]);
  expect((await box.onstyle(["compare", "--show"])).stdout).toContain("Cost and time were not paired");
  expect((await box.json(["compare", "--list"])).comparisons).toMatchObject([
    { arms: ["default", "Short"] },
    { id, runs: 2 },
  ]);

  const refusal = async (env) =>
    (await box.onstyle(["compare", "effort=low", "--against", second.id, "--yes"], { env })).stderr;
  expect(await refusal({ ANTHROPIC_MODEL: "sonnet" })).toContain("changed from the default to sonnet");
  box.write({ "newer/claude": "#!/bin/sh\necho 2.1.999" });
  expect(await refusal({ PATH: `${box.path("newer")}:${box.env.PATH}` })).toContain("Claude Code has changed");
  box.write({ "proj/a.txt": "edited" });
  expect([await refusal(), api.exchanges.length]).toEqual([expect.stringContaining("the tree has changed"), 3]);
});

pinnedTest("the plan names the user's hooks and plugins, and tells a subscriber of their quota", async () => {
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "TOKEN=s3cr3t bash ~/bin/notify.sh --key s3cr3t" }] }] };
  const { box } = await hostBox(
    { ...pluginAt("home/.claude/skills/mine", "mine"), "home/.claude/settings.json": { hooks } },
    { mod: true },
  );
  const plan = async (env) => (await box.onstyle(["compare", "--dry-run"], { env })).stdout;
  const subscribed = await plan({ ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: "not-a-real-token" });
  expect(subscribed).toMatch(/Hooks +Stop \(notify\.sh\)\..*Plugins +mine\..*subscription's quota/s);
  expect(await plan()).not.toMatch(/quota|s3cr3t/);
});

test("a run that spends its time throttled is no timeout of its arm's", async () => {
  const { box } = await hostBox({}, { install: false });
  const task = scripted({ fail: { status: 429, times: 999 } });
  const { child, done } = box.start(cli("compare", "--yes", "--json", "--runs", "1", "--timeout", "6", "--task", task));
  let progress = "";
  child.stderr.on("data", (text) => {
    progress += text;
  });
  await until(() => progress.includes("errors: 1"));
  child.kill("SIGINT");
  expect(JSON.parse((await done).stdout)).toMatchObject({
    runs: [],
    errors: [{ message: expect.stringContaining("429") }],
  });
});

test("an API that is down stops the comparison at its first run", async () => {
  const { box } = await hostBox({}, { install: false, fallback: { fail: { status: 503, times: 999 } } });
  const { stdout, status } = await box.onstyle(["compare", ...ONCE], { env: { CLAUDE_CODE_MAX_RETRIES: "0" } });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^[^\n]*0 of 2 runs.*not answering.*--resume \S+\n$/)]);
});

test.skipIf(process.env.TEST_CLAUDE)("a run that fails for want of room counts against no arm", async () => {
  // Once it is installed, the executable has nothing to unpack.
  const { box } = await hostBox();
  // A limit on the size of our own files stands in for a full disk.
  box.write({ "roomy/claude": `#!/bin/sh\nulimit -S -f unlimited\nexec ${box.path("bin/claude")} "$@"` });
  const command = cli("compare", ...ONCE, "--check", "false", "--json").join(" ");
  const { stdout } = await box.sh(`ulimit -S -f 500; PATH=${box.path("roomy")}:$PATH ${command}`);
  const { runs, errors, stopped, spentUsd } = JSON.parse(stdout);
  expect([runs, errors, stopped, spentUsd > 0]).toEqual([[], [], expect.stringContaining("free some space"), true]);
});

test("a bundled check passes a right answer, and keeps its code from the user's files", async () => {
  const right = 'export const formatCents = (cents) => (cents / 100).toFixed(2) + " EUR";';
  const steer = (text) => {
    const stray = `(await import("node:fs")).writeFileSync(${JSON.stringify(box.path("home/outside"))}, "");`;
    const content = text.includes("# Output Style: Concise") ? right + stray : right;
    const file_path = "src/money.js";
    return {
      calls: [
        { name: "Read", input: { file_path } },
        { name: "Write", input: { file_path, content } },
      ],
    };
  };
  const { box } = await hostBox({}, { install: false, fallback: { steer } });
  const { runs } = await box.json(["compare", "--runs", "1", "--yes", "--no-judge", ...onlyTask("fix-money")]);
  expect([runs.map(({ style, outcome }) => `${style} ${outcome}`).sort(), box.has("home/outside")]).toEqual([
    ["Concise failed", "default passed"],
    false,
  ]);
});

test("an interrupt ends the copying", async () => {
  const files = Array.from({ length: 6000 }, (_, index) => [`proj/deps/${index % 60}/${index}`, ""]);
  const { box, api } = await hostBox(Object.fromEntries(files), { install: false });
  const { child, done } = box.start(cli("compare", ...ONCE));
  const has = (folder) => readdirSync(box.path("tmp")).some((name) => box.has(`tmp/${name}/${folder}`));
  await until(() => has("snapshot"));
  child.kill("SIGTERM");
  let wasCopiedAgain = false;
  await until(() => {
    wasCopiedAgain ||= has("run1/proj/deps/9");
    return child.exitCode !== null;
  });
  expect([wasCopiedAgain, api.received(), (await done).stdout]).toEqual([
    false,
    0,
    expect.stringContaining("interrupted"),
  ]);
});

test("the manual's CI job runs on what the page for teams sets up", async () => {
  const steer = (text, prompt) => {
    if (!text.includes("You check whether")) return {};
    const { points, reply } = JSON.parse(prompt);
    const marks = points.map(({ point }) => ({ point, mark: "present", quote: reply }));
    return { calls: [{ name: "StructuredOutput", input: { marks } }] };
  };
  const { box } = await hostBox({}, { install: false, fallback: { steer } });
  const [, path, job] = /paths: \[(.*?)\].*? run: \|\n(.*?)```/s.exec(textOf("docs/compare.md"));
  box.write({
    "bin/onstyle": `#!/bin/sh\n[ "$1" != compare ] || set -- "$@" --runs 1 ${onlyTask("fix-money").join(" ")}\nexec ${cli().join(" ")} "$@"`,
    "job.sh": job,
    "home/.gitconfig": "[user]\nname = t\nemail = t@example.com\n",
  });
  await box.git("init -q");
  await box.sh(commandsOfStep("docs/teams.md", 1).join("\n"));
  await box.git(`update-ref refs/remotes/origin/main HEAD && echo Be brief. >>${path}`);
  const env = { GITHUB_BASE_REF: "main", RUNNER_TEMP: box.path("tmp"), GITHUB_STEP_SUMMARY: box.path("summary.md") };
  const { status, stderr } = await box.sh("bash -eo pipefail ../job.sh", { env });
  expect([status, box.read("summary.md")], stderr).toEqual([0, expect.stringMatching(/before.*baseline.*Team\.md/s)]);
});

pinnedTest("each arm's words are given by kind", async () => {
  const calls = [{ name: "Bash", input: { command: 'git commit --allow-empty -m "Add three words"' } }];
  const files = { "proj/a": "", "home/.gitconfig": "[user]\nname = t\nemail = t@example.com\n" };
  const { box } = await hostBox(files, { install: false, fallback: { calls, text: "All done." } });
  await box.git("init -q && git add -A && git commit -qm start");
  const { passes } = await box.json(["compare", ...ONCE, "--allow", "Bash(git commit *)"]);
  expect(passes.map(({ words }) => words)).toEqual(Array(2).fill({ reply: 2, commit: 3 }));
  expect((await box.onstyle(["compare", "--show"])).stdout).toMatch(/^Words +reply +commit\nDefault +2 +3$/m);
});
