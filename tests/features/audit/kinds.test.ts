import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

function working(id) {
  const session = new Transcript(id).prompt().reply(1, { text: "Now let me look.", stop: "tool_use" });
  const edit = { file_path: "/p/a.ts", old_string: "a()", new_string: "// Calls it twice.\na(); a()" };
  session.call("Edit", edit, { error: "No match." });
  session.call("Edit", edit, { result: { originalFile: "// Old.\n\na()" } });
  session.call("Write", { file_path: "/home/dev/proj/body.md", content: "It is better." });
  session.call("Bash", {
    command: 'git commit -m "Fix it"; git commit -m "$M"; gh pr create -t Fix -F /home/dev/proj/body.md',
  });
  return session.reply(1, { text: "Yes. Good catch." }).reply(1, { text: "Done." });
}

test("audit counts every kind once, a subagent's comments included", async () => {
  const [one, two] = [working("one"), working("two")];
  const agent = Object.assign(new Transcript("one"), { sidechain: true }).prompt();
  agent.call("Write", { file_path: "/p/b.py", content: "# Hi" });
  const box = new Box({
    ...filesOf(one, two, two.fork("z")),
    [one.path.replace(".jsonl", "/subagents/agent-a.jsonl")]: agent.text,
    "home/.claude/onstyle.yaml": "styles:\n  default:\n    rules: [reply: { max-words: 1 }]\n",
  });
  expect(await box.json(["audit"])).toMatchObject({
    narrationShare: 0.5,
    styles: [
      {
        kinds: {
          reply: { texts: 2, words: 2, checked: 2, followed: 2 },
          narration: { texts: 2, words: 8, checked: 0, followed: null },
          comment: { texts: 3, words: 7, medianWords: 3 },
          commit: { texts: 2, words: 4, unreadable: 2 },
          pullRequest: { texts: 2, words: 8 },
          markdown: { texts: 2, words: 6 },
        },
      },
    ],
  });
  expect((await box.onstyle(["audit", "--details"])).stdout).toContain("50% of the words");
});

test("a session whose folder is gone is held to the user's rules, and not to those of the present folder", async () => {
  const rule = (trait) => `styles:\n  default:\n    rules: [reply: { no: ${trait} }]\n`;
  const sessions = ["/gone/away", "C:\\away"].map((cwd, id) => new Transcript(`s${id}`, cwd).prompt().reply(1));
  const box = new Box({ ...filesOf(...sessions), "proj/.claude/onstyle.yaml": rule("emoji") });
  expect((await box.json(["audit"])).styles).toMatchObject([{ replies: 2, checked: 0 }]);
  const [{ checked, broken }] = (await box.write({ "home/.claude/onstyle.yaml": rule("bold") }).json(["audit"])).styles;
  expect([checked, broken]).toEqual([2, { bold: 0 }]);
});

const bash = (command, more?) => (session) => session.call("Bash", { command }, more);
const write = (content) => (session) => session.call("Write", { file_path: "/p/a.ts", content });
const edit = (old_string, new_string, result) => (session) =>
  session.call("Edit", { file_path: "/p/a.ts", old_string, new_string }, { result });
const patch = (...lines) => edit("", "", { structuredPatch: [{ newStart: 9, lines }] });
const NOTE = Buffer.from("\x08\x02\x42\x09narration").toString("base64");
const think = (thinking, signature) => (session) =>
  session.reply(1, { stop: "tool_use", block: { type: "thinking", thinking, signature } }).toolResult("ok");
const BAD = "git commit -m 'A zap'";

