import { readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { WINDOWS_ADVICE } from "../../../src/core/host/registration.ts";
import { Box, DIST, ROOT } from "../../support/box.ts";

// The repository as Claude Code leaves it after `plugin install`: the tracked files and the packages, and no build.

const { hooks } = JSON.parse(readFileSync(`${ROOT}/hooks/hooks.json`, "utf8"));
const PLUGIN = `my "plug\\in"`;

async function pluginBox({ packages = true, folder = PLUGIN } = {}) {
  const box = new Box({ "home/.claude/settings.json": { outputStyle: "Concise" } });
  box.env.CLAUDE_PLUGIN_ROOT = box.path(folder);
  await box.sh(
    `mkdir "$CLAUDE_PLUGIN_ROOT" && cd "$ROOT" && git ls-files -co --exclude-standard | grep -v '^tests/' | tar cf - -T - | (cd "$CLAUDE_PLUGIN_ROOT" && tar xf -)`,
    { env: { ROOT } },
  );
  if (packages) symlinkSync(`${ROOT}/node_modules`, box.path(`${folder}/node_modules`));
  async function hook(event, env?) {
    const { status, stdout, stderr } = await box.sh(hooks[event][0].hooks[0].command, { input: "{}", env });
    expect([status, stderr]).toEqual([0, ""]);
    return JSON.parse(stdout || "{}");
  }
  return { box, hook };
}

test("hooks that start together build once, past the lock of a killed build whose id another process has", async () => {
  const { box, hook } = await pluginBox({ folder: "my plugin" });
  box.write({
    "my plugin/scripts/build.ts": `import { appendFileSync, cpSync, renameSync, rmSync } from "node:fs";
      appendFileSync("../builds", "x");
      cpSync(${JSON.stringify(DIST)}, "dist.tmp", { recursive: true });
      rmSync("dist", { recursive: true, force: true });
      renameSync("dist.tmp", "dist");`,
  });
  symlinkSync(String(process.pid), box.path("my plugin/dist.lock"));
  const answers = await Promise.all([1, 2, 3, 4].map(() => hook("SessionStart")));
  for (const answer of answers) expect(answer.hookSpecificOutput.additionalContext).toContain("Concise");
  expect(box.read("builds")).toBe("x");

  // A new version builds again, and once only, even where its files' times lie ahead.
  const tomorrow = new Date(Date.now() + 86_400_000);
  utimesSync(box.path("my plugin/.claude-plugin/plugin.json"), tomorrow, tomorrow);
  for (const event of ["SessionStart", "UserPromptSubmit"]) await hook(event);
  expect(box.read("builds")).toBe("xx");

  // So does a clone after a pull, which leaves the version as it is.
  const later = new Date(Date.now() + 2 * 86_400_000);
  utimesSync(box.write({ "my plugin/.git/logs/HEAD": "" }).path("my plugin/.git/logs/HEAD"), later, later);
  for (const event of ["SessionStart", "UserPromptSubmit"]) await hook(event);
  expect(box.read("builds")).toBe("xxx");
});

test("only a session's start waits for a build", async () => {
  const { box, hook } = await pluginBox({ folder: "plugin" });
  box.write({
    "plugin/scripts/build.ts": `import { cpSync, existsSync, renameSync } from "node:fs";
      while (!existsSync("../go")) await new Promise((wake) => setTimeout(wake, 20));
      cpSync(${JSON.stringify(DIST)}, "dist.tmp", { recursive: true });
      renameSync("dist.tmp", "dist");`,
    "bin/sleep": '#!/bin/sh\ntouch "$HOME/../go"\nexec /bin/sleep "$@"\n',
  });
  for (const event of ["UserPromptSubmit", "PreToolUse", "Stop"]) expect(await hook(event)).toEqual({});
  expect(box.has("go")).toBe(false);
  expect((await hook("SessionStart")).hookSpecificOutput.additionalContext).toContain("Concise");
});

test("a build that fails is named, and only a new session tries it again", async () => {
  const { box, hook } = await pluginBox({ folder: "plugin" });
  box.write({ "plugin/scripts/build.ts": 'import fs from "node:fs"; fs.appendFileSync("../builds", "x"); throw 1;' });
  expect((await hook("SessionStart")).systemMessage).toContain("could not be built");
  expect([await hook("UserPromptSubmit"), await hook("Stop"), box.read("builds")]).toEqual([{}, {}, "x"]);
  expect([await hook("SessionStart"), box.read("builds")]).toEqual([{}, "xx"]);
});

test.each([
  ["missing packages", {}, `/${PLUGIN}, run \`npm ci`],
  ["native Windows", { OS: "Windows_NT" }, WINDOWS_ADVICE],
])("%s: the user is told once, in one line, and again by /style", async (_, env, advice) => {
  const { hook, box } = await pluginBox({ packages: false });
  box.env.CLAUDE_PLUGIN_DATA = box.path("tmp");
  const { systemMessage } = await hook("SessionStart", env);
  expect([systemMessage.includes(advice), systemMessage.includes("\n")]).toEqual([true, false]);
  for (const event of ["SessionStart", "UserPromptSubmit", "PreToolUse"]) expect(await hook(event, env)).toEqual({});
  expect((await hook("UserPromptExpansion", env)).reason).toContain(advice);
});

test("a plugin that cannot be built leaves the work to an installed copy", async () => {
  const { box, hook } = await pluginBox({ packages: false });
  await box.onstyle(["install"]);
  expect(await hook("SessionStart")).toEqual({});
});

test("a notice that names the command says how to get it, while the user lacks it", async () => {
  const box = new Box({ "home/.claude/onstyle.yaml": "stiles: 1\nstyles: { Default: { remindr: a, rulez: b } }" });
  box.unpackPackage();
  const notice = async (session_id) => {
    const options = { input: JSON.stringify({ session_id }), env: { CLAUDE_PLUGIN_ROOT: box.path("package") } };
    return JSON.parse((await box.sh(hooks.SessionStart[0].hooks[0].command, options)).stdout).systemMessage;
  };
  expect(await notice("a")).toMatch(/`onstyle doctor`.*\n.*run: sh .*install --link$/);
  box.write({ "bin/onstyle": "#!/bin/sh" });
  expect(await notice("b")).not.toContain("install --link");
});

test("a plugin that is added after an install hides the linked mod, and the next install removes the link", async () => {
  const box = new Box({ "plugin/.claude-plugin/plugin.json": { name: "onstyle" } });
  await box.onstyle(["install"]);
  const plugins = { "onstyle@onstyle": [{ installPath: box.path("plugin") }] };
  const enabled = { enabledPlugins: { "onstyle@onstyle": true } };
  box.write({ "home/.claude/plugins/installed_plugins.json": { plugins }, "proj/.claude/settings.json": enabled });
  // Other projects still need the link.
  expect((await box.json(["install"])).mod).toBe("seated");
  box.write({ "home/.claude/settings.json": enabled });
  const notes = async () => (await box.json(["doctor"])).notes.map(({ code }) => code);
  expect(await notes()).toContain("mod-twice");
  expect([(await box.json(["install"])).mod, box.has("home/.claude/skills/onstyle")]).toEqual(["plugin", false]);
  expect(await notes()).not.toContain("mod-twice");
});

test("doctor names a plugin of another version than the install, and uninstall says that it stays", async () => {
  const box = new Box({
    "home/.claude/settings.json": { enabledPlugins: { "onstyle@onstyle": true } },
    "plugin/.claude-plugin/plugin.json": { name: "onstyle", version: "0.0.1" },
  });
  const plugins = { "onstyle@onstyle": [{ installPath: box.path("plugin") }] };
  box.write({ "home/.claude/plugins/installed_plugins.json": { plugins } });
  const notes = async () => (await box.json(["doctor"])).notes.map(({ code }) => code);
  expect(await notes()).not.toContain("plugin-differs");
  await box.onstyle(["install"]);
  expect(await notes()).toContain("plugin-differs");
  const { stdout } = await box.onstyle(["uninstall", "--purge"]);
  expect(stdout.replaceAll("\n", " ")).toContain("claude plugin uninstall onstyle@onstyle");
  expect(box.has("home/.claude/onstyle")).toBe(false);
});

test.each(["compare Concise", "tmux setup", "report --host web"])(
  "on native Windows, %s refuses and names WSL",
  async (words) => {
    const box = new Box({ "windows.cjs": 'Object.defineProperty(process, "platform", { value: "win32" });' });
    const argv = [process.execPath, "-r", box.path("windows.cjs"), `${DIST}/onstyle.cjs`, ...words.split(" ")];
    expect(await box.run(argv)).toMatchObject({ status: 1, stderr: expect.stringContaining("WSL") });
    expect([readdirSync(box.home), readdirSync(box.proj)]).toEqual([[], []]);
  },
);

/** A built plugin that is enabled for the user. `addCommand` runs the line that /style offers. */
function enabledPluginBox() {
  const box = new Box({ "home/.claude/settings.json": { enabledPlugins: { "onstyle@onstyle": true } } });
  box.unpackPackage();
  box.env.CLAUDE_PLUGIN_ROOT = box.path("package");
  const plugins = { "onstyle@onstyle": [{ installPath: box.path("package") }] };
  box.write({ "home/.claude/plugins/installed_plugins.json": { plugins } });
  const addCommand = async () =>
    JSON.parse((await box.sh('sh "$CLAUDE_PLUGIN_ROOT/dist/run" onstyle install --link --json')).stdout);
  const hook = async (event) => (await box.sh(hooks[event][0].hooks[0].command, { input: "{}" })).stdout;
  return { box, addCommand, hook };
}

test("the plugin's line adds the command alone, unless the settings have an install to bring up to date", async () => {
  const { box, addCommand } = enabledPluginBox();
  expect((await addCommand()).files).toEqual([]);
  await box.onstyle(["install"]);
  expect([(await addCommand()).files.length, box.has("home/.claude/onstyle/copy-of-plugin")]).toEqual([1, false]);
});

test("the plugin's line adds the command alone for a teammate whose project enables the plugin", async () => {
  const { box, addCommand } = enabledPluginBox();
  box.write({ "proj/.claude/settings.json": box.read("home/.claude/settings.json"), "home/.claude/settings.json": {} });
  expect((await addCommand()).files).toEqual([]);
});

test("the line of a plugin that Claude Code fetched adds the command alone in any folder", async () => {
  const box = new Box();
  box.unpackPackage();
  const root = "~/.claude/plugins/cache/onstyle";
  await box.sh(`mkdir -p ${root} && mv ${box.path("package")} ${root}/1`);
  expect(JSON.parse((await box.sh(`sh ${root}/1/dist/run onstyle install --link --json`)).stdout).files).toEqual([]);
});

test("tmux setup counts the plugin as an install", async () => {
  expect((await enabledPluginBox().box.json(["tmux", "setup", "--dry-run"])).installed).toBe(true);
});

test("where no mod runs, /style says how to get the command that it names", async () => {
  const { reason } = JSON.parse(await enabledPluginBox().hook("UserPromptExpansion"));
  expect(reason).toMatch(/run: onstyle run .*\n.*run: sh .*install --link$/);
});

test("a session's start repairs a command that came from the plugin", async () => {
  const { box, addCommand, hook } = enabledPluginBox();
  await addCommand();
  box.write({ "home/.claude/onstyle/current/cli.styles.cjs": "" });
  await hook("SessionStart");
  expect(await box.sh("~/.local/bin/onstyle list")).toMatchObject({ status: 0, stderr: "" });
});

test("where the start was missed, as during a slow build, the first prompt brings the reminder", async () => {
  const box = new Box({ "home/.claude/settings.json": { outputStyle: "Concise" } });
  box.unpackPackage();
  const options = { input: '{"prompt":"go"}', env: { CLAUDE_PLUGIN_ROOT: box.path("package") } };
  const reminds = async () =>
    (await box.sh(hooks.UserPromptSubmit[0].hooks[0].command, options)).stdout.includes("Reminder");
  expect([await reminds(), await reminds()]).toEqual([true, false]);
});

test.each(["hooks/mod.ts", "scripts/plugin.sh", "dist/hook.cjs"])(
  "a plugin whose %s is cut short is named",
  async (file) => {
    const { box, hook } = enabledPluginBox();
    box.write({ [`package/${file}`]: "" });
    expect(await hook("SessionStart")).toContain("marketplace remove");
    expect((await box.json(["doctor"])).problems).toMatchObject([
      { code: "files-damaged", file: box.path(`package/${file}`) },
    ]);
  },
);
