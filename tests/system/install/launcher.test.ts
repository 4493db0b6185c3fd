import { readdirSync, renameSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hookCommand } from "../../../src/core/host/registration.ts";
import { Box, launcher, styleFile } from "../../support/box.ts";
import { Transcript } from "../../support/transcript.ts";

const USER = "home/.claude/settings.json";
const OWN = "home/.claude/onstyle";
const FILE = "home/.claude/output-styles/Team.md";
const GUARDED = styleFile('rules:\n  - { create: "**", require: approval }');
const LONG_AGO = new Date("2020-01-01");

describe("a hook with nothing to do", () => {
  /** Its `node` leaves a line for each start. */
  async function idleBox() {
    const box = new Box({
      [USER]: { outputStyle: "Team" },
      [FILE]: styleFile("description: free"),
      "proj/it's here/.claude/output-styles/Team.md": GUARDED,
      "proj/.claude/output-styles/Other.md": "",
      "spare.md": GUARDED,
      "shim/node": `#!/bin/sh\necho >>"$HOME/starts"\nexec ${process.execPath} "$@"\n`,
    });
    Object.assign(box.env, { PATH: `${box.path("shim")}:${box.env.PATH}`, CLAUDE_CODE_SESSION_ID: "s1" });
    utimesSync(box.path("spare.md"), LONG_AGO, LONG_AGO);
    // The first start makes our own folder, which is a change.
    await box.hook("session-start", { source: "startup" });
    await box.hook("user-prompt-submit", { prompt: "go" });
    const write = (options?) =>
      box.hook("pre-tool-use", { tool_name: "Write", tool_input: { file_path: "new.txt" } }, options);
    return { box, write, starts: () => box.read("home/starts").length };
  }

  test("starts no Node, unless ONSTYLE_DEBUG asks why", async () => {
    const { box, write, starts } = await idleBox();
    await write();
    const before = starts();
    for (const entry of ["pre-tool-use", "post-tool-use", "stop", "subagent-start"]) await box.hook(entry);
    expect(starts()).toBe(before);
    const env = { ONSTYLE_DEBUG: "1", TOKEN: "SECRET" };
    await box.hook("pre-tool-use", { tool_name: "Bash", tool_input: { command: "echo SECRET" } }, { env });
    await box.hook("user-prompt-submit", { prompt: "SECRET" }, { env });
    const log = box.read(`${OWN}/debug.log`);
    expect(JSON.parse(log.split("\n")[0])).toMatchObject({
      event: "tool",
      style: "Team",
      writeRules: 0,
      decision: null,
    });
    expect(log).not.toContain("SECRET");
  });

  const LONG = "$(touch ran) `touch ran` \\ é\nEND\n".repeat(9000);
  const CALLS = {
    Read: ["post-tool-use", { file_path: "a.md" }],
    Bash: ["pre-tool-use", { command: `git commit -m zap <<'NOTES'\n${LONG}NOTES` }],
    "before Write": ["pre-tool-use", { file_path: "a.md", content: '"tool_name":"Read" zap' }],
    "after Write": ["post-tool-use", { file_path: "a.md", content: `${LONG}"tool_name":"Read" zap` }],
  };

  test.concurrent.each([
    ["sh", "commit: { avoid: [zap] }", ["Bash"]],
    ["bash", "markdown: { avoid: [zap] }", ["after Write"]],
    ["sh", "markdown: { avoid: [zap] }", ["after Write"]],
    ["bash", '{ create: "**", require: approval }', ["Read", "Bash", "before Write"]],
  ])("in %s under %s, starts Node only for %j", async (shell, rule, expected) => {
    const { box, starts } = await idleBox();
    box.write({ [FILE]: styleFile(`rules:\n  - ${rule}`) });
    // Shells compare times by the second.
    for (const path of [FILE, "home/.claude/output-styles"]) utimesSync(box.path(path), LONG_AGO, LONG_AGO);
    await box.hook("user-prompt-submit", { prompt: "go" });
    const [started, said] = [[], []];
    for (const [name, [entry, tool_input]] of Object.entries(CALLS)) {
      const before = starts();
      const input = JSON.stringify({ session_id: "s1", cwd: box.proj, tool_name: name.split(" ").at(-1), tool_input });
      said.push((await box.run([shell, ...launcher(entry).slice(1)], { input })).stdout);
      if (starts() > before) started.push(name);
    }
    expect([started, said.filter(Boolean).length, box.has("proj/ran")]).toEqual([expected, 1, false]);
  });

  test("has work again once a new process may have loaded another style, though no file has changed", async () => {
    const { box, write, starts } = await idleBox();
    const busy = 'subagents: true\nrules:\n  - { create: "**", require: approval }\n  - reply: { max-lines: 1 }';
    const transcript = new Transcript().add({ promptId: "t", type: "user" }).style("Team").reply(1);
    box.write({ "proj/.claude/output-styles/Other.md": styleFile(busy), "t.jsonl": transcript.text });
    const turn = { prompt: "go", prompt_id: "t", transcript_path: box.path("t.jsonl") };
    const isIdle = async () => {
      const before = starts();
      await write();
      return starts() === before;
    };
    await box.hook("user-prompt-submit", turn);
    await expect.poll(() => box.hook("stop", turn).then(isIdle), { timeout: 20_000 }).toBe(true);
    await box.hook("session-start", { source: "startup" });
    expect(await isIdle()).toBe(false);
  });

  test.concurrent.each([
    ["an edit", (box) => box.write({ [FILE]: GUARDED })],
    ["an old file moved into place", (box) => renameSync(box.path("spare.md"), box.path(FILE))],
    ["an overwrite that keeps an older time", (box) => box.sh(`cp -p ../spare.md ~/.claude/output-styles/Team.md`)],
    [
      "a new file in a folder that gets an older time",
      (box) => box.sh("cd .claude/output-styles && cp -p ../../../spare.md Team.md && touch -r Team.md ."),
    ],
    ["a new file that shadows the style", (box) => box.write({ "proj/.claude/output-styles/Team.md": GUARDED })],
    [
      "a switch",
      (box) =>
        box.write({
          "managed/managed-settings.json": { outputStyle: "B" },
          "managed/.claude/output-styles/B.md": GUARDED,
        }),
    ],
    ["a cd", () => undefined, { cwd: "proj/it's here" }],
  ])("still finds a rule after %s", async (_, change, options?) => {
    const { box, write, starts } = await idleBox();
    expect((await write()).decision).toBeUndefined();
    const before = starts();
    await write();
    expect(starts()).toBe(before);
    await change(box);
    expect((await write(options)).decision).toBe("deny");
  });
});

