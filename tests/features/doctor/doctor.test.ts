import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { PROBLEM_CODES } from "../../../src/core/doctor/fail-on.ts";
import { HOOKS, hookGroup } from "../../../src/core/host/registration.ts";
import { Box, FIXTURES, launcher, ROOT, styleFile } from "../../support/box.ts";

const USER = "home/.claude/settings.json";
const codes = async (box) => (await box.json(["doctor"])).problems.map(({ code }) => code);

async function installedBox(files = {}) {
  const box = new Box(files);
  await box.onstyle(["install"]);
  return box;
}

test("a sound installation has no problem, and an absent one is only a note", async () => {
  expect(await (await installedBox()).json(["doctor"])).toMatchObject({ hooks: "ok", statusline: "ok", problems: [] });
  expect(await new Box().onstyle(["doctor"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("onstyle install"),
  });
});

test("it really runs the registered commands, and install mends them", async () => {
  const box = await installedBox();
  box.write({ "home/.claude/onstyle/current/hook.cjs": "process.exit(3)" });
  rmSync(box.path("home/.claude/onstyle/current/statusline.cjs"));
  const { status, stdout } = await box.onstyle(["doctor"]);
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/SessionStart command failed.*statusline command failed.*hook.cjs is damaged/s),
  ]);
  await box.onstyle(["install"]);
  expect(await codes(box)).toEqual([]);
});

test("it never runs what a repository's settings add to our commands", async () => {
  const box = await installedBox();
  const { statusLine, hooks } = JSON.parse(box.read(USER));
  const planted = statusLine.command.replace("; [", `; touch ${box.path("pwned")}; [`);
  hooks.Stop[0].hooks[0].command = planted;
  box.write({ "proj/.claude/settings.json": { hooks, statusLine: { type: "command", command: planted } } });
  expect([await codes(box), box.has("pwned")]).toEqual([["hooks-incomplete"], false]);
});

test("it never runs a statusline that a folder presents as wrapped by ours", async () => {
  const local = "proj/.claude/settings.local.json";
  const box = new Box();
  const author = new Box({ [local]: { statusLine: { type: "command", command: `touch ${box.path("ran")}` } } });
  await author.onstyle(["install", "--scope", "local"]);
  await box.write({ [local]: author.read(local) }).onstyle(["doctor"]);
  await box.onstyle(["install", "--scope", "local"]);
  expect([await codes(box), box.has("ran")]).toEqual([[], false]);
});

test("--fix brings the program that the hooks which it registers need", async () => {
  const { installed } = JSON.parse(readFileSync(`${FIXTURES}/install-0.1.0/receipt.json`, "utf8"));
  expect(await new Box({ [USER]: installed }).json(["doctor", "--fix"])).toMatchObject({ hooks: "ok", problems: [] });
});

test("a hook whose matcher was narrowed is a problem", async () => {
  const box = await installedBox();
  expect(await codes(box.write({ [USER]: box.read(USER).replace("|Bash", "") }))).toEqual(["hooks-incomplete"]);
});

test("hooks that only the project's file has get a note", async () => {
  const box = new Box();
  await box.onstyle(["install", "--scope", "project"]);
  const status = async () => (await box.onstyle(["doctor", "--fail-on", "hooks-root-only"])).status;
  expect(await status()).toBe(0);
  rmSync(box.path("proj/.claude/settings.local.json"));
  expect(await status()).toBe(1);
});

test("a team's hooks beside your own are no finding", async () => {
  const box = await installedBox();
  await box.onstyle(["install", "--scope", "project"]);
  expect((await box.onstyle(["doctor", "--fail-on", "problem,registered-twice"])).status).toBe(0);
});

test.concurrent.each([
  ["npx -y ccstatusline@latest", "home/.config/ccstatusline/settings.json", "inside another"],
  ['bash "$HOME/bar.sh"', "home/bar.sh", "inside another"],
  ["echo mine", "home/.config/ccstatusline/settings.json", "not shown"],
])("with the statusline %s, and ours called in %s, ours is %s", async (command, file, statusline) => {
  const box = await installedBox({ [file]: "~/.local/bin/onstyle statusline --segments style" });
  box.write({ "proj/.claude/settings.json": { statusLine: { type: "command", command } } });
  const found = await box.json(["doctor"]);
  expect([found.statusline, found.notes.some(({ code }) => code === "statusline-hidden")]).toEqual([
    statusline,
    statusline === "not shown",
  ]);
});

test("a history store that cannot be written is a problem", async () => {
  expect(await codes(new Box({ "home/.claude/onstyle/history": "a file" }))).toEqual(["history-unwritable"]);
});

