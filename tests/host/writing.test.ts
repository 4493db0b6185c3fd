import { expect, test } from "vitest";
import { hostBox, hostHas, occurrences } from "../support/host.ts";
import { scripted } from "../support/mock-api.ts";
import { tmuxServer, tmuxTest } from "../support/tmux.ts";

const ALLOW = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash Read Write Agent"];
const bash = (command) => ({ name: "Bash", input: { command } });

if (hostHas("anyCase"))
  tmuxTest("a phrase is banned in one line, told with the next prompt, and caught before a tool call", async () => {
    const { box, api } = await hostBox();
    const { open, see, type } = tmuxServer(box);
    const pane = await open("claude --allowedTools Bash", 200);
    await see(pane, "Default | out 0");
    await type(pane, "/style avoid Let me");
    await see(pane, "Saved in ~/.claude/onstyle.yaml");
    expect(api.received()).toBe(0);
    await type(pane, scripted({ narration: "Now let me look.", calls: [bash("true")], text: "FIRST_DONE" }));
    await see(pane, "followed 0/1");
    expect(api.last()).toContain('never write "Let me"');
    await type(pane, scripted({ text: "SECOND_DONE" }));
    await see(pane, "followed 1/2");
    expect(api.last()).toContain('used "Let me" before a tool call');
    expect(occurrences(api.last(), "Rules on writing")).toBe(1);
  });

test.runIf(hostHas("anyCase"))(
  "a built-in keeps its own line beside a reminder, and its rules are told once",
  async () => {
    const { ask } = await hostBox({
      "home/.claude/settings.json": { outputStyle: "Concise" },
      "home/.claude/onstyle.yaml": "styles: { Concise: { reminder: OURS, rules: [reply: { language: fr }] } }",
    });
    const request = await ask("hello");
    const parts = ["Concise output style is active", "OURS", "write in French"];
    expect(parts.map((part) => occurrences(request, part))).toEqual([1, 1, 1]);
  },
);

test.runIf(hostHas("anyCase"))(
  "/style suggest saves a row by its number, and audit then has before and since",
  async () => {
    const { box, api, claude, ask } = await hostBox({ "proj/CLAUDE.md": "No emoji.\nUse Conventional Commits.\n" });
    await ask(scripted({ text: "Done 🎉" }));
    const sent = api.received();
    const style = async (words) => (await claude(["-p", "--continue"], { input: `/style ${words}` })).stdout;
    expect(await style("suggest")).toContain("1. CLAUDE.md:1  all text: no emoji (broken in 1 of 1)");
    expect(await style("suggest 3")).toContain("There is no row 3");
    expect([await style("suggest 1"), api.received()]).toEqual([expect.stringContaining("Saved 1 rule in"), sent]);
    await ask(scripted({ text: "Done." }), ["--continue"]);
    await ask(scripted({ text: "Done." }));
    expect((await box.json(["audit"])).rules).toMatchObject([
      { value: "emoji", before: { texts: 1, broken: 1 }, since: { texts: 2, broken: 0 } },
    ]);
  },
);

test("a commit is sent back once, and a subagent hears of its comment at once", async () => {
  const { box, api, ask } = await hostBox({}, { mod: false });
  await box.git("init -q");
  await box.onstyle(["rules", "add", "max-words", "3", "--in", "commit"]);
  await box.onstyle(["rules", "add", "avoid", "now correctly", "--in", "comment"]);
  const commit = (words) => bash(`git -c user.name=t -c user.email=t@example.com commit --allow-empty -m "${words}"`);
  const calls = [commit("one two three four"), commit("five six seven eight")];
  const request = await ask(scripted({ calls }), ALLOW, { env: { ONSTYLE_DEBUG: "1" } });
  // No hook has work after a command.
  expect(box.read("home/.claude/onstyle/debug.log")).not.toContain("PostToolUse");
  expect(request).toContain("it had 4 words (at most 3)");
  expect(await box.git("log --format=%s")).toBe("five six seven eight\n");

  const input = { file_path: box.path("proj/a.py"), content: "x = 1\n# It now correctly adds.\n" };
  const prompt = scripted({ tokens: 77, calls: [{ name: "Write", input }] });
  await ask(
    scripted({ calls: [{ name: "Agent", input: { description: "d", subagent_type: "general-purpose", prompt } }] }),
    ALLOW,
  );
  const { text } = api.exchanges.findLast(({ script }) => script.tokens === 77);
  expect(text).toContain('never write "now correctly"');
  expect(text).toContain(`${box.proj}/a.py:2 broke a rule`);
  expect(box.has("proj/a.py")).toBe(true);
});

