import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutRule, withRule } from "../../../src/core/style/overlay-edit.ts";
import { parseOverlay } from "../../../src/core/style/overlay-schema.ts";
import { textRulesOf } from "../../../src/core/style/rules.ts";
import { Box, launcher, rounds, SEED, styleFile } from "../../support/box.ts";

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
  ["", "language Klingon", "English, French"],
  ["", "max-lines 0", "above 0"],
  ["", "max-sentense 20", 'Did you mean "max-sentence"?'],
  ["", "no anouncing", 'Did you mean "announcing"?'],
  ["", "subject imperitive", 'Did you mean "imperative"?'],
  ["", "avoid x --in comit,reply", 'Did you mean "commit"?'],
  ["", "avoid x --in commit --action denny", 'Did you mean "deny"?'],
  ["", "subject conventional --in reply", "commit"],
  ["", "avoid x --in commit --files src/**", "files"],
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
  [[["avoid", "Let me,", "I will"]], ['without "Let me"', 'without "I will"']],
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

async function slashStyle(box, detail) {
  const question = { event: "style", detail, session: "s", dir: box.proj, cwd: box.proj, reported: "default" };
  const { stdout } = await box.run(launcher("mod"), {
    input: JSON.stringify({ ...question, transcript: box.path("s.jsonl"), version: "2.1.358", hearsHooks: true }),
  });
  return JSON.parse(stdout).text;
}

test.concurrent.each([
  [
    "avoid \"Let me\", \u201cI'll go\u201d or 'so'",
    ['replies: without "Let me"', 'replies: without "I\'ll go"', 'replies: without "so"'],
  ],
  ['avoid x --files "a/**", "b/**" --in comment', ['comments in a/**, b/**: without "x"']],
  ["avoid z --in commit reply", ['commits: without "z"', 'replies: without "z"']],
  ["avoid y --message Keep it plain", ['replies: without "y"']],
  ['subject "/^A-1 /" imperative', ["commits: subject /^A-1 /, imperative"]],
  ['avoid the "best" way', ['replies: without "the "best" way"']],
])("/style %s saves %j", async (detail, saved) => {
  const box = new Box();
  expect(await slashStyle(box, detail)).toContain("Saved");
  expect(await listed(box)).toEqual(saved.map((rule, index) => `${index + 1} ${rule}`));
});

test.concurrent.each([
  ["avoid robust, seamless --in all", "all: { avoid: [robust] }", "all: { avoid: [seamless] }"],
  ["no announcing flattery", "reply: { no: [announcing, flattery] }"],
  ["max-words 0 --in narration,comment", "narration: { max-words: 0 }", "comment: { max-words: 0 }"],
  ["subject conventional imperative --action deny", "commit: { subject: [conventional, imperative] }", "action: deny"],
  [
    "no dashes attribution",
    "reply: { no: [dashes] }",
    "commit: { no: [attribution] }",
    "pull-request: { no: [attribution] }",
  ],
  ["must Test plan --in pr", "pull-request: { must: [Test plan] }"],
  [
    "max-words 9 --in comment --files src/**,!src/old/**",
    "comment: { max-words: 9 }",
    'files: [src/**, "!src/old/**"]',
  ],
])("rules add and /style both save %s", async (typed, ...lines) => {
  const [shell, session] = [new Box(), new Box()];
  await rules(shell, "add", ...typed.split(" "));
  await slashStyle(session, typed);
  expect(session.read(FILE)).toBe(shell.read(FILE));
  for (const line of lines) expect(shell.read(FILE).replace(/[ "']/g, "")).toContain(line.replace(/[ "]/g, ""));
});

test.concurrent("add says what a user would not expect", async () => {
  const said = (words) => slashStyle(new Box(), words);
  expect(await said("avoid robust seamless")).toContain('"robust seamless" is one phrase');
  expect(await said("no announcing dashes")).toContain("for announcing knows only English");
  expect(await said("no attribution --in commit")).toContain('"attribution": { "commit": ""');
  expect(await said("no bold --files *.md")).toContain('"**/*.md" covers all');
  expect(await said("rules remove x --scope project")).toContain("takes no options");
  expect(await said("help")).toMatch(/rules remove.*max-sentence.*announcing.*review/s);
});

