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