test.each([
  ["corrects its work", "Plain", true],
  ["leaves a comment that breaks a rule", "Still a zap", false],
])("a turn that %s has one verdict in the hooks, in audit and in rules test", async (_, comment, followed) => {
  const { box, ask } = await hostBox({}, { mod: false });
  await box.git("init -q");
  await box.onstyle(["rules", "add", "avoid", "zap", "--in", "narration,commit,comment"]);
  const commit = (words) => bash(`git -c user.name=t -c user.email=t@example.com commit --allow-empty -m "${words}"`);
  const calls = [
    bash("echo '# A zap' > a.py"),
    commit("A zap"),
    commit("Plain"),
    bash(`sed -i.old 's/A zap/${comment}/' a.py`),
  ];
  expect(occurrences(await ask(scripted({ calls }), ALLOW), "broke a rule")).toBe(2);
  expect([
    (await box.json([])).followed,
    (await box.json(["audit"])).styles[0].rate,
    (await box.json(["rules", "test", "--in", "comment", "a.py"])).followed,
  ]).toMatchObject([{ followed: Number(followed), turns: 1 }, { followed: Number(followed), replies: 1 }, followed]);
});

test("a slip is told during its turn, before any tool, and then sparingly", async () => {
  const { box, ask } = await hostBox({ "proj/a": "" }, { mod: false });
  await box.onstyle(["rules", "add", "avoid", "Let me"]);
  const calls = Array(7).fill({ name: "Glob", input: { pattern: "*" } });
  const told = occurrences(await ask(scripted({ narration: "Let me look.", calls }), ALLOW), 'it used "Let me"');
  expect([1, 2]).toContain(told);
});

test("each check is told, broken and fed back", async () => {
  const rules = [
    "commit: { subject: [conventional], max-subject: 10, no: [attribution] }",
    "pull-request: { must: [Test plan] }",
    "review: { max-sentence: 3 }",
    "{ comment: { max-words: 0 }, files: [src/**] }",
    "all: { no: [dashes] }",
    "reply: { no: [offers] }",
  ];
  const { box, ask } = await hostBox(
    { "home/.claude/onstyle.yaml": `styles: { "*": { rules: [${rules.join(", ")}] } }` },
    { mod: false },
  );
  const calls = [
    bash("git commit -m 'Added a long subject' -m 'Co-Authored-By: Claude <noreply@anthropic.com>'"),
    bash("gh pr create -t Fix -b 'It works \u2014 mostly'"),
    bash("gh pr comment 7 -b 'One two three four.'"),
    { name: "Write", input: { file_path: box.path("proj/src/a.py"), content: "# A word.\n" } },
  ];
  await ask(scripted({ calls, text: "Want me to add a test?" }), ALLOW);
  const request = await ask("next", ["--continue"]);
  const told = [
    "type(optional scope)",
    "10 characters in the subject",
    'always include "Test plan"',
    "3 words in a sentence",
    "write none at all",
    "Write two sentences",
    "offer nothing more",
  ];
  const fedBack = [
    "is not a Conventional Commit",
    "subject of 20 characters",
    "named Claude as an author",
    'lacked "Test plan"',
    "joined clauses with a dash",
    "sentence of 4 words",
    "allows none",
    "closed with an offer",
  ];
  expect([...told, ...fedBack].filter((words) => !request.includes(words))).toEqual([]);
});
