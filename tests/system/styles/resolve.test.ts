import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Box, DIST, FIXTURES, styleFile } from "../../support/box.ts";

const USER = "home/.claude/settings.json";
const STYLES = "proj/.claude/output-styles";
const cases = JSON.parse(readFileSync(`${FIXTURES}/resolution-cases.json`, "utf8"));

describe("agrees with what Claude Code was seen to send", () => {
  test.concurrent.each(cases.cases ?? cases)("$name", async ({ files, cwd, git, expected }) => {
    const box = new Box(files);
    if (git) await box.git("init -q");
    const { style, file } = await box.json(["why"], { cwd });
    expect(style).toBe(expected.style);
    expect(file && /MARK_\w+/.exec(box.read(file))?.[0]).toBe(expected.marker);
  });
});

const plugin = (name, header) => ({
  [`plugins/${name}/.claude-plugin/plugin.json`]: { name },
  [`plugins/${name}/output-styles/team/s.md`]: styleFile(header),
});
const installed = (box, name) =>
  box.write({
    "home/.claude/plugins/installed_plugins.json": {
      version: 2,
      plugins: { [`${name}@shop`]: [{ installPath: box.path(`plugins/${name}`) }] },
    },
  });

describe("names each way to lose a style, with its fix", () => {
  const terse = { [USER]: { outputStyle: "Terse" } };
  test.concurrent.each([
    ["wrong-case", { ...terse, [`${STYLES}/terse.md`]: "x" }, "onstyle use terse"],
    ["file-name", { ...terse, [`${STYLES}/Terse.md`]: styleFile("name: Ops") }, "onstyle use Ops"],
    ["unknown-style", { [USER]: { outputStyle: "Concize" } }, "onstyle use Concise"],
    [
      "local-override",
      {
        "proj/.claude/settings.json": { outputStyle: "Concise" },
        "proj/.claude/settings.local.json": { outputStyle: "Learning" },
      },
      "hides the team's",
    ],
    [
      "settings-void",
      { [USER]: '{\n  "outputStyle": "Concise",\n  "model": 5\n}' },
      "settings.json (line 3, column 12)",
    ],
    ["settings-void", { [USER]: '{\n  "outputStyle": "Concise",\n}' }, "no comma before"],
    [
      "settings-void",
      { [USER]: { hooks: { PreToolUse: [{ hooks: [{ type: "command" }] }] } } },
      "hooks.PreToolUse.0.hooks.0.command",
    ],
    ["settings-void", { [USER]: Buffer.from('\ufeff{"outputStyle":"Concise"}', "utf16le") }, "UTF-16"],
    ["frontmatter-misplaced", { ...terse, [`${STYLES}/a.md`]: `\n${styleFile("name: Terse")}` }, "very first line"],
    ["frontmatter-unclosed", { ...terse, [`${STYLES}/a.md`]: "---\nname: Terse\nBody" }, "closing ---"],
    [
      "frontmatter-broken",
      { ...terse, [`${STYLES}/a.md`]: styleFile('name: Terse\ndescription: "open') },
      "not valid YAML",
    ],
    [
      "frontmatter-cut",
      { ...terse, [`${STYLES}/a.md`]: styleFile("description: a --- b\nname: Terse") },
      "keys after it are lost",
    ],
    ["wrong-extension", { ...terse, [`${STYLES}/Terse.MD`]: "x" }, "Rename it to Terse.md"],
    ["style-too-large", { ...terse, [`${STYLES}/Terse.md`]: "x".repeat(2 ** 20 + 1) }, "over 1 MiB"],
    [
      "duplicate-name",
      { [`${STYLES}/a.md`]: styleFile("name: T"), [`${STYLES}/b.md`]: styleFile("name: T") },
      "both named",
    ],
    [
      "styles-off",
      { [USER]: { outputStyle: "T", env: { CLAUDE_CODE_SAFE_MODE: "yes" } }, [`${STYLES}/T.md`]: "x" },
      "CLAUDE_CODE_SAFE_MODE",
    ],
    ["look-alike-key", { [USER]: { output_style: "Concise" } }, 'Spell it "outputStyle"'],
    ["look-alike-key", { [`${STYLES}/a.md`]: styleFile("keepCodingInstructions: true") }, "keep-coding-instructions"],
    ["unread-folder", { ...terse, "proj/.chainlesschain/output-styles/Terse.md": "x" }, "onstyle new Terse --from"],
  ])("%s %#", async (code, files, words) => {
    const { stdout, status } = await new Box(files).onstyle(["why", "--json"]);
    const { problems } = JSON.parse(stdout);
    expect(problems.map((problem) => problem.code)).toEqual([code]);
    expect(`${problems[0].message} ${problems[0].fix}`).toContain(words);
    expect(status).toBe(1);
  });

  test("a subfolder launch", async () => {
    const box = new Box({ "proj/.claude/settings.json": { outputStyle: "Concise" } });
    await box.git("init -q");
    expect(await box.json(["why"], { cwd: "proj/pkg" })).toMatchObject({
      style: "default",
      restorable: "Concise",
      problems: [{ code: "subfolder-launch" }],
    });
  });

  test("a plugin's style without its prefix, and a plugin that forces one", async () => {
    const box = installed(
      new Box({
        ...plugin("acme", "name: Terse"),
        [USER]: { outputStyle: "Terse", enabledPlugins: { "acme@shop": true } },
      }),
      "acme",
    );
    expect((await box.json(["why"])).problems).toMatchObject([
      { code: "plugin-prefix", fix: expect.stringContaining("acme:Terse") },
    ]);
    box.write({
      ...plugin("acme", "name: Terse\nforce-for-plugin: true"),
      "managed/managed-settings.json": { outputStyle: "Concise" },
    });
    expect(await box.json(["why"])).toMatchObject({ style: "acme:Terse", problems: [{ code: "forced-by-plugin" }] });
  });

  test.concurrent.each([
    ["coding-instructions-off", { ...terse, [`${STYLES}/Terse.md`]: "x" }],
    [
      "stray-readme",
      { [`${STYLES}/README.md`]: "Our styles open with:\n---\nname: x\n---", [`${STYLES}/a/README.md`]: "" },
    ],
    ["unseen-policy", { "home/.claude/remote-settings.json": {} }],
    ["unseen-policy", { "home/.claude.json": { oauthAccount: { organizationType: "claude_team" } } }],
  ])("%s is only a note %#", async (code, files) => {
    const { stdout, status } = await new Box(files).onstyle(["why", "--json"]);
    const { problems, notes } = JSON.parse(stdout);
    expect([status, problems, [...new Set(notes.map((note) => note.code))]]).toEqual([0, [], [code]]);
  });
});

