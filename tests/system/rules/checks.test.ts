import { describe, expect, test } from "vitest";
import { HABITS } from "../../../src/core/checks/no.ts";
import { parseRules } from "../../../src/core/style/rules-schema.ts";
import { checkTexts } from "../../../src/system/rules/checker.ts";
import { Box, styleFile } from "../../support/box.ts";

const withRules = (rules, files = {}) =>
  new Box({ "home/.claude/onstyle.yaml": `styles: { "*": { rules: [${rules}] } }`, ...files });

/** The checks that the texts of a command break. */
async function brokenBy(box, command) {
  const { texts } = await box.json(["rules", "test", "--as", "command", command]);
  return texts.flatMap(({ broken }) => broken.map(({ rule }) => rule)).join(" ");
}

describe.each(Object.entries(HABITS))("the habit %s", (name, { examples, counterExamples, instead }) => {
  const { reply: rules } = parseRules([{ all: { no: [name] } }]);
  const breaksIn = async (text, kind = "narration") => (await checkTexts([{ kind, text }], rules))[0].broken;

  test.each(examples)("is in %j", async (text) =>
    expect(await breaksIn(text)).toMatchObject([{ rule: name, message: instead }]),
  );
  test.each(counterExamples)("is not in %j", async (text) => expect(await breaksIn(text)).toEqual([]));

  test("is told as one sentence", async () => {
    const { rulesNote } = await withRules(`reply: { no: [${name}] }`).json(["show"]);
    expect(rulesNote).toContain(instead);
    expect(rulesNote).not.toMatch(/[|\\]/);
  });
});

test.each([
  ["history", "It no longer retries.", "comment markdown reply"],
  ["history", "Version 1 is no longer supported.", "comment reply"],
  ["announcing", "I'll send it tomorrow.", "narration"],
  ["announcing", "First, install Node.", "narration"],
  ["flattery", "Of course, it may fail.", "narration reply review"],
])("%s finds %j only where it is a habit", async (name, text, kinds) => {
  const { reply: rules } = parseRules([{ all: { no: [name] } }]);
  const tried = [...new Set([...kinds.split(" "), "comment", "commit", "markdown", "reply"])];
  const checked = await checkTexts(
    tried.map((kind) => ({ kind, text })),
    rules,
  );
  expect(checked.flatMap(({ text, broken }) => (broken.length > 0 ? text.kind : [])).join(" ")).toBe(kinds);
});

test.concurrent.each([
  [
    "subject: [conventional]",
    ["feat(cli)!: add a flag", "Merge branch 'a'", 'Revert "x"', "fixup! Add"],
    ["Merge tag parsing with the lexer", "Add a flag", "feature: add", "fix:add"],
  ],
  [
    "subject: [imperative]",
    ["Add a flag", "fix: embed it", "Speed it up", "Pre-seed the cache"],
    ["Added a flag", "fix(a): adds one", "ABC-1 Adding one"],
  ],
  ["subject: [lower-case]", ["add a flag", "fix: GitHub is down"], ["Add a flag", "fix: Add one"]],
  ["subject: ['/^[A-Z]+-\\\\d+ /']", ["ABC-12 Add it"], ["Add it\n\nABC-12 has more"]],
  ["max-subject: 5", ["Déjà!\n\nA longer body.", "Merge branch 'long'"], ["Déjà v"]],
  ["must: [Signed-off-by]", ["Add\n\nSigned-off-by: A <a@b.c>"], ["Add"]],
  [
    "max-sentence: 3",
    [
      'It said "stop now." Then it went.',
      "See https://a.b/c. Then run it.",
      "One two three. Four five six\n\n- a b c\n- d e f",
    ],
    ["Add\n\nOne two\nthree four.", "Use e.g. two more"],
  ],
  [
    "no: [attribution]",
    ["Add\n\nCo-Authored-By: A B <a@b.c>"],
    ["Add\n\nCo-Authored-By: Claude <noreply@anthropic.com>"],
  ],
])("a commit under %s", async (check, kept, broken) => {
  const box = withRules(`commit: { ${check.replace("\\\\", "\\")} }`);
  const breaks = async (message) => Boolean(await brokenBy(box, `git commit -F - <<'E'\n${message}\nE`));
  for (const message of [...kept, ...broken])
    expect([message, await breaks(message)]).toEqual([message, broken.includes(message)]);
});

