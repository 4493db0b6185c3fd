import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { Box, FIXTURES } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const id = (number) => `00000000-0000-4000-8000-00000000000${number}`;
const outputs = (rows) => Object.fromEntries(rows.map(({ name, outputTokens }) => [name, outputTokens]));
const lead = new Box(filesOf(new Transcript(id(1), "/srv/app").turns(undefined, 1)));
const exportFrom = async (box, name, ...args) => (await box.onstyle(["export", "--name", name, ...args])).stdout;

const working = new Transcript(id(2), "/home/SECRET/code/app")
  .prompt("SECRET")
  .style("Concise")
  .reply(20, { text: "SECRET" });
const first = new Box(filesOf(working, new Transcript("SECRET notes", "/home/SECRET").turns(undefined, 300)));
const second = new Box(filesOf(new Transcript(id(3), "/Users/two/app/.claude/worktrees/x").turns("Concise", 4000)));

beforeAll(async () => {
  lead.write({ "proj/stale.json": await exportFrom(first, "web1") });
  first.write(filesOf(working.turns(undefined, 50_000)));
  lead.write({ "proj/web1.json": await exportFrom(first, "web1") });
  await exportFrom(second, "web2", "--output", lead.path("proj/web2.json"));
});

test("an export holds no prompt, reply, path or user name", () => {
  const { format, sessions } = JSON.parse(lead.read("proj/web1.json"));
  expect([format, sessions.map(({ project }) => project).sort()]).toEqual([3, ["app", "~"]]);
  expect(lead.read("proj/web1.json")).not.toMatch(/SECRET|\/home/);
});

test("nor does it where a model or a style is named by a path, or a folder after its user", async () => {
  const box = new Box({}, "SECRET");
  const named = new Transcript("a", "/scratch/SECRET").prompt().style("/home/SECRET/terse.md");
  named.reply(1, { model: "/home/SECRET/models/small.gguf" }).reply(1, { model: "vendor/big" });
  named.reply(1, { model: "arn:aws:bedrock:us-east-1:SECRET:application-inference-profile/p1" });
  box.write(filesOf(named, new Transcript("b", "/mnt/c/Users/SECRET2").turns(undefined, 1)));
  const text = await exportFrom(box, "web");
  expect(text).not.toContain("SECRET");
  const batches = JSON.parse(text).sessions.flatMap(({ replies }) => replies);
  const models = batches.filter(({ style }) => style === "terse.md").map(({ model }) => model);
  expect(models).toEqual(["small.gguf", "vendor/big", "p1"]);
});

test("a session's cost comes from the export that was made after it ended, in any order", async () => {
  const transcript = new Transcript(id(4)).turns(undefined, 5);
  const box = new Box(filesOf(transcript));
  const collector = new Box({ "proj/open.json": await exportFrom(box, "web") });
  box.write(filesOf(transcript.raw({ type: "cost-state", totalCostUSD: 2, modelUsage: { m: { outputTokens: 5 } } })));
  collector.write({ "proj/ended.json": await exportFrom(box, "web") });
  for (const files of ["open.json ended.json", "ended.json open.json"])
    expect((await collector.json(["report", "--with", ...files.split(" ")])).total.costUsd).toBe(2);
});

test("exports merge with the history here, and count once however often they are given", async () => {
  const files = ["--with", "stale.json", "web1.json", "web2.json", "--with", "./web1.json"];
  const { groups, total } = await lead.json(["report", "--by", "host", ...files]);
  expect([outputs(groups), total.sessions, total.turns]).toEqual([{ web1: 50_320, web2: 4000, local: 1 }, 4, 5]);
  const projects = await lead.json(["report", "--by", "project", ...files]);
  expect(outputs(projects.groups)).toEqual({ "/srv/app": 54_021, "~": 300 });
  const own = await first.json(["report", "--with", lead.path("proj/web1.json")]);
  expect(own.total).toMatchObject({ outputTokens: 50_320, sessions: 2 });
});

test("an export can be of one project", async () => {
  expect(JSON.parse(await exportFrom(first, "web1", "--project", "app")).sessions).toMatchObject([{ id: id(2) }]);
});

test("an export that holds nothing says why", async () => {
  const { stderr } = await first.onstyle(["export", "--name", "web1", "--project", "typo"]);
  expect(stderr).toContain("No reply matches these filters");
});

test("an export in format 2 opens with every figure", async () => {
  const { groups } = await new Box().json(["report", "--by", "version", "--with", `${FIXTURES}/export-format-2.json`]);
  expect(groups).toMatchSnapshot();
});

test("an export that 0.2.0 made of real sessions gives its own report", async () => {
  const released = `${FIXTURES}/released/0.2.0`;
  const { groups, total } = JSON.parse(readFileSync(`${released}/report.json`, "utf8"));
  const report = await new Box().json(["report", "--by", "session", "--with", `${released}/export.json`]);
  expect(report).toMatchObject({ groups, total });
});

test("a file that was saved again with a BOM, indents and CRLF still opens", async () => {
  const text = JSON.stringify(JSON.parse(lead.read("proj/web2.json")), null, 2);
  lead.write({ "proj/saved.json": `\ufeff${text.replaceAll("\n", "\r\n")}` });
  expect((await lead.json(["report", "--with", "saved.json"])).total.outputTokens).toBe(4001);
});

test.concurrent.each([
  ["cut", (text) => text.slice(0, -30), "is not a whole onstyle export"],
  ["other", () => '{"format":2}', "is not a whole onstyle export"],
  ["newer", (text) => text.replace('"format":3', '"format":4'), "was written by a newer onstyle"],
  ["renamed", (text) => text.replace("Concise", "Concisf"), "is damaged"],
  ["garbled", (text) => text.replace("[4000]", "[4001]"), "is damaged"],
  ["uneven", (text) => text.replace("[4000]", "[4000,1]"), "is damaged"],
])("a %s file is refused by name", async (name, change, cause) => {
  lead.write({ [`proj/${name}.json`]: change(lead.read("proj/web2.json")) });
  expect(await lead.onstyle(["report", "--with", "web1.json", `${name}.json`])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(`"${name}.json" ${cause}`),
  });
});

test("a host whose answer is no export is told to upgrade", async () => {
  const answer = 'onstyle-export 1 {"unreadableLines":0,"gaps":[]}\nonstyle-export 1 end';
  const box = new Box({ "bin/ssh": `#!/bin/sh\ncat >/dev/null\necho '${answer}'\n` });
  expect(await box.json(["report", "--host", "web1"])).toMatchObject({
    partial: true,
    total: { outputTokens: null },
    gaps: ["web1: its answer was not understood; upgrade onstyle there."],
  });
});
