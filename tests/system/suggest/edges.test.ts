import { expect, test } from "vitest";
import { Box, styleFile } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const suggested = async (box, ...args) => (await box.json(["rules", "suggest", ...args])).suggestions;

function replying(session, count, text) {
  for (let turn = 0; turn < count; turn++) session.prompt().reply(1, { text });
  return session;
}

function committing(session, count, message) {
  for (let turn = 0; turn < count; turn++)
    session
      .prompt()
      .call("Bash", { command: `git commit -m "${message}"` })
      .reply(1, { text: "`ok`" });
  return session;
}

const wordsLong = (count) => times(count, () => "word").join(" ");

/** Each batch is of commits that people made: how many, their words, and their year. */
async function repository(...batches) {
  const box = new Box();
  await box.git("init -q");
  for (const [count, words, year = 2020] of batches) {
    const commit = `commit -q --allow-empty --date ${year}-01-01T12:00:00Z -m "Change ${wordsLong(words - 1)}"`;
    await box.git(times(count, () => commit).join(" && git "));
  }
  return box;
}

test("a limit goes by Claude's commits in this repository, where there are enough", async () => {
  const box = await repository([10, 4]);
  const here = committing(new Transcript("here", box.proj), 10, wordsLong(40));
  const away = committing(new Transcript("away", "/else"), 20, wordsLong(3));
  expect(await suggested(box.write(filesOf(here, away)))).toMatchObject([
    { in: "commit", check: "max-words", value: 15, texts: 10, broken: 10 },
  ]);
});

test("unsigned commits from after Claude's first session do not loosen a limit", async () => {
  const box = await repository([30, 4], [20, 60, 2030]);
  box.write(filesOf(committing(new Transcript("s", box.proj), 10, wordsLong(70))));
  expect(await suggested(box)).toMatchObject([{ value: 15, says: "writes commits of 70 words; people here, 4" }]);
});

test("no limit is offered where Claude writes only a little more than the people", async () => {
  const box = await repository([10, 20]);
  expect(await suggested(box.write(filesOf(committing(new Transcript("s", box.proj), 10, wordsLong(25)))))).toEqual([]);
});

test("an opening of one session alone is not offered", async () => {
  const box = new Box(filesOf(replying(new Transcript("a"), 6, "Invoice totals match.")));
  expect(await suggested(box)).toEqual([]);
  box.write(filesOf(replying(new Transcript("b"), 1, "Invoice totals differ.")));
  expect(await suggested(box)).toMatchObject([{ says: 'opens with "Invoice totals"', broken: 7 }]);
});

test("a habit is offered from one text in twenty", async () => {
  const session = replying(replying(new Transcript(), 5, "Shipped 🎉"), 95, "Shipped.");
  const box = new Box(filesOf(session));
  expect(await suggested(box)).toMatchObject([{ in: "reply", value: "emoji", texts: 100, broken: 5 }]);
  expect(await suggested(box.write(filesOf(replying(session, 1, "Shipped."))))).toEqual([]);
});

test("a habit of several kinds of text gives one rule for all", async () => {
  const session = committing(replying(new Transcript(), 5, "Shipped 🎉"), 5, "Ship it 🎉");
  expect(await suggested(new Box(filesOf(session)))).toMatchObject([
    { in: "all", value: "emoji", texts: 15, broken: 10 },
  ]);
});

test("a style's instruction is counted only in the turns under that style, as audit then counts it", async () => {
  const styled = new Transcript("a").prompt().style("Mine").reply(1, { text: "Shipped 🎉" });
  const box = new Box({
    "home/.claude/settings.json": { outputStyle: "Mine" },
    "home/.claude/output-styles/Mine.md": styleFile("description: d", "No emoji."),
    ...filesOf(styled, replying(new Transcript("b"), 3, "Shipped 🎉")),
  });
  expect(await suggested(box, "--yes")).toMatchObject([{ style: "Mine", texts: 1, broken: 1 }]);
  expect((await box.json(["audit"])).rules).toMatchObject([{ before: { texts: 1, broken: 1 } }]);
});

