import {
  chmodSync,
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { describe, expect, test } from "vitest";
import { shortHash } from "../../../src/core/text/hash.ts";
import { Box, DIST, FIXTURES, launcher } from "../../support/box.ts";

const USER = "home/.claude/settings.json";
const settingsOf = (box, file = USER) => JSON.parse(box.read(file).replace(/^\ufeff/, ""));
const hookCommand = (box, file?) => settingsOf(box, file).hooks.SessionStart.at(-1).hooks[0].command;
const statusline = async (box, file?, options = {}) =>
  (await box.sh(settingsOf(box, file).statusLine.command, { input: '{"n":7}', env: { NO_COLOR: "1" }, ...options }))
    .stdout;
const theirs = { type: "command", command: `echo "it's $(cat)"`, padding: 2 };
const theirHook = { hooks: [{ type: "command", command: "true" }] };

test.concurrent.each([
  ["absent", undefined],
  ["empty", ""],
  ["on one line", '{"a":[1,2],"hooks":{}}'],
  ["with a BOM, CRLF and tabs", '\ufeff{\r\n\t"model": "é"\r\n}\r\n'],
  ["with a repeated key", '{"hooks":{"Stop":[]},\n "hooks":{"SessionStart":[ ]}}'],
  [
    "with hooks and a statusline",
    JSON.stringify({ hooks: { SessionStart: [theirHook] }, statusLine: theirs }, null, 4),
  ],
])("a settings file %s: a second install changes no byte, and uninstall gives back every one", async (_, original) => {
  const box = new Box(original === undefined ? {} : { [USER]: original });
  expect(await box.onstyle(["install"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Concise | out 600"),
  });
  const installed = box.read(USER);
  expect(hookCommand(box)).toContain("session-start");
  if (original?.includes("\r\n")) expect(installed).not.toMatch(/[^\r]\n/);
  await box.onstyle(["install"]);
  expect(box.read(USER)).toBe(installed);
  await box.onstyle(["uninstall"]);
  expect(box.has(USER) ? box.read(USER) : undefined).toBe(original);
  expect((await box.json(["report"])).total.outputTokens).toBe(0);
});

test.each(["add", "replace"])("uninstall keeps later edits, and gives back a statusline after %s", async (mode) => {
  const box = new Box({ [USER]: { statusLine: theirs } });
  await box.onstyle(["install", "--statusline", mode]);
  const edited = { ...settingsOf(box), model: "opus" };
  edited.hooks.Stop[0].hooks.push(theirHook.hooks[0]);
  box.write({ [USER]: edited });
  await box.onstyle(["install"]);
  expect(settingsOf(box)).toEqual(edited);
  await box.onstyle(["uninstall"]);
  expect(box.read(USER)).toBe(
    JSON.stringify({ statusLine: theirs, hooks: { Stop: [theirHook] }, model: "opus" }, null, 2),
  );
});

describe("an existing statusline", () => {
  test("keeps showing above ours, is replaced, or is left alone", async () => {
    const box = new Box({ [USER]: { statusLine: theirs } });
    await box.onstyle(["install"]);
    expect(await statusline(box)).toBe(`it's {"n":7}\nDefault | out ?\n`);
    await box.onstyle(["install", "--statusline", "replace", "--segments", "style"]);
    expect(await statusline(box)).toBe("Default\n");
    await box.onstyle(["install", "--statusline", "keep"]);
    await box.onstyle(["install"]);
    expect(settingsOf(box).statusLine).toEqual(theirs);
  });

  test("of the user's own still shows under a local entry, and one that fails hides only itself", async () => {
    const box = new Box({ [USER]: { statusLine: theirs } });
    await box.onstyle(["install", "--scope", "local"]);
    expect(await statusline(box, "proj/.claude/settings.local.json")).toMatch(/^it's.*\nDefault/);
    box.write({ [USER]: { statusLine: { ...theirs, command: "echo half; exit 1" } } });
    expect(await statusline(box, "proj/.claude/settings.local.json")).toMatch(/^Default/);
  });
});

describe("a wrapped statusline", () => {
  test("that another tool wrapped around ours survives an upgrade, and each shows once", async () => {
    const box = new Box({ [USER]: { statusLine: { ...theirs, command: "echo mine" } } });
    await box.onstyle(["install"]);
    const { statusLine, hooks } = settingsOf(box);
    box.write({
      "home/other.sh": `echo other\n${statusLine.command}`,
      [USER]: { hooks, statusLine: { ...statusLine, command: "sh ~/other.sh" } },
    });
    await box.onstyle(["install"]);
    expect(await statusline(box)).toBe("other\nmine\nDefault | out ?\n");
  });

  test("that is long leaves room for ours, and one that hangs is ended though it ignores SIGTERM", async () => {
    const command = `[ -z "$HANG" ] || { trap '' TERM; echo $$ >~/pid; exec sleep 600; }; seq 500`;
    const box = new Box({ [USER]: { statusLine: { ...theirs, command } } });
    await box.onstyle(["install"]);
    expect(await statusline(box, USER, { env: { LINES: "18", NO_COLOR: "1" } })).toBe("1\n2\n3\nDefault | out ?\n");
    const { child } = box.start(["/bin/sh", "-c", settingsOf(box).statusLine.command], {
      env: { HANG: "1" },
      input: "{}",
    });
    await expect.poll(() => box.read("home/pid"), { timeout: 9000 }).toMatch(/\d/);
    child.kill();
    const state = async () => (await box.sh("ps -o stat= -p $(cat ~/pid)")).stdout;
    await expect.poll(state, { timeout: 9000 }).toMatch(/^(Z.*\n)?$/);
  });
});

test.each([1, 0])("a dry run shows no neighbouring value, at an indent of %i", async (indent) => {
  const box = new Box({
    [USER]: JSON.stringify({ hooks: { Stop: [theirHook] }, env: { TOKEN: "SECRET" } }, null, indent),
  });
  const planned = await box.onstyle(["install", "--dry-run"]);
  await box.onstyle(["install"]);
  const both = planned.stdout + (await box.onstyle(["uninstall", "--dry-run"])).stdout;
  expect(both).toMatch(/^\+statusLine\.command.*^-statusLine\.command/ms);
  expect(both).not.toMatch(/SECRET|"true"/);
});

test("a project install leaves each teammate's statusline alone, and names the team's style", async () => {
  const file = "proj/.claude/settings.json";
  const box = new Box({ [file]: { outputStyle: "Learning" } });
  const { stdout } = await box.onstyle(["install", "--scope", "project"]);
  expect(Object.keys(settingsOf(box, file))).toEqual(["outputStyle", "hooks"]);
  expect(stdout).toMatch(/The style here is "Learning"/);
  // The local file is also read from a subfolder.
  expect(Object.keys(settingsOf(box, "proj/.claude/settings.local.json"))).toEqual(["hooks", "statusLine"]);
  await box.onstyle(["uninstall", "--scope", "project"]);
  expect(readdirSync(box.path("proj/.claude"))).toEqual(["settings.json"]);
});

test.each([
  ["use", "Concise"],
  ["install", "--scope", "local"],
])("%s keeps the local file out of git, from a worktree too", async (...args) => {
  const box = new Box();
  await box.git("init -q && git commit -q --allow-empty -m first && git worktree add -q ../linked");
  await box.git(`config core.fsmonitor 'touch ${box.path("ran")} #'`);
  await box.onstyle(args, { cwd: "linked" });
  expect([box.has("proj/.claude/settings.local.json"), box.has("ran")]).toEqual([true, false]);
  expect(await box.git("status --porcelain -uall")).toBe("");
});

test("a project entry holds no home path, is silent for a teammate, and keeps the team's statusline", async () => {
  const file = "proj/.claude/settings.json";
  const box = new Box({ [file]: { statusLine: theirs } });
  await box.onstyle(["install", "--scope", "project"]);
  expect(box.read(file)).not.toContain(box.root);
  const teammate = new Box({ [file]: box.read(file) });
  expect(await teammate.sh(hookCommand(box, file))).toEqual({ status: 0, stdout: "", stderr: "" });
  expect(await statusline(teammate, file)).toBe(`it's {"n":7}\n`);
  expect((await teammate.onstyle(["doctor"])).status).toBe(0);
  await teammate.onstyle(["uninstall", "--scope", "project"]);
  expect(settingsOf(teammate, file)).toEqual({ statusLine: theirs });
});

test("it writes through a symlink, keeps the mode, and leaves a private backup", async () => {
  const box = new Box({ "dotfiles/claude.json": "{}" });
  mkdirSync(box.path("home/.claude"));
  symlinkSync(box.path("dotfiles/claude.json"), box.path(USER));
  chmodSync(box.path(USER), 0o640);
  const backup = /Backup: ~(\S+)/.exec((await box.onstyle(["install"])).stdout)[1];
  expect(lstatSync(box.path(USER)).isSymbolicLink()).toBe(true);
  expect(statSync(box.path(USER)).mode & 0o777).toBe(0o640);
  expect([box.read(box.home + backup), statSync(box.home + backup).mode & 0o777]).toEqual(["{}", 0o600]);
});

test("a file that does not parse, and a dry run, change nothing", async () => {
  const broken = '{\n  "a": 1 // why\n}';
  const box = new Box({ [USER]: broken });
  expect(await box.onstyle(["install"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`${box.path(USER)} (line 2, column 10)`),
  });
  expect(box.read(USER)).toBe(broken);
  expect((await box.write({ [USER]: "{}\n" }).onstyle(["install", "--dry-run"])).stdout).toMatch(
    /^\+hooks\.SessionStart/m,
  );
  expect([box.read(USER), readdirSync(box.path("home/.claude"))]).toEqual(["{}\n", ["settings.json"]]);
});

test("the commands start with the checkout gone, Node moved, a bare PATH and quotes in HOME", async () => {
  const box = new Box({ [USER]: { outputStyle: "Concise" } }, `o'b "é" $x`);
  cpSync(DIST, box.path("checkout"), { recursive: true });
  await box.run([process.execPath, box.path("checkout/onstyle.cjs"), "install", "--link"]);
  rmSync(box.path("checkout"), { recursive: true });
  box.write({
    "home/.claude/onstyle/current/node-path": `${box.root}/versions/v20/bin/node\n`,
    "versions/v18/bin/node": "#!/bin/sh\nexit 1",
  });
  renameSync(box.path("bin"), `${mkdirSync(box.path("versions/v22"), { recursive: true })}/bin`);
  const env = { PATH: "", NODE_OPTIONS: "--require ./missing.js" };
  expect((await box.sh(hookCommand(box), { env, input: "{}" })).stdout).toContain("Concise");
  expect(box.read("home/.claude/onstyle/current/node-path")).toBe(`${box.root}/versions/v22/bin/node\n`);
  expect((await box.run([box.path("home/.local/bin/onstyle"), "why"], { env })).stdout).toContain("Concise");
});

test("a new version goes in while hooks run, and the old one stays for those that still need it", async () => {
  const box = new Box({ [USER]: { outputStyle: "concize" } });
  await box.onstyle(["install"]);
  const settings = box.read(USER);
  cpSync(DIST, box.path("newer"), { recursive: true });
  box.write({ "newer/hook.cjs": `${box.read("newer/hook.cjs")}\n// newer` });
  let upgraded = false;
  const upgrade = box.run([process.execPath, box.path("newer/onstyle.cjs"), "install"]).then(() => {
    upgraded = true;
  });
  while (!upgraded) expect((await box.sh(hookCommand(box), { input: "{}" })).stdout).toContain("loads no style");
  await upgrade;
  expect(box.read("home/.claude/onstyle/current/hook.cjs")).toContain("// newer");
  expect([readdirSync(box.path("home/.claude/onstyle/app")).length, box.read(USER)]).toEqual([2, settings]);
});

test("the plugin's hook stands back only where the settings have ours", async () => {
  const box = new Box({ [USER]: { outputStyle: "Concise" } });
  const fromPlugin = async () => (await box.run(launcher("session-start", "--plugin"), { input: "{}" })).stdout;
  expect(await fromPlugin()).toContain("Concise");
  await box.onstyle(["install"]);
  expect(await fromPlugin()).toBe("");
});

test("--purge first gives back every file that was installed into", async () => {
  const local = "proj/.claude/settings.local.json";
  const box = new Box({ [local]: { statusLine: theirs } });
  const original = box.read(local);
  await box.onstyle(["install"]);
  await box.onstyle(["install", "--scope", "local", "--statusline", "replace"]);
  expect((await box.onstyle(["uninstall"])).stdout).toContain("still in ./.claude/settings.local.json");
  await box.onstyle(["uninstall", "--purge"], { cwd: "elsewhere" });
  expect(box.read(local)).toBe(original);
});

test("uninstall gives back a statusline that a teammate's install wrapped, and drops one that a local entry borrowed", async () => {
  const [file, local] = ["proj/.claude/settings.json", "proj/.claude/settings.local.json"];
  const [box, teammate] = [new Box(), new Box({ [file]: { statusLine: theirs } })];
  await box.onstyle(["install", "--scope", "project", "--statusline", "replace"]);
  await teammate.onstyle(["install", "--scope", "project"]);
  await box.write({ [file]: teammate.read(file) }).onstyle(["uninstall", "--scope", "project"]);
  expect(settingsOf(box, file)).toEqual({ statusLine: theirs });
  await box.onstyle(["install", "--scope", "local"]);
  expect(await statusline(box, local)).toContain("it's");
  await box.write({ [local]: { ...settingsOf(box, local), model: "opus" } }).onstyle(["uninstall", "--scope", "local"]);
  expect(settingsOf(box, local)).toEqual({ model: "opus" });
});

test("uninstall keeps the history and the command, and --purge deletes both", async () => {
  const box = new Box({ "home/.claude/onstyle/history/p/s.ledger": "kept" });
  await box.onstyle(["install", "--link"]);
  await box.onstyle(["uninstall"]);
  expect(box.has("home/.claude/onstyle/history/p/s.ledger")).toBe(true);
  await box.run([box.path("home/.local/bin/onstyle"), "uninstall", "--purge"]);
  expect([readdirSync(box.path("home/.claude")), readdirSync(box.path("home/.local/bin"))]).toEqual([[], []]);
});

test("install links the mod, --no-mod holds through an upgrade, and uninstall removes it", async () => {
  const box = new Box();
  const modAfter = async (...args) => {
    await box.onstyle(args);
    return box.has("home/.claude/skills/onstyle/.claude-plugin/plugin.json");
  };
  expect(await modAfter("install", "--scope", "project")).toBe(false);
  expect(await modAfter("install", "--dry-run")).toBe(false);
  expect(await modAfter("install")).toBe(true);
  expect(await modAfter("uninstall", "--scope", "project")).toBe(true);
  expect(await modAfter("install", "--no-mod")).toBe(false);
  expect(await modAfter("install")).toBe(false);
  expect(await modAfter("install", "--mod")).toBe(true);
  expect(await modAfter("uninstall")).toBe(false);
  box.write({ "home/.claude/skills/onstyle/SKILL.md": "mine" });
  expect((await box.json(["install"])).mod).toBe("taken");
  await box.onstyle(["uninstall", "--purge"]);
  expect(box.read("home/.claude/skills/onstyle/SKILL.md")).toBe("mine");
});

test("an install by 0.1.0 is upgraded, and then uninstalls to the byte", async () => {
  const written = (name) => readFileSync(`${FIXTURES}/install-0.1.0/${name}`, "utf8");
  const box = new Box({ "home/.tmux.conf": written("tmux.conf") });
  const receipt = { ...JSON.parse(written("receipt.json")), file: box.path(USER) };
  box.write({ [USER]: receipt.installed, [`home/.claude/onstyle/receipts/${shortHash(receipt.file)}.json`]: receipt });
  await box.onstyle(["install"]);
  expect(await box.json(["doctor"])).toMatchObject({ hooks: "ok", statusline: "ok", problems: [] });
  expect(await statusline(box)).toBe("mine\nConcise | out ?\n");
  await box.onstyle(["uninstall"]);
  expect([box.read(USER), box.read("home/.tmux.conf")]).toEqual([receipt.original, "set -g status-right mine\n"]);
});

test("once our entries are gone from a file, an install does not repeat the last one's --statusline", async () => {
  const box = new Box({ [USER]: { statusLine: theirs } });
  await box.onstyle(["install", "--statusline", "replace"]);
  expect((await box.write({ [USER]: { statusLine: theirs } }).json(["install"])).statusline).toBe("both");
});

test("a dry run lists a key of ours that another hook has too", async () => {
  const box = new Box({ [USER]: { hooks: { Stop: [theirHook] } } });
  const { files } = await box.json(["install", "--dry-run"]);
  expect(files[0].added).toContain('hooks.Stop[].hooks[].type: "command"');
});

test("--statusline keep says that ours is left out, also where it was there before", async () => {
  const box = new Box();
  await box.onstyle(["install"]);
  const { stdout } = await box.onstyle(["install", "--statusline", "keep"]);
  expect([stdout.includes("onstyle's statusline is left out"), stdout.includes("example of the statusline")]).toEqual([
    true,
    false,
  ]);
});