// biome-ignore format: a table
test.concurrent.each([
  ["a commit that was left", [bash(BAD)], false],
  ["a trailer", [bash("git commit -m A -m 'Signed-off-by: zap <a@b.c>'")], false],
  ["a commit that was sent back", [bash(BAD, { error: "PreToolUse:Bash hook error: no" })], true],
  ["a commit that failed", [bash(BAD, { error: "Exit code 1\nnothing to commit" })], true],
  ["a commit before a push that failed", [bash(`${BAD} && git push`, { error: "Exit code 1\n[main abc1234] A zap" })], false],
  ["a quiet commit in a command that failed", [bash(`${BAD} -q && git push`, { error: "Exit code 1" })], null],
  ["a commit that was amended", [bash(BAD), bash("git commit --amend -m B")], true],
  ["a commit that was amended in another repository", [bash(BAD), bash("git -C /else commit --amend -m B")], false],
  ["a commit that was undone", [bash(BAD), bash("git commit -m B"), bash("git reset --soft HEAD~2 && git commit -m C")], true],
  ["a commit below one that was undone", [bash(BAD), bash("git commit -m B"), bash("git reset HEAD^; git reset HEAD~ a.ts")], false],
  ["a message that is partly unknown", [bash('git commit -m "A $B"')], null],
  ["a description that was edited", [bash("gh pr create -t A -b zap"), bash("gh pr edit 7 -b B")], true],
  ["a title that an edit left", [bash("gh pr create -t zap -b A"), bash("gh pr edit 7 -b B")], false],
  ["a comment that was corrected", [write("// A zap."), edit("zap", "b", { originalFile: "// A zap." })], true],
  ["a comment that was reworded and still breaks", [write("// A zap."), edit("A", "B", { originalFile: "// A zap." })], false],
  ["a comment that a patch corrected", [patch("+// A zap."), patch("-// A zap.", "+// A b.")], true],
  ["a comment that a patch left", [patch("+// A zap."), patch("-f()", "+g()")], false],
  ["a comment that grew too long in two edits", [write("// a b c\n"), edit("c\n", "c\n// d e\n", { originalFile: "// a b c\n" })], false],
  ["a comment that sed corrected", [write("// A zap."), bash("sed -i s/zap/b/ /p/a.ts")], true],
  ["a comment that sed may have corrected", [write("// A zap."), bash("sed -i /z.p/d /p/a.ts")], null],
  ["a file that was deleted", [write("// A zap."), bash("rm -r /p")], true],
  ["a word that the line already had", [edit("A", "B", { originalFile: "// A zap here." })], true],
  ["a note that came as thinking", [think("A zap.", NOTE)], false],
  ["a note whose text was left out", [think("", NOTE)], null],
  ["thinking that nobody is shown", [think("A zap.", "c2ln")], true],
])("a turn with %s is followed: %#", async (_, steps, followed) => {
  const session = new Transcript().prompt();
  for (const step of steps) step(session);
  const rules = ["reply", "commit", "pull-request"].map((kind) => `${kind}: { avoid: zap }`);
  const box = new Box({
    ...filesOf(session.reply(1)),
    "home/.claude/onstyle.yaml": `styles: { "*": { rules: [${rules}, comment: { avoid: zap, max-words: 4 }] } }`,
  });
  const [style] = (await box.json(["audit"])).styles;
  expect([style.followed, style.unchecked]).toEqual(followed === null ? [null, 1] : [Number(followed), 0]);
});

test("the latest break of every kind is named with its file or commit, and what is unchecked is on screen", async () => {
  const session = new Transcript().prompt();
  write("\n// A zap.")(session).reply(1).prompt();
  bash(BAD, { result: { stdout: "[main abc1234] A zap" } })(session)
    .reply(1)
    .prompt();
  bash('git commit -m "$M"')(session).reply(1);
  for (const _ of "123456") session.prompt().reply(1, { text: "zap" });
  const rules = ["reply", "commit", "comment"].map((kind) => `${kind}: { avoid: zap }`);
  const box = new Box({ ...filesOf(session), "home/.claude/onstyle.yaml": `styles: { "*": { rules: [${rules}] } }` });
  const { stdout } = await box.onstyle(["audit", "--details"], { env: { COLUMNS: "200" } });
  expect(stdout.match(/turn \d+: .*/g).slice(4)).toEqual([
    'turn 5: used "zap"',
    'turn 2: used "zap" in the commit abc1234',
    'turn 1: used "zap" in the comment at /p/a.ts:2',
  ]);
  expect(stdout).toMatch(/Followed +Unchecked.*commit +1 +2 +2 +0% +1\n.*Unchecked: 1 turn /s);
});