test("a rule for some files does not stand in for one that is asked for all", async () => {
  const box = new Box({
    "home/.claude/onstyle.yaml": 'styles: { "*": { rules: [{ comment: { no: emoji }, files: src/** }] } }',
    "proj/CLAUDE.md": "No emoji in comments.",
  });
  expect(await suggested(box)).toMatchObject([{ from: "CLAUDE.md:1", in: "comment", value: "emoji" }]);
});

test("audit puts first the rule that is broken most since it was told", async () => {
  const box = new Box();
  await box.onstyle(["rules", "add", "no", "bold", "emoji"]);
  const { context } = await box.hook("session-start");
  const told = new Transcript("b").attach({
    type: "hook_additional_context",
    content: [context],
    hookEvent: "SessionStart",
  });
  box.write(filesOf(replying(new Transcript("a"), 3, "It **passes** now."), replying(told, 1, "Shipped 🎉")));
  expect((await box.json(["audit"])).rules.map(({ value }) => value)).toEqual(["emoji", "bold"]);
});

test("a habit that is rare in the whole is offered for the kind that has it most, with the figure that audit gives", async () => {
  const session = committing(replying(new Transcript(), 300, "Shipped."), 6, "Ship it 🎉");
  const content = times(5, (at) => `// Step ${at} 🎉\nf()\n`).join("");
  const box = new Box(filesOf(session.prompt().call("Write", { file_path: "/p/a.go", content }).reply(1)));
  expect(await suggested(box, "--yes")).toMatchObject([{ in: "commit", value: "emoji", texts: 6, broken: 6 }]);
  expect((await box.json(["audit"])).rules).toMatchObject([{ before: { texts: 6, broken: 6 } }]);
  expect(await suggested(box)).toMatchObject([{ in: "comment", value: "emoji" }]);
});

test("a worktree's rule counts only the sessions that would read it", async () => {
  const box = await repository([1, 2]);
  await box.git("worktree add -q ../tree");
  box.write({ "tree/CLAUDE.md": "No emoji.", ...filesOf(replying(new Transcript("a", box.proj), 3, "Shipped 🎉")) });
  expect((await box.json(["rules", "suggest"], { cwd: "tree" })).suggestions).toMatchObject([{ texts: 0 }]);
});

test("a subfolder's instructions are saved for its files alone", async () => {
  const box = (await repository()).write({ "proj/CLAUDE.md": "No em dashes.", "proj/web/CLAUDE.md": "No emoji." });
  const { suggestions } = await box.json(["rules", "suggest"], { cwd: "proj/web" });
  expect(suggestions.map(({ from, files }) => [from, files])).toEqual([
    ["../CLAUDE.md:1", undefined],
    ["CLAUDE.md:1", ["web/**"]],
  ]);
});

test("a shallow clone's files are not taken for the people's, and other repositories' texts are called that", async () => {
  const box = await repository([1, 2]);
  const comments = (words) => times(12, (at) => `// ${at} ${wordsLong(words)}\nf()\n`).join("");
  await box.write({ "proj/a.go": comments(4) }).git("add . && git commit -qm Add");
  await box.git(`clone -q --depth 1 file://${box.proj} ../shallow`);
  const session = new Transcript("s", "/else").prompt();
  box.write(filesOf(session.call("Write", { file_path: "/else/b.go", content: comments(40) }).reply(1)));
  expect(await suggested(box)).toMatchObject([{ says: expect.stringMatching(/words elsewhere; people here/) }]);
  expect((await box.json(["rules", "suggest"], { cwd: "shallow" })).suggestions).toEqual([]);
});

test("on a narrow screen the rule stays whole", async () => {
  const box = new Box({ "proj/.claude/rules/how-we-commit.md": "Use Conventional Commits." });
  const { stdout } = await box.onstyle(["rules", "suggest"], { env: { COLUMNS: "42" } });
  expect(stdout).toContain("commits: subject conventional");
});