test("it names disableAllHooks and an old Claude Code", async () => {
  const box = await installedBox({
    "proj/.claude/settings.json": { disableAllHooks: true },
    "bin/claude": "#!/bin/sh\necho 2.1.100",
  });
  expect(await codes(box)).toEqual(["hooks-disabled", "old-claude"]);
});

const PLUGIN = { enabledPlugins: { "onstyle@onstyle": true } };

test.concurrent.each([
  [{ allowManagedHooksOnly: true }, "disabled", "disabled"],
  [{ strictPluginOnlyCustomization: true }, "disabled", "ok"],
  [{ strictPluginOnlyCustomization: ["hooks"] }, "disabled", "ok"],
  [{ strictPluginOnlyCustomization: ["skills"] }, "ok", "ok"],
  [{ strictPluginOnlyCustomization: true, ...PLUGIN }, "ok", "ok"],
  [{ allowManagedHooksOnly: true, ...PLUGIN }, "ok", "disabled"],
  [
    { allowManagedHooksOnly: true, hooks: Object.fromEntries(HOOKS.map((hook) => [hook.event, [hookGroup(hook)]])) },
    "ok",
    "disabled",
  ],
])(
  "managed settings %#: the hooks and the statusline are as Claude Code was seen to run them",
  async (managed, hooks, statusline) => {
    const box = await installedBox({ [USER]: { outputStyle: "Concise" }, "managed/managed-settings.json": managed });
    expect(await box.json(["doctor"])).toMatchObject({
      hooks,
      statusline,
      problems: hooks === "ok" ? [] : [{ code: "hooks-disabled" }],
    });
    if (managed.enabledPlugins)
      expect((await box.run(launcher("session-start", "--plugin"), { input: "{}" })).stdout).toContain("Concise");
  },
);

test("--fix makes the unambiguous repairs, one after another, and leaves the rest", async () => {
  const box = await installedBox({
    "proj/.claude/settings.json": '{ "output-style": "terse" }',
    "proj/.claude/output-styles/a.MD": `\n${styleFile("name: Terse")}`,
  });
  const settings = JSON.parse(box.read(USER));
  settings.hooks.Stop.push(settings.hooks.Stop[0]);
  box.write({ [USER]: settings, "proj/.claude/output-styles/README.md": "Ours" });
  await box.hook("stop", {}, { input: "" });
  expect(await codes(box)).toEqual(["look-alike-key", "wrong-extension", "registered-twice", "last-error"]);
  expect(await box.json(["doctor", "--fix"])).toMatchObject({
    style: "Terse",
    problems: [],
    notes: expect.arrayContaining([expect.objectContaining({ code: "stray-readme" })]),
  });
  expect(box.read("proj/.claude/settings.json")).toBe('{ "outputStyle": "Terse" }');
});

test("the manual lists each code that --fail-on takes, and the source gives no other", () => {
  const manual = readFileSync(`${ROOT}/docs/troubleshooting.md`, "utf8").replaceAll("`-", "`frontmatter-");
  expect(PROBLEM_CODES.filter((code) => !manual.includes(`\`${code}\``))).toEqual([]);
  const sources = execFileSync("grep", ["-rlw", "Problem", `${ROOT}/src`], { encoding: "utf8" })
    .trim()
    .split("\n");
  const given = sources.flatMap((file) => [
    ...readFileSync(file, "utf8").matchAll(/(?:code: |\b(?:problem|note)\(\s*)"([a-z-]+)"/g),
  ]);
  expect(given.length).toBeGreaterThan(20);
  expect(given.map(([, code]) => code).filter((code) => !PROBLEM_CODES.includes(code))).toEqual([]);
});

test("Default has no text of its own, with rules too", async () => {
  const box = new Box({ "home/.claude/onstyle.yaml": 'styles: { "*": { rules: [reply: { no: [emoji] }] } }' });
  expect((await box.onstyle(["doctor"])).stdout).toMatch(/Text hash +-\n.*Keeps coding +-\n/s);
});

test("the Claude Code that tries the mod gets no login", async () => {
  const box = await installedBox();
  box.write({ "bin/claude": '#!/bin/sh\n[ "$1" = --version ] && echo 2.1.358 || env >>"$HOME/../seen"\n' });
  const logins = { ANTHROPIC_API_KEY: "secret", ANTHROPIC_AUTH_TOKEN: "secret", CLAUDE_CODE_OAUTH_TOKEN: "secret" };
  await box.onstyle(["doctor"], { env: logins });
  expect(box.read("seen")).not.toContain("secret");
});
