import { expect, test } from "vitest";
import { Box } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

// What a turn left, where one call bears on another.

async function auditOf(kind, session, files = {}) {
  const box = new Box({
    ...filesOf(session.reply(1)),
    ...files,
    "home/.claude/onstyle.yaml": `styles: { "*": { rules: [${kind}: { avoid: zap }] } }`,
  });
  const [{ followed, unchecked }] = (await box.json(["audit"])).styles;
  return { followed, unchecked };
}

const [FOLLOWED, BROKEN] = [1, 0].map((followed) => ({ followed, unchecked: 0 }));

test.concurrent.each([
  ["counts where its address was printed", "https://github.com/a/b/pull/7\nno checks reported", BROKEN],
  ["does not count where it was never made", "you must first push the current branch", FOLLOWED],
])("a pull request in a command that failed %s", async (_, output, verdict) => {
  const command = "gh pr create -t A -b zap && gh pr checks";
  const session = new Transcript().prompt().call("Bash", { command }, { error: `Exit code 1\n${output}` });
  expect(await auditOf("pull-request", session)).toEqual(verdict);
});

test.concurrent.each([
  ["as it was written", "true", BROKEN],
  ["as unchecked once a program has replaced it", "./describe > /p/message", { followed: null, unchecked: 1 }],
])("a message's file is read %s", async (_, command, verdict) => {
  const session = new Transcript()
    .prompt()
    .call("Write", { file_path: "/p/message", content: "A zap" })
    .call("Bash", { command })
    .call("Bash", { command: "git commit -F /p/message" });
  expect(await auditOf("commit", session)).toEqual(verdict);
});

test.concurrent.each([
  ["corrects it", "A zap", "A word", FOLLOWED],
  ["spoils it", "A word", "A zap", BROKEN],
])("a subagent's commit comes before the later amendment that %s", async (_, first, second, verdict) => {
  const session = new Transcript().prompt().call("Agent", { prompt: "Commit it." });
  const subagent = Object.assign(new Transcript(), { sidechain: true, clock: session.clock });
  subagent.prompt("Commit it.").call("Bash", { command: `git commit -m '${first}'` });
  session.clock = subagent.clock;
  session.call("Bash", { command: `git commit --amend -m '${second}'` });
  const files = { [session.path.replace(".jsonl", "/subagents/agent-a.jsonl")]: subagent.text };
  expect(await auditOf("commit", session, files)).toEqual(verdict);
});

const UNCHECKED = { followed: null, unchecked: 1 };
const printed = (stdout) => ({ result: { stdout } });
const failed = (output = "") => ({ error: `Exit code 1\n${output}` });

/** Each step is a command, a command with its outcome, or a file that is written. */
function turnOf(steps) {
  const session = new Transcript("s1", "/p").prompt();
  for (const step of steps) {
    const [command, outcome = printed("")] = [step].flat();
    if (typeof command === "string") session.call("Bash", { command }, outcome);
    else session.call("Write", { file_path: command.file, content: command.text });
  }
  return session;
}

test.concurrent.each([
  [UNCHECKED, ['git commit -m "A zap" | tail -0 && git push', failed()]],
  [UNCHECKED, ['git commit -m "A zap" >/dev/null && git push', failed()]],
  [FOLLOWED, ['git commit -qm "A word" && git push', failed()]],
  [FOLLOWED, ['git commit -m "A zap" 2>&1 | tail -5', printed("nothing to commit, working tree clean")]],
  [BROKEN, ['git commit -m "A zap" 2>&1 | tail -5', printed("[main 1234567] A zap")]],
  [UNCHECKED, "git commit -m zap", ["npm test && git reset HEAD~1", failed()]],
  [FOLLOWED, "git commit -m zap", ["git reset HEAD~1 && npm test", failed()]],
  [UNCHECKED, ["git commit -qm zap && git push", failed()], "git commit -m other"],
  [BROKEN, 'git commit --amend --no-edit --trailer "Made-By: zap <a@b.c>"'],
  [BROKEN, "git commit -m zap", "git commit --fixup HEAD~3", "git commit --amend -m word"],
  [BROKEN, "gh pr merge 7 -m -t 'A zap'"],
  [UNCHECKED, "if test -f x; then echo zap > /p/m; else echo word > /p/m; fi; git commit -F /p/m"],
])("commits give %j after %j %j", async (verdict, ...steps) =>
  expect(await auditOf("commit", turnOf(steps))).toEqual(verdict),
);

