import { expect, test } from "vitest";
import { openerOf, taskOf } from "../../../src/core/comparison/replay.ts";

const ROOT = "/home/dev/my café";
const tree = {
  home: "/home/dev",
  folders: [
    [ROOT, ".."],
    [`${ROOT}/api`, "."],
  ],
  isAnother: (spelling) => spelling.endsWith("/Api"),
};
const taskFor = (prompt) => taskOf({ session: "3f2a9c41-0000", prompt, reply: "", finished: true }, tree, "abc1234");

test.each([
  [`Fix ${ROOT}/docs/a.md and "${ROOT}/api/a.js"`, 'Fix ../docs/a.md and "./a.js"'],
  [`Run it in ${ROOT}/api, then in ${ROOT}`, "Run it in ., then in .."],
  [`See ${ROOT}/api-old/a.js`, "See ../api-old/a.js"],
  [`See @${ROOT}/api/a.js and file://${ROOT}/b`, "See @./a.js and ../b"],
  ["See ~/my\\ café/b", "See ../b"],
  [`See ${ROOT.normalize("NFD")}/b and ${ROOT.toUpperCase()}/b`, "See ../b and ../b"],
  [`修改${ROOT}/b`, "修改../b"],
  ...[`/mnt/backup${ROOT}/a`, `${ROOT}2/a`, `${ROOT}.bak/a`, `web1:${ROOT}/a`, `${ROOT}/Api/a`].map((path) => [
    path,
    path,
  ]),
])("the prompt %j is sent as %j", (prompt, sent) => {
  expect(taskFor(prompt).prompts).toEqual([sent]);
});

test.each([
  ["Why does the pager skip?", "why-does-the-pager-3f2a9c41"],
  ["Try sk-ant-api03-abcdefgh now", "try-now-3f2a9c41"],
  ["Use AKIAIOSFODNN7EXAMPLE and hunter2", "use-and-3f2a9c41"],
  ["swordfish is my password", "prompt-3f2a9c41"],
])("the prompt %j is named %s", (prompt, name) => {
  expect(taskFor(prompt).name).toBe(name);
});

test.each([
  [{ entrypoint: "cli" }, "user"],
  [{}, "user"],
  [{ entrypoint: "sdk-ts" }, "program"],
  [{ entrypoint: "sdk-py" }, "program"],
  [{ entrypoint: "sdk-ts", origin: { kind: "human" } }, "user"],
  [{ entrypoint: "sdk-cli" }, "print"],
])("a session that opens with %j is by: %s", (line, opener) => {
  expect(openerOf(`{"type":"queue-operation"}\n${JSON.stringify({ type: "user", ...line })}\n`)).toBe(opener);
});
