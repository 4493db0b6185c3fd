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
