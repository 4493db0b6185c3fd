import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Box, DIST, lacks, styleFile } from "../../support/box.ts";
import { tmuxServer, tmuxTest } from "../../support/tmux.ts";

const STYLES = "proj/.claude/output-styles";
const LOCAL = "proj/.claude/settings.local.json";
const ops = { [`${STYLES}/ops.md`]: styleFile("name: Terse ops\ndescription: For servers") };

test("list marks the active style and the shadowed one, and show gives the hook's own reminder", async () => {
  const box = new Box({
    ...ops,
    "home/.claude/output-styles/x.md": styleFile("name: Terse ops"),
    [LOCAL]: { outputStyle: "Terse ops" },
  });
  expect((await box.onstyle(["ls"])).stdout).toMatch(
    /^ {2}Terse ops +user, shadowed\n\* Terse ops +project +For servers$/m,
  );
  expect(await box.json(["show", "OPS"])).toMatchObject({
    body: "Be brief.",
    reminder: (await box.hook("session-start")).context,
  });
});

describe("new", () => {
  test.concurrent.each([...readdirSync(`${DIST}/starters`).map((file) => file.slice(0, -3)), "Concise", "Terse ops"])(
    "from %s writes a style that loads",
    async (from) => {
      const box = new Box({ ...ops, "proj/workflows/new-project.md": "Steps" });
      await box.onstyle(["new", "Café: 1", "--from", from, "--description", "Use when: #1", "--scope", "user"]);
      await box.onstyle(["use", "café: 1"]);
      expect(await box.json(["doctor"])).toMatchObject({
        style: "Café: 1",
        keepCodingInstructions: from !== "Terse ops",
        problems: [],
      });
      expect(await box.json(["show"])).toMatchObject({ origin: "user", description: "Use when: #1" });
    },
  );

  test("adds no key that its source lacks", async () => {
    const box = new Box({ "proj/plain.md": styleFile("reminder: Short") });
    await box.onstyle(["new", "copy", "--from", "plain.md"]);
    expect(box.read("proj/.claude/output-styles/copy.md")).toBe("---\nreminder: Short\n---\n\nBe brief.\n");
  });

  test("imports a style from a folder that Claude Code never reads", async () => {
    const box = new Box({
      "proj/.chainlesschain/output-styles/pirate.md": styleFile("name: pirate\nreminder: Arr", "Talk so."),
    });
    await box.onstyle(["new", "pirate", "--from", ".chainlesschain/output-styles/pirate.md"]);
    expect(await box.json(["show", "pirate"])).toMatchObject({
      body: "Talk so.",
      reminder: expect.stringContaining("Arr"),
    });
    expect((await box.json(["why"])).problems).toEqual([]);
  });

  test.concurrent.each(["ops", "terse OPS", "../out", "a/b", ".", "concise"])(
    "refuses %s and writes nothing",
    async (name) => {
      const box = new Box(ops);
      expect((await box.onstyle(["new", name])).status).toBeGreaterThan(0);
      expect(readdirSync(box.path("proj"), { recursive: true })).toHaveLength(3);
      expect(box.read(`${STYLES}/ops.md`)).toBe(ops[`${STYLES}/ops.md`]);
    },
  );
});

describe("use", () => {
  test("writes the exact name into the file that wins, from a subfolder too", async () => {
    const box = new Box({ ...ops, [LOCAL]: '{ "model": "opus" }' });
    await box.git("init -q");
    expect((await box.onstyle(["use", "OPS.md"], { cwd: "proj/pkg" })).stdout).toContain("next prompt");
    expect(box.read(LOCAL)).toBe('{ "model": "opus", "outputStyle": "Terse ops" }');
    expect((await box.onstyle(["use", "concise", "--scope", "user"])).stdout).toContain(
      '(local) overrides it with "Terse ops"',
    );
    await box.onstyle(["use", "none"]);
    expect((await box.json(["why"])).style).toBe("default");
    for (const scope of ["user", "local"]) await box.onstyle(["use", "default", "--scope", scope]);
    expect(box.read(LOCAL)).toBe('{ "model": "opus" }');
  });

  test("says when it hides the team's choice, and --unset goes back to it", async () => {
    const box = new Box({ "proj/.claude/settings.json": { outputStyle: "Learning" } });
    expect((await box.onstyle(["use", "none"])).stdout).toContain(`overrides the team's "Learning"`);
    await box.onstyle(["use", "--unset"]);
    expect(await box.json(["why"])).toMatchObject({ style: "Learning", problems: [] });
  });

  test("names the nearest matches, and needs a name where there is no terminal", async () => {
    const box = new Box(ops);
    expect(await box.onstyle(["use", "terse"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Did you mean "Terse ops"'),
    });
    expect((await box.onstyle(["use"])).status).toBe(2);
    expect(box.has(LOCAL)).toBe(false);
  });

  tmuxTest("offers a picker on a terminal", async () => {
    const box = new Box();
    const { open, see, tmux } = tmuxServer(box);
    const pane = await open(`node ${DIST}/onstyle.cjs use; sleep 600`);
    await see(pane, "Proactive");
    await tmux("send-keys", "-t", pane, "Down", "Enter");
    await see(pane, 'Set the style to "Concise"');
  });
});

describe("completion", () => {
  const files = {
    [`${STYLES}/a.md`]: styleFile('name: "Terse $(touch pwned)"'),
    "bin/onstyle": `#!/bin/sh\nexec node ${DIST}/onstyle.cjs "$@"`,
  };

  test.skipIf(lacks("zsh") || lacks("tmux")).each([
    ["bash", "bash --norc", ""],
    ["zsh", "zsh -f", "autoload compinit; compinit -u -D;"],
  ])("in %s completes commands, options and style names", async (shell, start, prelude) => {
    const box = new Box(files);
    const { open, see, type, tmux } = tmuxServer(box);
    const pane = await open(start);
    await type(pane, `${prelude} eval "$(onstyle completion ${shell})"; echo ready$?`);
    await see(pane, "ready0");
    await tmux("send-keys", "-t", pane, "onstyle us", "Tab", "--sc", "Tab", "pr", "Tab", "te", "Tab", "Enter");
    await see(pane, "Set the style");
    expect([JSON.parse(box.read("proj/.claude/settings.json")), box.has("proj/pwned")]).toEqual([
      { outputStyle: "Terse $(touch pwned)" },
      false,
    ]);
  });
});

test("every command has help with an example, and wrong usage exits 2", async () => {
  const box = new Box();
  const under = async (...words) =>
    (await box.onstyle(["complete", "--", ...words, ""])).stdout.split("\n").filter((name) => name && name !== "help");
  const commands = [
    ...(await under()).map((name) => [name]),
    ...(await under("tmux")).map((name) => ["tmux", name]),
    ["rules", "test"],
  ];
  expect(commands.length).toBeGreaterThan(15);
  for (const words of commands)
    expect((await box.onstyle([...words, "--help"])).stdout, words.join(" ")).toMatch(/Example:\n.*onstyle/);
  for (const words of [["lsit"], ["report", "--by", "month"], ["install", "--segments", "x"], ["tmux", "status", "3"]])
    expect((await box.onstyle(words)).status).toBe(2);
});