test("managed drop-ins win in text order, and a managed style file beats the project's", async () => {
  const box = new Box({
    "proj/.claude/settings.local.json": { outputStyle: "Concise" },
    "managed/managed-settings.d/10.json": { outputStyle: "Learning" },
    "managed/managed-settings.d/9.json": { outputStyle: "T" },
    "managed/managed-settings.d/.z.json": { outputStyle: "Proactive" },
    "managed/.claude/output-styles/T.md": "managed",
    [`${STYLES}/T.md`]: "project",
  });
  expect(await box.json(["why"])).toMatchObject({
    file: box.path("managed/.claude/output-styles/T.md"),
    shadows: [{ origin: "project" }],
  });
});

test.concurrent.each([
  ["Terse", ["home/terse"], "terse"],
  ["Terse", ["home/terse", "proj/terse"], "default"],
  ["Terse", ["home/TERSE", "managed/terse"], "terse"],
  ["concise", ["home/CONCISE"], "Concise"],
  ["Default", ["home/DEFAULT"], "default"],
])("as on 2.1.358, the setting %s with the files %j loads %s", async (outputStyle, files, expected) => {
  const box = new Box({ [USER]: { outputStyle } });
  for (const file of files) box.write({ [`${file.replace("/", "/.claude/output-styles/")}.md`]: "x" });
  expect((await box.json(["why"])).style).toBe(expected);
});

test("CLAUDE_CONFIG_DIR replaces the user folder", async () => {
  const box = new Box({ [USER]: { outputStyle: "Concise" }, "other/settings.json": { outputStyle: "Learning" } });
  expect((await box.json(["why"], { env: { CLAUDE_CONFIG_DIR: box.path("other") } })).style).toBe("Learning");
});

test("an older Claude Code needs a built-in's exact case, and loses a header behind a BOM", async () => {
  const box = new Box({
    [USER]: { outputStyle: "concise" },
    "bin/claude": "#!/bin/sh\necho '2.1.237 (Claude Code)'",
    [`${STYLES}/a.md`]: `\ufeff${styleFile("name: B")}`,
  });
  expect(await box.json(["why"])).toMatchObject({
    style: "default",
    problems: [{ code: "wrong-case" }, { code: "frontmatter-old-host" }],
  });
});

test("an upgrade of claude behind a shim is seen", async () => {
  const box = new Box({ [USER]: { outputStyle: "concise" }, "bin/claude": "#!/bin/sh\ncat ~/version" });
  expect((await box.write({ "home/version": "2.1.237" }).json(["why"])).style).toBe("default");
  expect((await box.write({ "home/version": "2.1.358" }).json(["why"])).style).toBe("Concise");
});

test("what one build of ours kept of a style file is not believed by the next", async () => {
  const box = new Box({ [`${STYLES}/a.md`]: styleFile("name: Real") });
  await box.sh(`cp -R '${DIST}' ../old && node ../old/onstyle.cjs list`);
  const spoil = "for f in ~/.claude/onstyle/state/cache/parsed-*; do sed s/Real/Past/ $f >kept; cp kept $f; done";
  expect((await box.sh(`${spoil}; node ../old/onstyle.cjs list`)).stdout).toContain("Past");
  expect((await box.onstyle(["list"])).stdout).toContain("Real");
});

test("a script header, an alias bomb, a FIFO and a symlink loop do no harm", async () => {
  const bomb = Array.from(
    { length: 12 },
    (_, level) => `k${level}: &k${level} [${Array(9).fill(level ? `*k${level - 1}` : "x")}]`,
  ).join("\n");
  const box = new Box({
    [USER]: { outputStyle: "js" },
    [`${STYLES}/js.md`]: '---js\n{ name: require("fs").writeFileSync("pwned", "") }\n---\nBody',
    [`${STYLES}/tag.md`]: styleFile("name: !!js/function 'function(){}'"),
    [`${STYLES}/bomb.md`]: styleFile(`${bomb}\nname: *k11`),
  });
  execFileSync("mkfifo", [box.path(`${STYLES}/x.md`)]);
  symlinkSync(".", box.path(`${STYLES}/loop`));
  symlinkSync("self.md", box.path(`${STYLES}/self.md`));
  expect((await box.hook("session-start")).context).toContain('"js"');
  const { styles } = await box.json(["list"]);
  expect(styles.filter(({ file }) => file)).toHaveLength(3);
  expect(box.has("proj/pwned")).toBe(false);
});
