import { expect, test } from "vitest";
import { parseOverlay } from "../../../src/core/style/overlay-schema.ts";
import { Box, launcher, styleFile } from "../../support/box.ts";

const FILE = "home/.claude/onstyle.yaml";
const rules = (box, ...words) => box.onstyle(["rules", ...words]);
const listed = async (box) => (await box.json(["rules", "list"])).rules.map(({ number, rule }) => `${number} ${rule}`);

test.concurrent("a rule is personal and for every style, a limit replaces the last, and a ban is saved once", async () => {
  const box = new Box({
    "home/.claude/settings.json": { outputStyle: "T" },
    "home/.claude/output-styles/T.md": styleFile("keep-coding-instructions: true\nrules: [reply: { no: bold }]"),
  });
  for (const words of [
    "avoid Let me",
    "language German",
    "language français",
    "avoid let me",
    "no emojis --in commit --style learning",
  ])
    expect(await rules(box, "add", ...words.split(" "))).toMatchObject({ status: 0 });
  expect(await listed(box)).toEqual([
    "1 replies: no bold",
    '2 replies: without "Let me"',
    "3 replies: in the language fr",
    "4 commits: no emoji",
  ]);
  expect((await rules(box, "remove", "1")).stderr).toContain("T.md");
  await rules(box, "remove", "2");
  expect(await listed(box)).toEqual(["1 replies: no bold", "2 replies: in the language fr", "3 commits: no emoji"]);
  expect((await box.json(["why"])).notes).toEqual([]);
});

test.concurrent.each([
  "# mine\n",
  "styles: # mine\n",
  '\ufeff# mine\r\nstyles:\r\n  "*":\r\n    rules: []\r\n',
  'styles:\n  "*":\n    rules:\n      - reply: { no: [bold] } # mine\n',
])("edits keep the comments and the encoding of %j", async (text) => {
  const box = new Box({ [FILE]: text });
  await rules(box, "add", "avoid", 'no: #1 "way"');
  expect((await listed(box)).at(-1)).toContain('no: #1 "way"');
  expect(await rules(box, "remove", "1")).toMatchObject({ status: 0 });
  const shape = (yaml) => [yaml.includes("# mine"), yaml.startsWith("\ufeff"), yaml.includes("\r\n")];
  expect(shape(box.read(FILE))).toEqual(shape(text));
});

test.concurrent.each([
  ["styles: [", "avoid x", "Correct that first"],
  ["", "language Klingon", "one of am"],
  ["", "max-words 0", "above 0"],
  ["", "avoid /(/", "invalid"],
  ["", "no ,", "a list of emoji"],
  ['styles: { "*": { rules: [reply: &c { max-words: 5 }] }, a: { rules: [commit: *c] } }', "max-words 9", "by hand"],
  ['styles: { "*": { rules: &r [] }, a: { rules: *r } }', "avoid x", "by hand"],
])("in %j, add %s changes nothing", async (text, words, cause) => {
  const box = new Box({ [FILE]: text });
  expect((await rules(box, "add", ...words.split(" "))).stderr).toContain(cause);
  expect(box.read(FILE)).toBe(text);
});

test.concurrent.each([
  [[["avoid", "Let me", "Great question"]], ['without "Let me"', 'without "Great question"']],
  [[["avoid", "1:30"]], ['without "1:30"']],
  [
    [
      ["avoid", "/\\S/"],
      ["avoid", "/\\s/"],
    ],
    ['without "/\\S/"', 'without "/\\s/"'],
  ],
  [[["no", "bullet", "lists,", "bold", "text"]], ["no bullets, bold"]],
  [[["language", "Filipino"]], ["in the language tl"]],
])("add %j saves %j", async (commands, saved) => {
  const box = new Box();
  for (const words of commands) await rules(box, "add", ...words);
  expect(await listed(box)).toEqual(saved.map((rule, index) => `${index + 1} replies: ${rule}`));
});

test.concurrent.each([
  ["avoid \"Let me\", \u201cI'll go\u201d or 'so'", [["Let me", "I'll go", "so"]]],
  ['avoid the "best" way', [['the "best" way']]],
  ["avoid WIP --in commit", []],
])("/style %s saves %j", async (detail, avoided) => {
  const box = new Box({ [FILE]: "" });
  const question = { event: "style", detail, session: "s", dir: box.proj, cwd: box.proj, reported: "default" };
  const { stdout } = await box.run(launcher("mod"), {
    input: JSON.stringify({ ...question, transcript: box.path("s.jsonl"), version: "2.1.358", hearsHooks: true }),
  });
  const saved = parseOverlay("f", box.read(FILE)).entries.flatMap(([, { rules }]) =>
    rules.reply.map(({ avoid }) => avoid),
  );
  expect([saved, stdout]).toEqual([
    avoided,
    expect.stringContaining(avoided.length > 0 ? "Saved" : "onstyle rules add"),
  ]);
});

