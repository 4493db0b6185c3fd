import { describe, expect, test } from "vitest";
import { Box } from "../../support/box.ts";
import { Transcript } from "../../support/transcript.ts";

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

  test("the stricter of two limits, and a rule's message in the place of its pattern", async () => {
    const box = withRules(
      "commit: { max-words: 9 }",
      "commit: { max-words: 5 }",
      "commit: { max-words: 7 }",
      "{ commit: { avoid: ['/^(?!fix)/'] }, message: Start with fix }",
    );
    expect((await start(box)).context).toMatch(/task\. Commit messages: at most 5 words\. Start with fix\.$/);
  });

  test("a list that is too long to tell is named and still checked, and the other rules are told", async () => {
    const words = Array.from({ length: 800 }, (_, index) => `word${index}`);
    const box = withRules(`reply: { avoid: [${words}] }`, "reply: { no: [emoji] }");
    expect(await start(box)).toMatchObject({
      context: expect.stringContaining("user: no emoji."),
      notice: expect.stringContaining("rule 1 is too long to send"),
    });
    await stop(box, "word7");
    expect(await prompt(box)).toContain('used "word7"');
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

  test("only the same turn's next commit is the retry", async () => {
    const box = withRules("commit: { max-words: 2 }");
    const inTurn = async (prompt_id, words) => {
      await box.hook("user-prompt-submit", { prompt: "go", prompt_id });
      return (await run(box, `git commit -m '${words}'`, { prompt_id })).decision;
    };
    expect([await inTurn("1", "a b c"), await inTurn("2", "d e f"), await inTurn("3", "d e f")]).toEqual([
      "deny",
      "deny",
      undefined,
    ]);
  });

  test("where nothing can be stored, a commit is not sent back for ever", async () => {
    const box = withRules("commit: { max-words: 2 }").write({ "home/.claude/onstyle/state": "a file" });
    expect(await run(box, LONG)).toEqual({ notice: expect.stringContaining("let through") });
  });

  test("an objection quotes nothing that the model did not type", async () => {
    const box = withRules("{ commit: { no: [headings] }, action: deny }").write({ "proj/private": "# hunter2" });
    for (const command of ["git commit -F private", 'git commit -m "$(cat private)"', "git commit -F - <private"]) {
      const { reason } = await run(box, command);
      expect([reason.includes("used headings"), reason.includes("hunter2")]).toEqual([true, false]);
    }
  });

  const writeIn = (box, file_path, content) =>
    box.hook("post-tool-use", { tool_name: "Write", tool_input: { file_path, content } });

  test("feedback on comments stops after three tries, until one keeps the rules", async () => {
    const box = withRules("comment: { max-words: 2 }");
    const said = [];
    for (const words of ["a b c", "d e f", "g h i", "j k l", "m n o", "fine", "p q r"]) {
      const { context, notice } = await writeIn(box, "/p/a.ts", `// ${words}\n\n// ${words} ${words}`);
      said.push(context ? "model" : notice ? "user" : "");
    }
    expect(said).toEqual(["model", "model", "model", "user", "", "", "model"]);
  });

  test("a write rule leaves the checks on comments running", async () => {
    const box = withRules("comment: { max-words: 2 }", "{ create: docs/**, require: approval }");
    await start(box);
    expect(box.read("home/.claude/onstyle/state/idle/s1")).not.toContain("post-tool-use");
  });

  test("Claude Code's own plans and memories are left alone", async () => {
    const box = withRules("markdown: { no: [em-dash] }").write({
      "home/.claude/settings.json": { plansDirectory: "plans" },
    });
    const files = ["home/.claude/plans/a.md", "home/.claude/projects/p/memory/a.md", "proj/plans/a.md", "proj/a.md"];
    const answers = [];
    for (const file of files) answers.push(Boolean((await writeIn(box, box.path(file), "a — b")).context));
    expect(answers).toEqual([false, false, false, true]);
  });

  test("a file that a failing command wrote is checked too", async () => {
    const tool_input = { command: "echo 'a — b' > a.md && false" };
    const { context } = await withRules("markdown: { no: [em-dash] }").hook("post-tool-use-failure", {
      tool_name: "Bash",
      tool_input,
    });
    expect(context).toContain("a.md:1 broke a rule");
  });

  test("subagents are told only the rules that bind them", async () => {
    const { context } = await withRules("markdown: { no: [em-dash] }", "reply: { avoid: [three] }").hook(
      "subagent-start",
    );
    expect(context).toMatch(/task\. Text that you add to a Markdown file: no em dashes\.$/);
  });

  test.each([
    ["reply", "pre-tool-use | post-tool-use | post-tool-use-failure | subagent-start"],
    ["comment", "pre-tool-use | post-tool-batch"],
    ["commit", "post-tool-use | post-tool-use-failure | post-tool-batch"],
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

test.concurrent("a slip before a tool call is told once, from the lines that are new", async () => {
  const box = withRules('reply: { avoid: ["Let me"] }');
  await start(box);
  const session = new Transcript().prompt().reply(1, { text: "Let me rest." }).prompt();
  async function afterSaying(text, more = {}) {
    box.write({ "t.jsonl": session.reply(1, { text, stop: "tool_use" }).toolResult("ok").text });
    return (await box.hook("post-tool-batch", { transcript_path: box.path("t.jsonl"), ...more })).context;
  }
  expect(await afterSaying("The port is free.")).toBeUndefined();
  expect(await afterSaying("Let me look.", { agent_id: "a" })).toBeUndefined();
  expect(await afterSaying("It is open.")).toContain('used "Let me"');
  for (const text of ["a", "b", "c", "d"]) expect(await afterSaying(text)).toBeUndefined();
});

// The transcript is read from its end, 256 KiB at a time.
test.concurrent.each([100, 300_000, 600_000])(
  "a prompt of %i characters starts its turn, wherever a read ends",
  async (length) => {
    const box = withRules('reply: { avoid: ["Let me"] }');
    await start(box);
    const session = new Transcript().prompt().reply(1, { text: "Let me rest." }).prompt("x".repeat(length));
    session.reply(1, { text: "y".repeat(2 ** 18 - 1900), stop: "tool_use" }).toolResult("ok");
    box.write({ "t.jsonl": session.text });
    await box.hook("stop", { last_assistant_message: "Done.", transcript_path: box.path("t.jsonl") });
    expect((await box.json([])).followed).toEqual({ followed: 1, turns: 1 });
  },
);

test.concurrent("a turn whose calls cannot be read is shown as unchecked", async () => {
  const box = withRules("commit: { no: [emoji] }");
  await start(box);
  await box.hook("stop", { last_assistant_message: "Done." });
  expect((await box.onstyle([])).stdout).toMatch(/0 of 0 turns.*\n +1 turn unchecked/);
  const { stdout } = await box.onstyle(["statusline", "--segments", "followed"], {
    input: '{"transcript_path":"/s1.jsonl"}',
  });
  expect(stdout).toBe("followed 0/0, 1 unchecked\n");
});
