import { expect, test } from "vitest";
import { Tics } from "../../../src/core/audit/tics.ts";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

function call(session, name, input, { failed = false, result = {} } = {}) {
  const id = `toolu_${session.lines.length}`;
  session.reply(1, { stop: "tool_use", block: { type: "tool_use", id, name, input } });
  const content = [{ type: "tool_result", content: "", is_error: failed, tool_use_id: id }];
  session.add({ type: "user", message: { role: "user", content } }, { toolUseResult: result });
}

function working(id) {
  const session = new Transcript(id).prompt().reply(1, { text: "Now let me look.", stop: "tool_use" });
  const edit = { file_path: "/p/a.ts", old_string: "a()", new_string: "// Calls it twice.\na(); a()" };
  call(session, "Edit", edit, { failed: true });
  call(session, "Edit", edit, { result: { originalFile: "// Old.\n\na()" } });
  call(session, "Write", { file_path: "/p/body.md", content: "It is better." });
  call(session, "Bash", { command: 'git commit -m "Fix it"; git commit -m "$M"; gh pr create -t Fix -F /p/body.md' });
  return session.reply(1, { text: "Yes. Good catch." }).reply(1, { text: "Done." });
}

test("audit counts every kind once, a subagent's comments included", async () => {
  const [one, two] = [working("one"), working("two")];
  const agent = Object.assign(new Transcript("one"), { sidechain: true }).prompt();
  call(agent, "Write", { file_path: "/p/b.py", content: "# Hi" });
  const box = new Box({
    ...filesOf(one, two, two.fork("z")),
    [one.path.replace(".jsonl", "/subagents/agent-a.jsonl")]: agent.text,
    "home/.claude/onstyle.yaml": "styles:\n  default:\n    rules: [reply: { max-words: 1 }]\n",
  });
  expect(await box.json(["audit"])).toMatchObject({
    narrationShare: 0.5,
    suggestions: ["Good catch", "Now let me"],
    styles: [
      {
        kinds: {
          reply: { texts: 2, words: 2, checked: 2, followed: 2 },
          narration: { texts: 2, words: 8, checked: 0, followed: null },
          comment: { texts: 3, words: 7, medianWords: 3, phrases: [{ text: "Calls it twice", texts: 2 }] },
          commit: { texts: 2, words: 4, unreadable: 2 },
          pullRequest: { texts: 2, words: 8 },
          markdown: { texts: 2, words: 6 },
        },
      },
    ],
  });
  expect((await box.onstyle(["audit"])).stdout).toMatch(/^.*\n50% of the words.*onstyle rules add avoid "Now let me"/s);
});

test("a session whose folder is gone is held to the user's rules, and not to those of the present folder", async () => {
  const rule = (trait) => `styles:\n  default:\n    rules: [reply: { no: ${trait} }]\n`;
  const sessions = ["/gone/away", "C:\\away"].map((cwd, id) => new Transcript(`s${id}`, cwd).prompt().reply(1));
  const box = new Box({ ...filesOf(...sessions), "proj/.claude/onstyle.yaml": rule("emoji") });
  expect((await box.json(["audit"])).styles).toMatchObject([{ replies: 2, checked: 0 }]);
  const [{ checked, broken }] = (await box.write({ "home/.claude/onstyle.yaml": rule("bold") }).json(["audit"])).styles;
  expect([checked, broken]).toEqual([2, { bold: 0 }]);
});

test("a tic is counted wherever a ban would flag it, and a report on the work is none", async () => {
  const texts = [
    "Oh, what a splendid question",
    "Splendid question! All tests pass.",
    "Splendid question. All tests pass.",
  ];
  const sessions = [...texts, "Yes. `Splendid question`", "Yes. Splendid questions"].map((text, id) =>
    new Transcript(`s${id}`).prompt().reply(1, { text }),
  );
  expect((await new Box(filesOf(...sessions)).json(["audit"])).tics).toEqual([
    { text: "Splendid question", messages: 3, sessions: 3, isAvoided: false, isLowerBound: false },
  ]);
});

test("a tic that is noticed late in a long history is marked as a lower bound", () => {
  const recurring = [];
  const tics = new Tics(() => recurring);
  tics.add(`Let me see. Allow me to. ${"x".repeat(2_000_000)}`, "a", []);
  recurring.push({ text: "Allow me to", place: "opener", replies: 2, sessions: 2 });
  for (const session of ["b", "c"]) tics.add("Let me see. Allow me to.", session, []);
  expect(tics.findings()).toMatchObject([
    { text: "Let me", messages: 3, isLowerBound: false },
    { text: "Allow me to", messages: 2, isLowerBound: true },
  ]);
});
