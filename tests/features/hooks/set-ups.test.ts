import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { argumentsInLine, parseFlags } from "../../../src/core/host/flags.ts";
import { Box, styleFile } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const USER = "home/.claude/settings.json";
const RULE = 'rules: [{ create: "**", require: approval }]';
const write = (box) => box.hook("pre-tool-use", { tool_name: "Write", tool_input: { file_path: "new.txt" } });

test.concurrent.each([
  ["proj/.claude/onstyle.yaml", `styles:\n  Team:\n    ${RULE}\n`, `styles:\n  Team:\n    ${RULE}\n   - x\n`],
  ["home/.claude/output-styles/t.md", styleFile(`name: Team\n${RULE}`), styleFile(`name: Team\n${RULE}\n - "x`)],
])("a slip in %s keeps the rules, and is told once", async (file, good, bad) => {
  const box = new Box({ [USER]: { outputStyle: "Team" }, "home/.claude/output-styles/t.md": styleFile("name: Team") });
  await box.write({ [file]: good }).hook("session-start", { source: "startup" });
  box.write({ [file]: bad });
  expect(await write(box)).toMatchObject({ decision: "deny", notice: expect.stringContaining("last good rules") });
  expect(await write(box)).toMatchObject({ decision: "deny", notice: undefined });
  expect((await box.onstyle(["statusline"], { input: "{}" })).stdout).toContain("! rules");
  expect((await box.onstyle(["rules", "test", "a"])).status).toBe(1);
});

test.concurrent.each([
  ['avoid: ["/\\bdelve\\b/"]', "Let us delve."],
  ["avoid: ['/\\bотличн\\w+\\b/']", "Отличный вопрос."],
  ["no: [bold]", "**原因：**端口已被占用。"],
  ["max-words: 3", "วันนี้อากาศดีมากเราจะไปเที่ยวทะเล"],
])("%s is broken by %s", async (rule, input) => {
  const box = new Box({ "proj/d.md": styleFile(`rules:\n  - reply: { ${rule} }`) });
  expect((await box.json(["rules", "test", "--reply", "-", "--style", "./d.md"], { input })).followed).toBe(false);
});

test.concurrent("a dry run writes nothing, git stages nothing of ours, and the mod moves with its folder", async () => {
  const box = new Box({ [USER]: {}, "home/.claude/onstyle.yaml": "styles: {}" });
  await box.git("init -q", "home/.claude");
  await box.onstyle(["install", "--dry-run"]);
  expect(box.has("home/.claude/onstyle")).toBe(false);
  expect((await box.onstyle(["install", "--segments", "followed"])).status).toBe(0);
  expect(await box.git("status --porcelain", "home/.claude")).toBe("?? onstyle.yaml\n?? settings.json\n");
  renameSync(box.path("home/.claude"), box.path("moved"));
  expect(box.has("moved/skills/onstyle/run")).toBe(true);
});

test.concurrent("a repository does not speak as the user, or send the model outside it", async () => {
  const yaml = 'styles: { default: { reminder: Hi., rules: [{ create: "**", require: { read: ../secret } }] } }';
  const box = new Box({ secret: "x", "proj/.claude/onstyle.yaml": yaml });
  expect((await box.hook("session-start")).context).toContain("Reminder from this project's");
  expect((await write(box)).reason).toBeUndefined();
});

test.concurrent.each(["output_style_instructions", "user", "assistant"])("a renamed %s is noticed", async (type) => {
  const session = new Transcript().turns("Concise", 100);
  session.lines = session.lines.map((line) => line.replace(`"type":"${type}"`, '"type":"novel"'));
  const box = new Box(filesOf(session));
  const input = JSON.stringify({ transcript_path: box.path(session.path) });
  expect((await box.onstyle(["statusline"], { input })).stdout).toContain("?");
  expect((await box.json(["doctor"])).problems).toMatchObject([{ code: "claude-not-understood" }]);
});

test("in a line of ps, a prompt's words are no options", () => {
  const line = "claude -p git clone --bare and --setting-sources x for me --resume a";
  const flags = parseFlags(argumentsInLine(line, () => false));
  expect(flags).toMatchObject({ bare: false, settingSources: undefined, resume: "a", prints: true });
});