test.concurrent.each([
  ["gh pr edit 3 -b word", BROKEN],
  ["gh pr edit 7 -b word", FOLLOWED],
  ["gh pr edit https://github.com/a/b/pull/7 -b word", FOLLOWED],
])("a pull request is known by its number: %s", async (edit, verdict) => {
  const created = ["gh pr create -t A -b zap", printed("https://github.com/a/b/pull/7")];
  expect(await auditOf("pull-request", turnOf([created, edit]))).toEqual(verdict);
});

const zapIn = (file, text = "A zap") => ({ file, text });

test.concurrent.each([
  [BROKEN, "cd /p; { echo zap; cat old.md; } > t && mv t old.md"],
  [BROKEN, "cd /p; echo zap > t && mv t a.md"],
  [BROKEN, zapIn("/p/a.md"), "mv /p/a.md /p/docs"],
  [FOLLOWED, zapIn("/p/a.md"), "mv /p/a.md /p/b.md", zapIn("/p/b.md", "A word")],
  [FOLLOWED, zapIn("/p/a.md"), "cp /p/a.md /elsewhere/a.md", zapIn("/p/a.md", "A word")],
  [FOLLOWED, zapIn("/p/t/a.md"), "rm /p/t/*.md"],
  [BROKEN, zapIn("/p/t/a.md"), 'rm /p/t/*.log "$other"'],
  [UNCHECKED, zapIn("/home/dev/a.md"), "rm ~/a.md"],
  [UNCHECKED, zapIn("/p/a.md"), "git -C /p status; cd /p; git checkout -- a.md"],
  [UNCHECKED, ["false && echo zap > /p/a.md", failed()]],
  [BROKEN, ["echo zap > /p/a.md && false", failed()]],
  [UNCHECKED, zapIn("/p/a.md"), ["false && rm /p/a.md", failed()]],
  [FOLLOWED, "{ echo zap >&2; echo word; } > /p/a.md"],
  [UNCHECKED, zapIn("/p/a.md", "zap and zap"), "sed -i s/zap/word/ /p/a.md"],
  [FOLLOWED, zapIn("/p/a.md", "zap\nzap"), "sed -i s/zap/word/ /p/a.md"],
  [UNCHECKED, "git apply <<E\n--- a/a.md\n+++ b/a.md\n@@ -0,0 +1 @@\n+zap\nE"],
  [UNCHECKED, `python3 -c "print('zap', file=open('a.md', 'w'))"`],
  [FOLLOWED, zapIn("/elsewhere/body.md"), "gh pr create -t A -F /elsewhere/body.md"],
])("documents give %j after %j %j", async (verdict, ...steps) =>
  expect(await auditOf("markdown", turnOf(steps))).toEqual(verdict),
);

test.concurrent.each([
  ["zap", UNCHECKED],
  ["word", FOLLOWED],
])("%s, put into a line that is no longer there, may have gone into a comment", async (word, verdict) =>
  expect(await auditOf("comment", turnOf([`sed -i 's/old/${word}/' /p/a.go`]))).toEqual(verdict),
);

test.concurrent("a comment that only speaks of something generated does not excuse its file", async () =>
  expect(await auditOf("comment", turnOf([zapIn("/p/a.go", "// Generated IDs zap; do not edit them.\n")]))).toEqual(
    BROKEN,
  ));

test.concurrent.each([
  ["./generate > /p/a.md", UNCHECKED],
  ["echo zap > /p/other/a.md; echo word > /p/a.md", BROKEN],
])("what auto mode records of one file hides nothing else: %s", async (command, verdict) => {
  const files = [{ filePath: "/p/a.md", hunks: [{ newStart: 1, lines: ["+word"] }] }];
  expect(await auditOf("markdown", turnOf([[command, { result: { bashEditDiff: { files } } }]]))).toEqual(verdict);
});