test("a hook finds its folder without CLAUDE_CONFIG_DIR or HOME", async () => {
  const box = new Box({
    "projects/wo rk/settings.json": { outputStyle: "Concise" },
    [USER]: { outputStyle: "Learning" },
  });
  const CLAUDE_CONFIG_DIR = box.path("projects/wo rk");
  await box.onstyle(["install"], { env: { CLAUDE_CONFIG_DIR } });
  const input = JSON.stringify({ session_id: "s", transcript_path: `${CLAUDE_CONFIG_DIR}/projects/-p/s.jsonl` });
  const said = async (env) => (await box.sh(hookCommand("session-start"), { input, env })).stdout;
  expect(await said({ HOME: undefined })).toContain("Concise");
  await box.onstyle(["install"]);
  expect(await said({ CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: "1" })).toContain("Concise");
});

test("the plugin's launcher passes over an old Node that comes first on PATH", async () => {
  const box = new Box({
    [USER]: { outputStyle: "Concise" },
    "old.cjs": "delete process.getBuiltinModule;",
    "old/node": `#!/bin/sh\nexec ${process.execPath} -r "$HOME/../old.cjs" "$@"\n`,
  });
  const env = { PATH: `${box.path("old")}:${box.env.PATH}` };
  const { stdout, stderr } = await box.run(launcher("statusline"), { env, input: '{"cost":{"total_cost_usd":1.5}}' });
  expect([stdout.includes("$1.50"), stderr]).toEqual([true, ""]);
  expect((await box.hook("session-start", {}, { env })).context).toContain("Concise");
});

test("an installed copy keeps no compiled code, and starts Node with no option", async () => {
  const box = new Box({ [USER]: { outputStyle: "Concise" } });
  await box.onstyle(["install"]);
  box.write({
    "spy/node": `#!/bin/sh\necho "$1" >"$HOME/first"\nexec ${process.execPath} "$@"\n`,
    [`${OWN}/current/node-path`]: `${box.path("spy/node")}\n`,
  });
  const files = () => readdirSync(box.path(`${OWN}/current/`), { recursive: true });
  const before = files();
  expect((await box.sh(hookCommand("session-start"), { input: "{}" })).stdout).toContain("Reminder for");
  expect([files(), box.read("home/first")]).toEqual([before, `${box.path(OWN)}/current/hook.cjs\n`]);
});

test("a start sweeps out old state, once a day", async () => {
  const box = new Box();
  const age = (path, days) => {
    const then = new Date(Date.now() - days * 86_400_000);
    utimesSync(box.write({ [`${OWN}/state/${path}`]: "" }).path(`${OWN}/state/${path}`), then, then);
  };
  const left = async () => {
    await box.hook("session-start");
    return readdirSync(box.path(`${OWN}/state/pins`));
  };
  age("pins/old", 46);
  age("pins/recent", 44);
  age("chores/swept", 0.5);
  expect(await left()).toEqual(["old", "recent"]);
  age("chores/swept", 1.5);
  expect(await left()).toEqual(["recent"]);
  age("pins/old", 46);
  expect(await left()).toEqual(["old", "recent"]);
});
