import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { executableIn } from "../../../src/system/platform.ts";
import { Box, DIST, ROOT, styleFile } from "../../support/box.ts";

// Each of our files is damaged in turn, and the commands are run as Claude Code runs them.

const USER = "home/.claude/settings.json";
const CURRENT = "home/.claude/onstyle/current";
const PLUGIN_HOOKS = JSON.parse(readFileSync(`${ROOT}/hooks/hooks.json`, "utf8")).hooks;

const DAMAGES = {
  CRLF: (path, text) => writeFileSync(path, text.replaceAll("\n", "\r\n")),
  "cut inside a line": (path, text) => writeFileSync(path, text.slice(0, text.length / 2)),
  "cut after a line": (path, text) => writeFileSync(path, text.slice(0, text.lastIndexOf("\n", text.length * 0.7) + 1)),
  empty: (path) => writeFileSync(path, ""),
  missing: (path) => rmSync(path),
  // Root can read a file of any mode, and nobody can read a folder.
  unreadable: (path) => [rmSync(path), mkdirSync(path)],
};

async function whileDamaged(path, damage, work) {
  const text = readFileSync(path, "utf8");
  DAMAGES[damage](path, text);
  try {
    return await work();
  } finally {
    rmSync(path, { recursive: true, force: true });
    writeFileSync(path, text, { mode: 0o755 });
  }
}

/** Runs one session's hooks, each of which must exit 0 in silence, and gives what the user is told. */
async function toldInSession(box, hooks, shell = "/bin/sh") {
  const told = [];
  for (const [event, [{ hooks: group }]] of Object.entries(hooks)) {
    if (event === "UserPromptExpansion") continue;
    const { status, stdout, stderr } = await box.run([...shell.split(" "), "-c", group[0].command], { input: "{}" });
    const { systemMessage, decision } = JSON.parse(stdout || "{}");
    expect([event, status, stderr, decision]).toEqual([event, 0, "", undefined]);
    if (systemMessage) told.push(systemMessage);
  }
  return told;
}

async function installedBox(files = {}) {
  const box = new Box({ [USER]: { outputStyle: "Concise" }, ...files });
  await box.onstyle(["install", "--link"]);
  return { box, ...JSON.parse(box.read(USER)) };
}

describe.concurrent.each(Object.keys(DAMAGES))("a file that is %s", (damage) => {
  test("in an install blocks no prompt, and the user is told once", async () => {
    const { box, hooks } = await installedBox();
    expect(await toldInSession(box, hooks)).toEqual([]);
    const session = (file, shell?) =>
      whileDamaged(box.path(`${CURRENT}/${file}`), damage, () => toldInSession(box, hooks, shell));
    const once = [expect.stringMatching(/^onstyle: .*damaged.*Install it again/)];
    expect([await session("run"), await session("run", "bash --posix")]).toEqual([once, once]);
    // Node runs a bundle that has CRLF.
    const forBundle = damage === "CRLF" ? [] : once;
    expect(await session("hook.cjs")).toEqual(forBundle);

    const others = readdirSync(DIST).filter((name) => name.endsWith(".cjs"));
    const start = { SessionStart: hooks.SessionStart };
    for (const file of [...(damage === "empty" ? others : ["mod.cjs"]), "hooks/mod.js"])
      expect(await whileDamaged(box.path(`${CURRENT}/${file}`), damage, () => toldInSession(box, start))).toEqual(
        forBundle,
      );
  });

  test.each(["scripts/plugin.sh", "dist/run", "dist/hook.cjs"])("in the plugin does the same: %s", async (file) => {
    const box = new Box({ [USER]: { outputStyle: "Concise" } });
    box.unpackPackage();
    box.env.CLAUDE_PLUGIN_ROOT = box.path("package");
    const told = await whileDamaged(box.path(`package/${file}`), damage, () => toldInSession(box, PLUGIN_HOOKS));
    const runs = damage === "CRLF" && file.endsWith(".cjs");
    expect(told).toEqual(runs ? [] : [expect.stringMatching(/damaged.*marketplace remove onstyle/)]);
  });

  test.each(["scripts/first-use.sh", "src/system/install/run"])("in a plugin that is not built: %s", async (file) => {
    const box = new Box();
    box.env.CLAUDE_PLUGIN_ROOT = box.path("plugin");
    for (const script of ["scripts/plugin.sh", "scripts/first-use.sh", "src/system/install/run"])
      box.write({ [`plugin/${script}`]: readFileSync(`${ROOT}/${script}`) });
    const told = await whileDamaged(box.path(`plugin/${file}`), damage, () => toldInSession(box, PLUGIN_HOOKS));
    expect(told).toEqual([expect.stringContaining("damaged")]);
  });

  test.each(["run", "statusline.cjs"])("leaves the user's own statusline showing: %s", async (file) => {
    const { box, statusLine } = await installedBox({ [USER]: { statusLine: { type: "command", command: "cat" } } });
    const shown = () => box.sh(statusLine.command, { input: '{"n":7}\n' });
    const { status, stdout } = await whileDamaged(box.path(`${CURRENT}/${file}`), damage, shown);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^\{"n":7\}\n?(onstyle: damaged|.*Default)/)]);
  });
});

test("a write that a rule guards is put to the user where the rule's code is damaged", async () => {
  const guarded = styleFile('rules:\n  - { create: "**", require: approval }');
  const { box, hooks } = await installedBox({
    [USER]: { outputStyle: "A" },
    "home/.claude/output-styles/A.md": guarded,
  });
  const input = JSON.stringify({ cwd: box.proj, tool_name: "Write", tool_input: { file_path: "a" } });
  const write = async () => (await box.sh(hooks.PreToolUse[0].hooks[0].command, { input })).stdout;
  expect(await write()).toContain('"deny"');
  for (const file of ["hook.cjs", "system.rules.before-call.cjs"])
    expect(await whileDamaged(box.path(`${CURRENT}/${file}`), "cut inside a line", write)).toContain('"ask"');
});

