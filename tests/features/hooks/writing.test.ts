import { describe, expect, test } from "vitest";
import { Box } from "../../support/box.ts";

const FILE = "home/.claude/onstyle.yaml";
const yaml = (...rules) => `styles:\n  "*":\n    rules:\n${rules.map((rule) => `      - ${rule}\n`).join("")}`;
const withRules = (...rules) => new Box({ [FILE]: yaml(...rules) });
const start = (box, source = "startup") => box.hook("session-start", { source });
const prompt = async (box) => (await box.hook("user-prompt-submit", { prompt: "next" })).context;

const user = (content) => ({ type: "user", message: { role: "user", content } });
const said = (text, stop_reason) => ({
  type: "assistant",
  message: { stop_reason, content: [{ type: "text", text }] },
});
const RESULT = user([{ type: "tool_result", content: "Let me ".repeat(100_000) }]);

function stop(box, reply, ...lines) {
  box.write({ "t.jsonl": lines.map((line, index) => `${JSON.stringify({ ...line, uuid: `u${index}` })}\n`).join("") });
  return box.hook("stop", { last_assistant_message: reply, transcript_path: box.path("t.jsonl") });
}

describe.concurrent("the model is told first", () => {
  test("at each start, in the text that show gives, and once after each change", async () => {
    const box = withRules('reply: { avoid: ["Let me"], language: fr, max-words: 9 }', "commit: { no: [emoji] }");
    const { context } = await start(box);
    expect(context).toMatch(
      /^Rules on writing, from the user.*French; never write "Let me".*9 words.*Commit messages: no emoji\.$/,
    );
    expect((await box.json(["show"])).rulesNote).toBe(context);
    expect([await prompt(box), (await start(box, "compact")).context]).toEqual([undefined, context]);
    box.write({ [FILE]: yaml("narration: { max-words: 3 }") });
    expect([await prompt(box), await prompt(box)]).toEqual([expect.stringContaining("at most 3 words"), undefined]);
    box.write({ [FILE]: "" });
    expect([await prompt(box), await prompt(box)]).toEqual([expect.stringContaining("no longer apply"), undefined]);
  });

  test("a rule that came during the turn is not scored", async () => {
    const box = withRules("reply: { no: [emoji] }");
    await start(box);
    box.write({ [FILE]: yaml("reply: { no: [emoji] }", "reply: { avoid: [Done] }") });
    await stop(box, "Done.");
    expect(await prompt(box)).not.toContain("broke");
    await stop(box, "Done.");
    expect(await prompt(box)).toContain('used "Done"');
  });

  test("a repository's rules do not pass for the user's", async () => {
    const box = new Box({ "proj/.claude/onstyle.yaml": yaml("reply: { no: [emoji] }") });
    expect((await start(box)).context).toContain("this project's files");
  });
});

test.concurrent.each([
  [[said("Now let me look.", "tool_use"), RESULT], 'it used "Let me" before a tool call.'],
  [
    [said("Let me stop.", "end_turn"), { ...user("Stop hook feedback"), isMeta: true }],
    '"Let me" in an earlier message.',
  ],
  [[said("a b c d e f", "tool_use"), RESULT], "had 6 words (at most 5) before a tool call."],
  [[said("a b c d", "tool_use"), RESULT, said("a b c d e f", "end_turn")], undefined],
  [[said("Let me look.", "tool_use"), RESULT, user("a later prompt")], undefined],
  [[said("Let me look.", "tool_use"), user("<command-name>/review</command-name>")], undefined],
])("every message of the turn that ended counts, and no other: %#", async (lines, feedback) => {
  const box = withRules('reply: { avoid: ["Let me"], max-words: 2 }', "narration: { max-words: 5 }");
  await start(box);
  await stop(box, "Port freed.", user("go"), ...lines, said("Port freed.", "end_turn"));
  expect(await prompt(box)).toEqual(feedback && expect.stringContaining(feedback));
});

describe.concurrent("what a call writes", () => {
  const run = (box, command, more = {}) =>
    box.hook("pre-tool-use", { tool_name: "Bash", tool_input: { command }, ...more });
  const LONG = "git commit -m 'one two three'";

  test("a commit is sent back once for each author, and the user hears if it still breaks", async () => {
    const box = withRules("commit: { max-words: 2 }");
    expect(await run(box, `echo "${LONG}"; git commit -m "$(./message)"; gh pr create -t 'a b c d'`)).toEqual({});
    expect(await run(box, LONG)).toMatchObject({ decision: "deny", reason: expect.stringContaining("3 words") });
    expect((await run(box, LONG, { agent_id: "a" })).decision).toBe("deny");
    expect(await run(box, LONG)).toEqual({ notice: expect.stringContaining("let through") });
    expect((await run(box, LONG)).decision).toBeUndefined();
    expect((await run(box, "git commit -m 'a b c d'")).decision).toBe("deny");
    expect(await run(box, "git commit -m 'a b'")).toEqual({});
    expect((await run(box, "git commit -m 'e f g h'")).decision).toBe("deny");
  });

  test.each([
    ["deny", "deny"],
    ["warn", undefined],
  ])("action: %s", async (action, decision) => {
    const box = withRules(`{ pull-request: { no: [headings] }, action: ${action} }`);
    const tried = () => run(box, "gh pr create --title x --body '## Summary'");
    const answers = [await tried(), await tried()];
    expect(answers.map((answer) => answer.decision)).toEqual([decision, decision]);
    expect(answers[1].reason ?? answers[1].notice).toContain("used headings");
  });

  test("a comment is named once with its line, and no rule reaches another kind", async () => {
    const box = withRules("comment: { max-words: 2 }", "reply: { avoid: [three] }");
    const write = (file_path, content) =>
      box.hook("post-tool-use", { tool_name: "Write", tool_input: { file_path, content } });
    const code = 'const a = "// not a real comment";\n// one two three\n';
    expect(await write("/p/a.ts", code)).toEqual({
      context: expect.stringMatching(/"one two three" at \/p\/a.ts:2 .*3 words \(at most 2\)\.\n/),
    });
    expect([await write("/p/a.ts", code), await write("/p/a.md", "one two three")]).toEqual([{}, {}]);
  });

  test("subagents are told only the rules that bind them", async () => {
    const { context } = await withRules("markdown: { no: [em-dash] }", "reply: { avoid: [three] }").hook(
      "subagent-start",
    );
    expect(context).toMatch(/task\. Text that you add to a Markdown file: no em dashes\.$/);
  });

  test.each([
    ["reply", "pre-tool-use | post-tool-use | subagent-start"],
    ["comment", "pre-tool-use | stop"],
    ["commit", "post-tool-use | stop"],
  ])("with only a %s rule, no Node starts for %s", async (kind, entries) => {
    const box = withRules(`${kind}: { no: [emoji] }`);
    await start(box);
    expect(
      box
        .read("home/.claude/onstyle/state/idle/s1")
        .match(/^[\w-]+(?=\) exit 0)/gm)
        .join(" | "),
    ).toBe(entries);
  });
});

// A process loads only the grammars that it needs, so each of these must bring those that it is built on.
test.concurrent.each(["tsx", "scala", "cpp", "m", "php", "scss", "kt"])(
  "a comment is read in a.%s alone",
  async (ending) => {
    const tool_input = { file_path: `a.${ending}`, content: 'x = "// Let me";\n// Let me see\n' };
    const box = withRules('comment: { avoid: ["Let me"] }');
    const { context } = await box.hook("post-tool-use", { tool_name: "Write", tool_input });
    expect(context).toMatch(/^The comment "Let me see" at \S+:2 /);
  },
);
