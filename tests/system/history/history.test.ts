import { cpSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { shortHash } from "../../../src/core/text/hash.ts";
import { archiveOf, loadArchive } from "../../../src/system/history/store.ts";
import { Box, cli, FIXTURES, launcher } from "../../support/box.ts";
import { writeCorpus } from "../../support/corpus.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const STORE = "home/.claude/onstyle/history/-home-dev-proj";
const PROJECTS = "home/.claude/projects";

const outputs = (rows) => Object.fromEntries(rows.map(({ name, outputTokens }) => [name, outputTokens]));
const boxOf = (...transcripts) => new Box(filesOf(...transcripts));
const totalIn = async (box) => (await box.json(["report"])).total;
const storedIn = (box) => readdirSync(box.path(STORE)).map((name) => box.path(`${STORE}/${name}`));
const cleanUp = (box) => rmSync(box.path(PROJECTS), { recursive: true });
const draw = (box, { path }) =>
  box.json(["statusline"], { input: JSON.stringify({ transcript_path: box.path(path) }) });
const hook = (box, entry, { id, path }) =>
  box.hook(entry, { session_id: id, transcript_path: box.path(path), source: "startup" });

function flipByte(path, at): void {
  const bytes = readFileSync(path);
  bytes[(at + bytes.length) % bytes.length] ^= 4;
  writeFileSync(path, bytes);
}

describe.concurrent.each([
  ["a report", (box) => box.onstyle(["report"])],
  ["the statusline", draw],
])("what %s has counted", (_, count) => {
  test("outlives the transcript, and is not counted again in a fork", async () => {
    const parent = new Transcript("a").turns("Concise", 100);
    const box = boxOf(parent);
    await count(box, parent);
    cleanUp(box);
    box.write(filesOf(parent.fork("b").turns(null, 50)));
    expect(outputs((await box.json(["report", "--by", "session"])).groups)).toEqual({ a: 100, b: 50 });
  });

  test("outlives a deleted subagent, a touch, a restore and a rewrite", async () => {
    const transcript = new Transcript().turns("Concise", 1);
    const backup = transcript.fork("s1");
    const agent = transcript.path.replace(".jsonl", "/subagents/agent-a.jsonl");
    const box = boxOf(transcript.turns("Learning", 20));
    box.write({ [agent]: Object.assign(new Transcript(), { sidechain: true }).reply(300).text });
    await count(box, transcript);
    rmSync(box.path(agent));
    utimesSync(box.path(transcript.path), 1000, 1000);
    await count(box, transcript);
    await count(box.write(filesOf(backup)), transcript);
    await count(box.write(filesOf(backup.turns(null, 4000))), transcript);
    await count(box.write(filesOf(new Transcript().turns("Concise", 50_000))), transcript);
    const report = await box.json(["report"]);
    expect(report.total).toMatchObject({ outputTokens: 54_321, sessions: 1, turns: 4 });
    expect(outputs(report.styles)).toEqual({ Concise: 50_001, Learning: 20, default: 4000 });
    cleanUp(box);
    expect(await box.json(["report"])).toEqual(report);
    expect(storedIn(box)).toHaveLength(1);
  });

  test("is rebuilt where it is damaged, or named where it cannot be", async () => {
    const transcript = new Transcript().turns("Concise", 100, 200);
    const box = boxOf(transcript);
    for (const at of [3, 30, 100, -50]) {
      await count(box, transcript);
      for (const path of storedIn(box)) flipByte(path, at);
      expect(await box.json(["report"])).toMatchObject({ total: { outputTokens: 300 }, partial: false });
    }
    for (const path of storedIn(box)) flipByte(path, 100);
    cleanUp(box);
    expect(await box.json(["report"])).toMatchObject({
      partial: true,
      gaps: expect.arrayContaining([expect.stringContaining("is damaged")]),
    });
  });
});

test.concurrent.each(["chatcmpl-0", "msg_01SameForEveryResponse00"])(
  "a restore removes no reply of a gateway that calls each %s",
  async (id) => {
    const transcript = new Transcript().prompt().reply(1, { id });
    const backup = transcript.fork("s1");
    const box = boxOf(transcript.prompt().reply(20, { id }).prompt().reply(1, { id }));
    await totalIn(box);
    expect(await totalIn(box.write(filesOf(backup)))).toMatchObject({ outputTokens: 22, turns: 3 });
  },
);

test.concurrent("a restore does not remove a session's cost", async () => {
  const transcript = new Transcript().turns(undefined, 5);
  const backup = filesOf(transcript);
  const box = boxOf(transcript.raw({ type: "cost-state", totalCostUSD: 2, modelUsage: { m: { outputTokens: 5 } } }));
  await totalIn(box);
  expect((await totalIn(box.write(backup))).costUsd).toBe(2);
});

test.concurrent("damage to an archive costs only the session that it hits, and deleting the file no more", async () => {
  const box = boxOf(...[1, 20, 300].map((tokens) => new Transcript(`s${tokens}`).turns(undefined, tokens)));
  await box.onstyle(["report"]);
  const [archive] = storedIn(box);
  flipByte(archive, readFileSync(archive).indexOf('"name":"s20"') + 60);
  cleanUp(box);
  expect(await box.json(["report"])).toMatchObject({ total: { outputTokens: 301 }, partial: true });
  rmSync(archive);
  expect(await box.json(["report"])).toMatchObject({ total: { outputTokens: 301 }, partial: false });
});

test.concurrent("damage to the end of a running session's file loses nothing before it", async () => {
  const transcript = new Transcript().turns(undefined, ...Array(200).fill(1));
  const box = boxOf(transcript);
  await draw(box, transcript);
  flipByte(storedIn(box)[0], -50);
  cleanUp(box);
  expect(await box.json(["report"])).toMatchObject({ total: { outputTokens: 184 }, partial: true });
});

test.concurrent("history is JSON with named fields, and keeps a count that only a later onstyle knows", async () => {
  const transcript = new Transcript().turns("Concise", 100, 200);
  const box = boxOf(transcript);
  const storedReplies = () =>
    storedIn(box).flatMap((path) =>
      readFileSync(path, "utf8")
        .trim()
        .split("\n")
        .flatMap((line) => JSON.parse(line).replies),
    );
  await totalIn(box);
  expect(storedReplies()).toMatchObject([{ style: "Concise", turn: [1, 2], outputTokens: [100, 200] }]);

  const [archive] = storedIn(box);
  const { sessions } = loadArchive(readFileSync(archive));
  sessions[0].replies[0].laterCount = [7, 8];
  writeFileSync(archive, archiveOf(sessions));
  await totalIn(box.write(filesOf(transcript.turns(undefined, 1), new Transcript("b").turns(undefined, 1))));
  expect(storedReplies()).toContainEqual(expect.objectContaining({ laterCount: [7, 8, 0] }));
});

test.concurrent("reports that run at once lose nothing and double nothing", async () => {
  const box = new Box();
  for (let round = 1; round <= 3; round++) {
    const transcript = new Transcript(`s${round}`).turns(undefined, 10);
    await draw(box.write(filesOf(transcript)), transcript);
    cleanUp(box);
    const totals = await Promise.all([1, 2, 3].map(() => totalIn(box)));
    expect(totals.map(({ outputTokens }) => outputTokens)).toEqual(Array(3).fill(10 * round));
  }
});

test.concurrent("the end of a session stores it, one that was killed, and those from before the install", async () => {
  const [earlier, first, killed, last] = [1, 20, 300, 4000].map((tokens) =>
    new Transcript(`s${tokens}`, `/srv/p${tokens}`).turns(undefined, tokens),
  );
  const box = boxOf(earlier, first);
  for (const _ of ["a sweep that runs out of time", "goes on"]) await hook(box, "session-end", first);
  await hook(box, "session-start", killed);
  await hook(box.write(filesOf(killed, last)), "session-end", last);
  cleanUp(box);
  expect((await totalIn(box)).outputTokens).toBe(4321);
});

test.concurrent("a file from a newer onstyle is never replaced", async () => {
  const transcript = new Transcript().turns(undefined, 5);
  const newer = { [`${STORE}/s1.open.jsonl`]: '{"format":4}\n', [`${STORE}/1.jsonl`]: '{"format":4}\n' };
  const box = boxOf(transcript).write(newer);
  await draw(box, transcript);
  expect(await box.json(["report"])).toMatchObject({
    total: { outputTokens: 5 },
    gaps: Array(2).fill(expect.stringContaining("newer")),
  });
  for (const [path, text] of Object.entries(newer)) expect(box.read(path)).toBe(text);
});

// In a user namespace with no mapping, even root obeys permissions.
const canDropRights = (await new Box().sh("unshare -U true")).status === 0;

describe.skipIf(!canDropRights).concurrent("without permission", () => {
  const reportAfter = async (chmod) => {
    const agent = Object.assign(new Transcript(), { sidechain: true }).reply(300);
    const box = boxOf(new Transcript().turns(undefined, 1), new Transcript("b", "/srv").turns(undefined, 20));
    box.write({ [agent.path.replace(".jsonl", "/subagents/agent-a.jsonl")]: agent.text, [`${STORE}/x`]: "" });
    await box.sh(`chmod ${chmod}`, { cwd: "home/.claude" });
    const { stdout, stderr, status } = await box.run(["unshare", "-U", ...launcher("onstyle", "report", "--json")]);
    await box.sh("chmod -R u+rwX .", { cwd: "home/.claude" });
    return { ...JSON.parse(stdout), stderr, status };
  };

  test.each([
    ["0 projects", null],
    ["0 projects/-srv", 301],
    ["400 projects/-srv", 301],
    ["0 projects/-srv/b.jsonl", 301],
    ["0 projects/*/s1/subagents", 21],
    ["0 onstyle/history", 321],
  ])("chmod %s makes the total partial", async (chmod, outputTokens) => {
    expect(await reportAfter(chmod)).toMatchObject({ total: { outputTokens }, partial: true, status: 1 });
  });

  test("a store that cannot be written is an error, and the total is whole", async () => {
    expect(await reportAfter("500 onstyle/history")).toMatchObject({
      total: { outputTokens: 321 },
      status: 1,
      stderr: expect.stringContaining("History cannot be stored"),
    });
  });
});

describe.concurrent("what 0.1.0 stored", () => {
  const upgraded = () => {
    const box = new Box();
    cpSync(`${FIXTURES}/history-format-1`, box.path("home/.claude/onstyle/history"), { recursive: true });
    return box;
  };

  test("opens whole, before and after it is migrated", async () => {
    const box = upgraded();
    for (const _ of ["format 1", "format 3"]) {
      const report = await box.json(["report"]);
      expect(outputs(report.styles)).toEqual({ Concise: 600, Learning: 70, default: 1700 });
      expect(report).toMatchObject({ subagents: { outputTokens: 7 }, partial: false });
      expect(storedIn(box)).toEqual([expect.stringMatching(/\.jsonl$/)]);
    }
  });

  test("is not counted again in the transcripts that remain, which correct it", async () => {
    const box = upgraded();
    cpSync(`${FIXTURES}/history-format-1-sources`, box.path(PROJECTS), { recursive: true });
    const fork = "-home-dev-proj/8ec51671-7499-44c5-a50c-b870ace90caa.jsonl";
    cpSync(`${FIXTURES}/recordings/fork/projects/${fork}`, box.path(`${PROJECTS}/${fork}`));
    rmSync(box.path(`${PROJECTS}/-home-dev-proj/unended`), { recursive: true });
    await draw(box, new Transcript("unended"));
    const report = await box.json(["report"]);
    expect(outputs(report.styles)).toEqual({ Concise: 800, Learning: 70, default: 1700 });
    expect(report.subagents.outputTokens).toBe(7);
  });

  test("joins its repository, where it ran in a subfolder", async () => {
    const box = new Box({ "proj/.git/HEAD": "" });
    const bytes = readFileSync(`${FIXTURES}/history-format-1/-home-dev-proj/gateway.ledger`, "latin1");
    const [opening, length] = /^onstyle-history 1 (\d+) \w+\n/.exec(bytes);
    const end = opening.length + Number(length);
    const json = bytes.slice(opening.length, end).replace("/home/dev/proj", `${box.proj}/src`);
    const moved = `onstyle-history 1 ${json.length} ${shortHash(json)}\n${json}${bytes.slice(end)}`;
    box.write({ [`${STORE}/gateway.ledger`]: Buffer.from(moved, "latin1") });
    expect(outputs((await box.json(["report", "--by", "project"])).groups)).toEqual({ [box.proj]: 300 });
  });

  test("stays corrected, and is not counted again, where only the statusline has read them", async () => {
    const box = upgraded();
    cpSync(`${FIXTURES}/history-format-1-sources`, box.path(PROJECTS), { recursive: true });
    for (const id of ["gateway", "no-id"]) await draw(box, new Transcript(id));
    cleanUp(box);
    expect(outputs((await box.json(["report"])).styles)).toEqual({ Concise: 800, Learning: 70, default: 1700 });
  });
});

test.concurrent("a pack and a ledger in format 2 open with every figure", async () => {
  const box = new Box();
  cpSync(`${FIXTURES}/history-format-2`, box.path("home/.claude/onstyle/history"), { recursive: true });
  const report = await box.json(["report"]);
  expect(outputs(report.styles)).toEqual({ Learning: 3004, default: 100, Concise: 20 });
  expect(report).toMatchObject({ total: { turns: 5, costUsd: 1.5, cacheReadTokens: 15_000 }, partial: false });
});

// `onstyle statusline` and `report` of each release wrote these from the recordings, and `report.json` is what it then printed,
// less the `lowerBound` that 0.1.0 got wrong.
test.concurrent.each(["0.1.0", "0.2.0"])("what %s stored of real sessions gives its own report", async (release) => {
  const box = new Box();
  cpSync(`${FIXTURES}/released/${release}/history`, box.path("home/.claude/onstyle/history"), { recursive: true });
  const { groups, total, subagents } = JSON.parse(readFileSync(`${FIXTURES}/released/${release}/report.json`, "utf8"));
  for (const _ of ["as it was stored", "once it is migrated"])
    expect(await box.json(["report", "--by", "session"])).toMatchObject({ groups, total, subagents, partial: false });
});

test("a history large enough for a second thread is counted exactly", async () => {
  const box = new Box();
  const corpus = writeCorpus(box.path("home/.claude"), 70e6, 12, 1);
  const { total, styles } = await box.json(["report"]);
  expect([total.outputTokens, outputs(styles)]).toEqual([corpus.total, corpus.byStyle]);
});

test.runIf(process.platform === "linux")("under a limit on address space, such a history is still read", async () => {
  const box = new Box();
  const { total } = writeCorpus(box.path("home/.claude"), 40e6, 6, 1);
  const { stdout, stderr } = await box.sh(`ulimit -c 0; ulimit -v 1500000; ${cli("report", "--json").join(" ")}`);
  expect(stdout && JSON.parse(stdout).total.outputTokens, stderr).toBe(total);
});
