import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { Box, cli, EXECUTABLE } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const on = (threads) => ({ env: { ONSTYLE_THREADS: String(threads) } });

/** Runs the command with a script that changes what Node does. */
async function jsonWith(box, script, args, options) {
  box.write({ "before.cjs": script });
  const [node, ...rest] = cli(...args, "--json");
  return JSON.parse((await box.run([node, "--require", box.path("before.cjs"), ...rest], options)).stdout);
}

/** One session for each reply, the oldest first. */
function boxOf(replies, files = {}) {
  const sessions = replies.map((text, index) => new Transcript(`s${index}`).prompt().reply(5, { text }));
  const box = new Box({ ...filesOf(...sessions), ...files });
  for (const [index, { path }] of sessions.entries()) utimesSync(box.path(path), 2e9 + index, 2e9 + index);
  return box;
}

test("a pattern that runs away leaves the same texts unchecked on any number of threads", async () => {
  const rules = 'styles: { "*": { rules: [{ reply: { avoid: ["/^(a+)+$/"] } }] } }';
  const box = boxOf(["aaa", `${"a".repeat(40)}!`, ...Array(8).fill("aaa")], { "home/.claude/onstyle.yaml": rules });
  for (const threads of [1, 3])
    expect((await box.json(["audit"], on(threads))).styles[0]).toMatchObject({ checked: 1, unchecked: 9 });
});

test.skipIf(EXECUTABLE)("the work is done where the system refuses a thread", async () => {
  const refusal = 'require("node:worker_threads").Worker = class { constructor() { throw new Error("EAGAIN"); } };';
  expect((await jsonWith(boxOf(["a", "b"]), refusal, ["report"], on(2))).total.outputTokens).toBe(10);
});

test("a line of more objects than a thread has room for is read", async () => {
  const long = new Transcript("long").prompt().call("Write", { file_path: "/p/a.py", content: "# One." });
  const text = long.reply(5).text;
  const objects = `"toolUseResult":{"rows":[${"{},".repeat(12e6)}{}]},"uuid"`;
  const lines = text.split("\n").map((line) => (line.includes("tool_result") ? line.replace('"uuid"', objects) : line));
  const box = boxOf(["a"], { [long.path]: lines.join("\n") });
  expect((await box.json(["audit"], on(2))).styles[0].replies).toBe(2);
});

test.skipIf(EXECUTABLE)("a transcript that is deleted during an audit hides no older one", async () => {
  const deletion = `const fs = require("node:fs"), { openSync } = fs;
    fs.openSync = (path, ...rest) => {
      const fd = openSync(path, ...rest);
      if (String(path).endsWith("s3.jsonl")) fs.rmSync(path);
      return fd;
    };`;
  const audit = await jsonWith(boxOf(["a", "b", "c", "d", "e"]), deletion, ["audit", "--since", "2020-01-01"]);
  expect(audit.styles[0].replies).toBe(4);
});