test.concurrent("of two languages the later holds, and add says when a rule will not hold yet", async () => {
  const box = new Box();
  const add = async (words) => (await rules(box, "add", ...words.split(" "))).stdout.replace(/\s+/g, " ");
  expect(await add("language German --scope project")).toContain("from your next prompt");
  expect(await add("language French")).toContain("the language in ./.claude/onstyle.yaml wins");
  expect(await add("no emoji --style Concise")).toContain('when "Concise" is in use');
  expect((await box.hook("session-start")).context).toMatch(/user: write in German\.$/);
  expect((await listed(box))[0]).toBe("1 replies: in the language fr (a later rule replaces it)");
});

test.each([
  ['styles: { a: { rules: [avoid: "Let me"] } }', '`- reply: { avoid: ["Let me"] }`'],
  [
    "styles: { a: { rules: [comments: { max_words: 5, language: French }] } }",
    "`- comment: { max-words: 5, language: fr }`",
  ],
  [
    "styles: { a: { rules: { reply: { no: emojis }, commit: { no: bold } } } }",
    "`- reply: { no: [emoji] }` and `- commit: { no: [bold] }`",
  ],
  ["styles: { a: { avoid: [x] } }", "`rules: [{ reply: { avoid: [x] } }]`"],
  ["rules: [reply: { no: [bold] }]", '`styles: { "*": { rules: [{ reply: { no: [bold] } }] } }`'],
  ["styles:\n  *:\n    reminder: x", '`"*":`'],
])("the mistake in %j shows its correction", (text, lines) => {
  expect(parseOverlay("f", text).errors).toEqual([expect.stringContaining(`; write ${lines}`)]);
});

test("voices are read beside the styles", () => {
  expect(parseOverlay("f", "voices: { pirate: Arr }")).toMatchObject({ voices: { pirate: "Arr" }, errors: [] });
  expect(parseOverlay("f", "voices: [pirate]").errors).toHaveLength(1);
});

test.concurrent("rules test tries each kind, here with the starter", async () => {
  const box = new Box({ "proj/a.go": 'var s = "as requested"\n\n// It now correctly adds.\n' });
  const tried = (...words) => box.json(["rules", "test", "--style", "plain", ...words]);
  expect(await tried("--in", "comment", "a.go")).toMatchObject({
    broken: [{ rule: "avoid" }],
    feedback: expect.stringContaining("a.go:3"),
  });
  expect((await tried("--in", "comment", "src/gone.go")).error.message).toContain("cannot be read");
  expect(await tried("--in", "narration", "Let me look")).toMatchObject({ followed: false });
  expect(await tried("--in", "markdown", "Let me look")).toMatchObject({ followed: true });
  expect(await tried("git commit -m 'Ship 🎉'")).toMatchObject({
    decision: "deny",
    texts: [{ kind: "commit", followed: false }],
  });
});

test.concurrent("list tells the two files apart beside a long rule", async () => {
  const box = new Box();
  await rules(box, "add", "avoid", "word ".repeat(40));
  expect((await box.onstyle(["rules", "list"], { env: { COLUMNS: "80" } })).stdout).toContain("~/.claude/onstyle.yaml");
});

test.concurrent("add saves each kind that is named, and test reads each file", async () => {
  const box = new Box({ "proj/a.md": "Fine.", "proj/b.md": "A zap.", "proj/c.hs": "main = 1" });
  await rules(box, "add", "avoid", "zap", "--in", "commit,comment", "--in", "markdown");
  expect(await listed(box)).toEqual([
    '1 commits: without "zap"',
    '2 comments: without "zap"',
    '3 Markdown: without "zap"',
  ]);
  const tried = (...words) => box.json(["rules", "test", "--in", ...words]);
  expect((await tried("markdown", "a.md", "b.md")).broken).toMatchObject([{ file: "b.md", line: 1 }]);
  expect((await tried("markdown", "a.md", "gone.md")).error.message).toContain("cannot be read");
  expect((await tried("comment", "c.hs")).followed).toBeNull();
});

test.concurrent("a rule that can never fire, or has no room to be told, is refused", async () => {
  const box = new Box();
  expect((await rules(box, "add", "avoid", "## Summary")).stderr).toContain("can never match");
  const phrases = Array.from({ length: 9 }, (_, index) => `${index} ${"x".repeat(990)}`);
  expect((await rules(box, "add", "avoid", ...phrases)).stderr).toContain("too long to tell");
  expect(box.has(FILE)).toBe(false);
});
