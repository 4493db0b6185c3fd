import { appendFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Box, EXECUTABLE } from "../../support/box.ts";
import { writeCorpus } from "../../support/corpus.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const RULES = 'styles: { "*": { rules: [{ all: { avoid: [total], no: [arrows], max-words: 9 } }] } }';
const on = (threads) => ({ env: { ONSTYLE_THREADS: String(threads) } });

/** A fork that was made in the middle of a turn, and then wrote a comment of its own. */
function forkedInATurn() {
  const parent = new Transcript("a").prompt().call("Write", { file_path: "/p/a.py", content: "# The total." });
  const fork = parent.fork("b");
  fork.call("Write", { file_path: "/p/b.py", content: "# Another." }).reply(1);
  return filesOf(parent.reply(1), fork);
}

test("every result is the same, byte for byte, on any number of threads", async () => {
  const box = new Box({ ...forkedInATurn(), "home/.claude/onstyle.yaml": RULES, "proj/CLAUDE.md": "No emoji.\n" });
  writeCorpus(box.path("home/.claude"), 2e6, 25, 3);
  for (const command of ["audit --json", "rules suggest --json", "report --json --by session", "export --name a"]) {
    const outputs = [];
    for (const threads of [1, 2, 5]) {
      rmSync(box.path("home/.claude/onstyle"), { recursive: true, force: true });
      const { stdout } = await box.onstyle(command.split(" "), on(threads));
      // An export's scores carry the time at which they were made, and their checksum covers that.
      outputs.push(stdout.replace(/"madeAt":[^,]+,(.*)"checksum":\d+/s, "$1"));
    }
    expect(outputs[0].length, command).toBeGreaterThan(300);
    expect(outputs, command).toEqual(Array(3).fill(outputs[0]));
  }
});

test.each([1, 2])("on %i threads, a fork in the middle of a turn adds only what it wrote itself", async (threads) => {
  const box = new Box({ ...forkedInATurn(), "home/.claude/onstyle.yaml": RULES });
  const [{ kinds }] = (await box.json(["audit"], on(threads))).styles;
  expect(kinds.comment).toMatchObject({ texts: 2, words: 3, followed: 1 });
});

test.skipIf(EXECUTABLE)("what a thread claimed and failed to do is still counted", async () => {
  const box = new Box();
  const { total } = writeCorpus(box.path("home/.claude"), 1e6, 8, 1);
  box.unpackPackage();
  box.write({
    "package/dist/worker-thread.cjs": `const { next } = require("node:worker_threads").workerData;
      Atomics.add(next, 0, 1); require("node:fs").appendFileSync("${box.root}/threads", "."); throw new Error("lost");`,
  });
  const { stdout } = await box.run([process.execPath, box.path("package/dist/onstyle.cjs"), "report", "--json"], on(3));
  expect([JSON.parse(stdout).total.outputTokens, box.read("threads")]).toEqual([total, "..."]);
});

test("a thread has room for the longest line that is read", async () => {
  const [long, short] = [new Transcript("long").turns(undefined, 5), new Transcript("short").turns(undefined, 7)];
  const box = new Box(filesOf(long, short));
  long.lines = [];
  appendFileSync(box.path(long.path), long.prompt(`\u2713${"a".repeat(127 * 2 ** 20)}`).reply(11).text);
  expect((await box.json(["report"], on(2))).total.outputTokens).toBe(23);
  expect((await box.json(["audit"], on(2))).styles[0].replies).toBe(3);
});