test.concurrent.each([
  ["gh pr comment 7 -b 'A zap'", "avoid"],
  ["gh pr review 7 -c -b 'A zap'", "avoid"],
  ["gh issue close 7 -c 'A zap'", "avoid"],
  ["glab mr note 7 -m 'A zap'", "avoid"],
  ["gh api repos/a/b/pulls/7/comments/1/replies -f body='A zap'", "avoid"],
  [`gh api repos/a/b/pulls/7/reviews --input - <<< '{"comments":[{"body":"A zap"}]}'`, "avoid"],
  [`gh api graphql -f query='mutation { addPullRequestReviewThreadReply(input: { body: "A zap" }) { id } }'`, "avoid"],
  ["gh pr create -t A -b 'A zap'", ""],
  ["gh api -X GET repos/a/b/issues/7/comments -f body=zap", ""],
])("a rule on reviews sees %s", async (command, expected) =>
  expect(await brokenBy(withRules("review: { avoid: [zap] }"), command)).toBe(expected),
);

test.concurrent("a template's untouched lines count against no limit and break no rule", async () => {
  const template = "## Test plan\r\n\r\n- [ ] I have read the long guide \u2014 all of it\r\n";
  const rules = "pull-request: { max-words: 3, must: [Test plan], no: [headings, dashes] }";
  const box = withRules(rules, { "proj/.github/PULL_REQUEST_TEMPLATE.md": template });
  const request = (body) => brokenBy(box, `gh pr create -t Fix -b '${body}'`);
  expect(await request(`${template.replace("[ ]", "[x]")}\nRan it.`)).toBe("");
  expect(await request(`${template}\n## Mine\n\nRan it twice.`)).toBe("max-words headings");
  expect(await request("Ran it.")).toBe("must");
  expect(await brokenBy(box, "gh pr edit 7 -t Better")).toBe("");
});

test.concurrent.each(["reply", "narration", "comment", "markdown", "commit", "pull-request", "review"])(
  "all holds for %s, and so does a limit of no words",
  async (kind) => {
    const box = withRules(`all: { avoid: [zap] }, ${kind}: { max-words: 0 }`);
    const { broken } = await box.json(["rules", "test", "--in", kind, "A zap"]);
    expect(broken.map(({ rule }) => rule)).toEqual(["avoid", "max-words"]);
  },
);

test.concurrent.each([
  ["src/a.ts", true],
  ["src/vendor/a.ts", false],
  ["test/a.ts", false],
])("a rule with files holds for %s: %s", async (file, holds) => {
  const box = withRules('{ comment: { max-words: 0 }, files: ["src/**", "!src/vendor/**"] }');
  expect((await box.hook("session-start")).context).toContain("src/**");
  const tool_input = { file_path: box.path(`proj/${file}`), content: "// A word.\n" };
  const { context } = await box.hook("post-tool-use", { tool_name: "Write", tool_input });
  expect(context?.includes("allows none") ?? false).toBe(holds);
});

test.concurrent("a starter is shown and used by its name, and a style of that name comes first", async () => {
  const box = new Box();
  expect((await box.json(["show", "plain"])).rulesNote).toContain("30 words in a sentence");
  expect(box.has("home/.claude/output-styles")).toBe(false);
  expect(await box.onstyle(["use", "plain"])).toMatchObject({ status: 0 });
  expect(await box.json(["why"])).toMatchObject({ style: "plain" });
  const own = new Box({ "home/.claude/output-styles/plain.md": styleFile("reminder: MINE") });
  expect((await own.onstyle(["show", "plain"])).stdout).toContain("MINE");
});

test.concurrent.each([
  ["git commit -s -m Add", ""],
  ["git commit -m Add", "must"],
  ["echo Add >&1 | git commit -F -", "must"],
])("a rule that asks for a sign-off sees %s", async (command, expected) =>
  expect(await brokenBy(withRules("commit: { must: [Signed-off-by] }"), command)).toBe(expected),
);

test.concurrent("a folder among a rule's files stands for all that is in it", async () => {
  const box = withRules('{ comment: { max-words: 0 }, files: [src, "!src/old"] }', {
    "proj/src/a.ts": "// A word.",
    "proj/src/old/a.ts": "// A word.",
  });
  const brokenIn = async (file) => (await box.json(["rules", "test", "--in", "comment", file])).broken.length;
  expect([await brokenIn("src/a.ts"), await brokenIn("src/old/a.ts")]).toEqual([1, 0]);
});