test.concurrent("remove takes several numbers or the phrase, and changes only their lines", async () => {
  const lines = [
    "# Mine.",
    "styles:",
    "    '*':",
    "        rules:",
    "          - reply: {max-words:   90}   # short",
    "          - commit: {no: [emoji]}",
    "",
    "          - reply: {avoid: ['Let me', 'delve']}",
    "          - comment: {no: [history]}",
    "",
  ];
  const box = new Box({ [FILE]: lines.join("\n") });
  expect((await rules(box, "remove", "2", "9")).stderr).toContain("There is no rule 9");
  expect((await rules(box, "remove", "delv")).stderr).toContain('Did you mean "delve"?');
  expect(box.read(FILE)).toBe(lines.join("\n"));
  await slashStyle(box, "rules remove let me");
  await rules(box, "remove", "2", "4");
  expect(await listed(box)).toEqual(["1 replies: at most 90 words", '2 replies: without "delve"']);
  expect(
    box
      .read(FILE)
      .split("\n")
      .filter((line) => !line.includes("delve")),
  ).toEqual([...lines.slice(0, 5), "", ""]);
});

test("a rule that is added and removed leaves the file as it was", () => {
  const layout = fc.record({
    indent: fc.constantFrom("  ", "    "),
    end: fc.constantFrom("\n", "\r\n"),
    rule: fc.constantFrom("reply: {no: [bold]}  # why", "commit:   { max-words: 5 }", "{ markdown: { avoid: 'x' } }"),
    after: fc.constantFrom("", "# The end.\n", "voices: {a:   b}\n"),
  });
  const roundTrip = ({ indent, end, rule, after }, phrase) => {
    const text = `styles:\n${indent}'*':\n${indent.repeat(2)}rules:\n${indent.repeat(2)}- ${rule}\n${after}`.replaceAll(
      "\n",
      end,
    );
    const added = withRule(text, "*", { kind: "review", check: "avoid", value: [`a${phrase}z`], more: {} });
    expect(
      textRulesOf(parseOverlay("f", added).entries[0][1].rules).find((one) => one.kind === "review").avoid,
    ).toEqual([`a${phrase}z`]);
    expect(withoutRule(added, "*", 2)).toBe(text);
  };
  fc.assert(fc.property(layout, fc.stringMatching(/^[a-z:#,'{}&é-]{0,8}$/), roundTrip), {
    seed: SEED,
    numRuns: rounds(60),
  });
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
    broken: [{ rule: "history" }],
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
  expect((await rules(box, "add", "avoid", ...phrases)).stderr).toContain("too long to send");
  expect(box.has(FILE)).toBe(false);
});

test.concurrent("a new message keeps the rule's action, and a new action its message", async () => {
  const box = new Box({ [FILE]: 'styles: { "*": { rules: [{ commit: { no: [emoji] }, action: deny }] } }' });
  const saved = () => textRulesOf(parseOverlay("f", box.read(FILE)).entries[0][1].rules);
  await rules(box, "add", "no", "emoji", "bold", "--in", "commit", "--message", "Hi");
  expect(saved()).toMatchObject([
    { no: ["emoji"], action: "deny", message: "Hi" },
    { no: ["bold"], action: undefined, message: "Hi" },
  ]);
  await rules(box, "add", "no", "emoji", "--in", "commit", "--action", "warn");
  expect(saved().at(-1)).toMatchObject({ no: ["emoji"], action: "warn", message: "Hi" });
});

test.concurrent.each([
  ["2024", "- reply: { avoid: ['2024', x] }"],
  ["emoji", "- reply: { no: [emoji], avoid: [emoji, x] }"],
  ["y", "- reply: { avoid: [y # Why.\n        , x] }"],
  ["2", `- ${"#".repeat(60)}\n      reply: { avoid: [x] }\n    -\n      # Why.\n      reply: { no: [bold] }`],
])("remove %s from %j", async (word, lines) => {
  const box = new Box({ [FILE]: `styles:\n  "*":\n    rules:\n    ${lines}\n` });
  expect(await rules(box, "remove", word)).toMatchObject({ status: 0 });
  expect(await listed(box)).toEqual(['1 replies: without "x"']);
});