test("the plugin puts such a write to the user too", async () => {
  const guarded = styleFile('rules:\n  - { create: "**", require: approval }');
  const box = new Box({ [USER]: { outputStyle: "A" }, "home/.claude/output-styles/A.md": guarded });
  box.unpackPackage();
  box.env.CLAUDE_PLUGIN_ROOT = box.path("package");
  const input = JSON.stringify({ cwd: box.proj, tool_name: "Write", tool_input: { file_path: "a" } });
  const write = async () => (await box.sh(PLUGIN_HOOKS.PreToolUse[0].hooks[0].command, { input })).stdout;
  expect(await write()).toContain('"deny"');
  const matcher = box.path("package/dist/system.rules.before-call.cjs");
  expect(await whileDamaged(matcher, "cut inside a line", write)).toContain('"ask"');
});

test("the command names a damaged file, installs no copy of it, and a fresh install repairs it", async () => {
  const { box, hooks } = await installedBox();
  const command = (...args) => box.run([box.path("home/.local/bin/onstyle"), ...args]);
  const broken = await whileDamaged(box.path(`${CURRENT}/run`), "CRLF", () => command("list"));
  expect(broken).toMatchObject({ status: 1, stderr: expect.stringContaining("Install it again") });

  box.write({ [`${CURRENT}/cli.styles.cjs`]: "" });
  for (const word of ["list", "install"])
    expect(await command(word)).toMatchObject({ status: 1, stderr: expect.stringContaining("cli.styles.cjs is dam") });
  expect((await box.json(["doctor"])).problems.map(({ code }) => code)).toContain("files-damaged");
  await box.onstyle(["install"]);
  expect([await toldInSession(box, hooks), (await command("list")).status]).toEqual([[], 0]);
});

test("a team's command from an earlier version gives way to the current one, and acts where it is alone", async () => {
  const command = `onstyle="\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/onstyle/current/run"; set -- session-start; . "$onstyle"`;
  const team = { outputStyle: "Concise", hooks: { SessionStart: [{ hooks: [{ type: "command", command }] }] } };
  const { box, hooks } = await installedBox({ "proj/.claude/settings.json": team });
  const reminds = async (words) => (await box.sh(words, { input: "{}" })).stdout.includes("Reminder");
  expect([await reminds(command), await reminds(hooks.SessionStart[0].hooks[0].command)]).toEqual([false, true]);
  await box.onstyle(["uninstall"]);
  expect(await reminds(command)).toBe(true);
});

test("the command does not blame its files for another obstacle", async () => {
  const { box } = await installedBox();
  const { status, stderr } = await box.run([box.path("home/.local/bin/onstyle")], { env: { OS: "Windows_NT" } });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^onstyle: on Windows[^\n]*\n$/)]);
});

test("damage is told where the hook finds its folder through the payload", async () => {
  const { box, hooks } = await installedBox();
  const input = JSON.stringify({ transcript_path: box.path("home/.claude/projects/-p/s.jsonl") });
  const start = () => box.sh(hooks.SessionStart[0].hooks[0].command, { input, env: { HOME: undefined } });
  const told = await whileDamaged(box.path(`${CURRENT}/hook.cjs`), "empty", start);
  expect(told).toMatchObject({ status: 0, stdout: expect.stringContaining("damaged") });
});

test("/style names the repair for an install, where the linked mod is damaged", async () => {
  const { box } = await installedBox();
  const { command } = JSON.parse(box.read(`${CURRENT}/hooks/hooks.json`)).hooks.UserPromptExpansion[0].hooks[0];
  const style = () => box.sh(command, { input: "{}", env: { CLAUDE_PLUGIN_ROOT: box.path(CURRENT) } });
  const { stdout } = await whileDamaged(box.path(`${CURRENT}/mod.cjs`), "empty", style);
  expect(JSON.parse(stdout)).toEqual({ decision: "block", reason: expect.stringContaining("Install it again") });
});

test.each(["missing", "cut inside a line"])("the list of sizes is itself damage when it is %s", async (damage) => {
  const { box, hooks } = await installedBox();
  const start = () => toldInSession(box, { SessionStart: hooks.SessionStart });
  const told = await whileDamaged(box.path(`${CURRENT}/sizes.json`), damage, start);
  expect(told).toEqual([expect.stringContaining("damaged")]);
});

const hidesNode = (await new Box().sh("unshare -m true")).status === 0;

test.runIf(hidesNode)("an executable that does not start is named, where there is no Node to take over", async () => {
  const { box, hooks } = await installedBox();
  const executable = executableIn(box.path(CURRENT));
  for (const path of [executable, `${CURRENT}/node-path`, "bin/node"]) rmSync(box.path(path), { force: true });
  box.write({ [executable]: "#!/bin/sh\nkill -KILL $$\n" });
  const hide = "for node in /usr/bin/node /usr/local/bin/node; do [ ! -f $node ] || mount --bind /dev/null $node; done";
  const script = `${hide}; ${hooks.SessionStart[0].hooks[0].command}`;
  const { stdout } = await box.run(["unshare", "-m", "sh", "-c", script], { input: "{}" });
  expect(JSON.parse(stdout).systemMessage).toMatch(/executable does not start.*fresh copy/);
});
