import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { widthOf } from "../../../src/core/text/width.ts";
import { Box, cli, styleFile } from "../../support/box.ts";
import { tmuxServer, tmuxTest } from "../../support/tmux.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const suggested = async (box, ...args) => (await box.json(["rules", "suggest", ...args])).suggestions;
const brief = (rows) => rows.map((one) => `${one.from} ${one.scope} ${one.in} ${one.value}`);

/** Six turns, each with a note, a commit and a reply. */
function working(id, cwd, note = "Let me look.") {
  const session = new Transcript(id, cwd);
  for (const subject of ["fix: a", "Add b", "Add c", "fix: d", "fix: e", "fix: f"]) {
    session.prompt().reply(1, { text: note, stop: "tool_use" });
    session.call("Bash", { command: `git commit -m "${subject}"` }).reply(1, { text: "`a` works — now." });
  }
  return session;
}

async function project(files = {}) {
  const box = new Box({
    "home/.claude/CLAUDE.md": "# Me\n\nNo em dashes.\n",
    "proj/CLAUDE.md": "Use Conventional Commits.\nNever use em dashes.\n",
    ...files,
  });
  await box.git("init -q");
  return box.write(filesOf(working("here", box.proj), working("away", "/else")));
}

test("it cites what was asked, counts it where it would hold, and saves nothing", async () => {
  const box = await project();
  expect(await suggested(box)).toMatchObject([
    { from: "~/.claude/CLAUDE.md:3", in: "all", check: "no", value: "dashes", texts: 36, broken: 12 },
    { from: "CLAUDE.md:1", in: "commit", check: "subject", value: "conventional", texts: 6, broken: 2 },
    { from: "history", in: "reply", check: "no", value: "announcing", texts: 24, broken: 12 },
  ]);
  expect((await box.onstyle(["rules", "suggest"])).stdout).toMatchSnapshot();
  expect([box.has("home/.claude/onstyle.yaml"), box.has("proj/.claude")]).toEqual([false, false]);
});

test("--yes saves each rule for whom it was asked, and audit counts the same", async () => {
  const box = await project();
  const rows = await suggested(box, "--yes");
  const inForce = async (cwd) => (await box.json(["rules", "list"], { cwd })).rules.map(({ rule }) => rule);
  expect(await inForce("other")).toEqual(["all text: no dashes", "replies: no announcing"]);
  expect(await inForce("proj")).toContain("commits: subject conventional");
  expect((await box.json(["audit"])).rules).toEqual(
    expect.arrayContaining(
      rows.map(({ value, texts, broken }) =>
        expect.objectContaining({ value, before: expect.objectContaining({ texts, broken }) }),
      ),
    ),
  );
  expect((await box.onstyle(["rules", "suggest"])).stdout).toMatch(/^There is nothing more to suggest\..*plain/s);
});

test("--scope saves them all in one place", async () => {
  const box = await project();
  await suggested(box, "--yes", "--scope", "project");
  expect([box.has("home/.claude/onstyle.yaml"), (await box.json(["rules", "list"])).rules.length]).toEqual([false, 3]);
});

test("a mistake in one onstyle.yaml leaves both as they were", async () => {
  const box = await project({ "proj/.claude/onstyle.yaml": "styles: [" });
  const { status, stderr } = await box.onstyle(["rules", "suggest", "--yes"]);
  expect([status, stderr, box.has("home/.claude/onstyle.yaml")]).toEqual([
    1,
    expect.stringContaining("Correct"),
    false,
  ]);
});

test("it reads the files that Claude Code loads, and no others", async () => {
  const word = (name) => `Never say "${name}".\n`;
  const box = new Box({
    "home/.claude/settings.json": { outputStyle: "Mine", claudeMdExcludes: ["**/excluded.md"] },
    "home/.claude/output-styles/Mine.md": styleFile("description: d", word("style")),
    "home/.claude/CLAUDE.md": "See @~/my\\ notes.md, and `@code.md`.",
    "home/my notes.md": word("imported"),
    "home/.claude/code.md": word("code"),
    "home/.claude/rules/deep/a.md": word("user rule"),
    "managed/CLAUDE.md": word("managed"),
    "outside.md": word("outside"),
    "proj/AGENTS.md": `${word("agents")}@../outside.md @1.md`,
    ...Object.fromEntries(
      ["one", "two", "three", "four", "five"].map((name, at) => [
        `proj/${at + 1}.md`,
        `${word(name)}@${at + 2}.md @1.md`,
      ]),
    ),
    "proj/CLAUDE.local.md": word("local"),
    "proj/.claude/rules/excluded.md": word("excluded"),
    "proj/.claude/rules/go.md": `---\npaths: "**/*.{go,mod}, cmd/**"\n---\n${word("in go")}Use Conventional Commits.`,
    "proj/sub/CLAUDE.md": word("below"),
  });
  symlinkSync("AGENTS.md", box.path("proj/CLAUDE.md"));
  const rows = await suggested(box, "--yes");
  expect(rows.map(({ value, scope }) => `${value}:${scope[0]}`).join()).toBe(
    "imported:u,user rule:u,managed:u,agents:p,one:p,two:p,three:p,four:p,in go:p,local:u,style:u",
  );
  expect((await box.json(["rules", "list"])).rules).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ rule: 'all text in **/*.{go,mod}, cmd/**: without "in go"' }),
      expect.objectContaining({ style: "Mine", entries: ["style"] }),
    ]),
  );
});

test("a file that cannot be read is named, and is not taken as empty", async () => {
  const box = new Box({ "proj/CLAUDE.md": Buffer.from("No emoji.", "utf16le") });
  const { stdout, status } = await box.onstyle(["rules", "suggest"]);
  expect([stdout, status]).toEqual([expect.stringContaining("CLAUDE.md is not a readable UTF-8 file"), 1]);
});

test("a limit of the user's own is not replaced", async () => {
  const box = new Box({ "proj/CLAUDE.md": "Keep commit subjects under 50 characters." });
  expect(brief(await suggested(box))).toEqual(["CLAUDE.md:1 project commit 50"]);
  await box.onstyle(["rules", "add", "max-subject", "60", "--scope", "project"]);
  expect(await suggested(box)).toEqual([]);
});

test.concurrent.each([
  ["Je vais lire le fichier.", "Je vais"],
  ["Parfait ! Tout passe.", "Parfait"],
  ["让我看看这个文件。", "让我"],
])("in any language it offers the commonest opening, as in %s", async (note, opening) => {
  const box = new Box(filesOf(working("a", "/p", note), working("b", "/p", note)));
  const row = (await suggested(box, "--yes")).find(({ check }) => check === "avoid");
  expect(row).toMatchObject({ says: `opens with "${opening}"`, texts: 24, broken: 12 });
  const { rules } = await box.json(["audit"]);
  expect(rules.find(({ check }) => check === "avoid").before).toMatchObject({ texts: 24, broken: 12 });
  expect((await box.hook("session-start")).context).toContain(`Do not open a message with "${opening}".`);
});

test("a limit comes from the people's comments, without those of a model or a bot", async () => {
  const box = new Box();
  await box.git("init -q");
  const comments = (words) => times(12, (at) => `// ${`word${at} `.repeat(words)}\nf()\n`).join("");
  for (const [file, words, more] of [
    ["a.go", 18, ""],
    ["b.go", 90, '-m "Co-Authored-By: Claude <noreply@anthropic.com>"'],
    ["c.go", 90, '--author "x[bot] <x@example.com>"'],
  ])
    await box.write({ [`proj/${file}`]: comments(words) }).git(`add . && git commit -qm Add ${more}`);
  const session = new Transcript("s", box.proj).prompt();
  session.call("Write", { file_path: `${box.proj}/d.go`, content: comments(30) }).reply(1);
  expect(await suggested(box.write(filesOf(session)))).toMatchObject([
    { in: "comment", check: "max-words", value: 20, scope: "project", says: expect.stringMatching(/30 words.*18$/) },
  ]);
});

test("with nothing to go on it says so, and offers the starter", async () => {
  const box = new Box();
  const { stdout, status } = await box.onstyle(["rules", "suggest", "--yes"]);
  expect([stdout.replaceAll("\n", " "), status]).toEqual([
    expect.stringMatching(/no history.*Outside a git repository/),
    0,
  ]);
  await box.onstyle(/run: onstyle (.*)/.exec(stdout)[1].trim().split(/\s+/));
  expect((await box.json([])).style).toBe("plain");
});

test("it fits 80 by 24, however much there is", async () => {
  const words = times(60, (at) => `${"long ".repeat(6)}${"abcdefgh"[at % 8]}${"abcdefgh"[at >> 3]}`);
  const box = await project({ [`proj/.claude/rules/${"规则".repeat(20)}.md`]: `Banned words: ${words.join(", ")}` });
  for (const args of [["rules", "suggest"], ["rules", "suggest", "--yes"], ["audit"]]) {
    const lines = (await box.onstyle(args, { env: { COLUMNS: "80" } })).stdout.trimEnd().split("\n");
    expect([lines.length <= 22, lines.filter((line) => widthOf(line) > 80)]).toEqual([true, []]);
    expect(lines.join("\n")).toMatch(/^and \d+ more/m);
  }
});

tmuxTest("on a terminal only the rows that are ticked are saved", async () => {
  const box = await project();
  const { open, see, tmux } = tmuxServer(box);
  const pane = await open(`${cli("rules", "suggest").join(" ")}; cat`, 80);
  await see(pane, /You asked +Broken.*no dashes +12 of 36\n.*conventional +2 of 6 \*/s);
  await tmux("send-keys", "-t", pane, "Down", "Down", "Space", "Enter");
  expect(await see(pane, "Saved 1 rule in")).toMatch(/^You asked +Broken\nCLAUDE.md:1 .*2 of 6\n\nSaved/);
  expect(brief(await suggested(box))).toEqual([
    "~/.claude/CLAUDE.md:3 user all dashes",
    "history user reply announcing",
  ]);
});
