import { cpSync, readdirSync, readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { Box, cli, FIXTURES, SEED } from "../../support/box.ts";
import { writeCorpus } from "../../support/corpus.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const outputs = (rows) => Object.fromEntries(rows.map(({ name, outputTokens }) => [name, outputTokens]));
const boxOf = (...transcripts) => new Box(filesOf(...transcripts));

test.concurrent.each(readdirSync(`${FIXTURES}/recordings`))("the recording %s", async (name) => {
  const { transcript: truth } = JSON.parse(readFileSync(`${FIXTURES}/recordings/${name}/truth.json`, "utf8"));
  const box = new Box();
  cpSync(`${FIXTURES}/recordings/${name}/projects`, box.path("home/.claude/projects"), { recursive: true });
  const report = await box.json(["report", "--by", "session"]);
  expect(report.total.outputTokens).toBe(truth.total);
  expect(report.subagents).toMatchObject({
    outputTokens: truth.byKind.subagent ?? 0,
    lowerBound: name === "old-version",
  });
  expect(outputs(report.styles)).toEqual(truth.mainByStyle);
  if (!truth.byKind.subagent) expect(outputs(report.groups)).toEqual(truth.bySession);
});

test("a generated corpus adds up, the first time and from the store", async () => {
  const box = new Box();
  const corpus = writeCorpus(box.path("home/.claude"), 40e6, 40, SEED);
  for (const _ of ["first", "again"]) {
    const report = await box.json(["report"]);
    expect(outputs(report.styles)).toEqual(corpus.byStyle);
    expect(report).toMatchObject({
      total: { outputTokens: corpus.total },
      subagents: { outputTokens: corpus.subagents },
      unreadableLines: 0,
    });
  }
});

test("a row has turns, quartiles, thinking, lines and long turns", async () => {
  const transcript = new Transcript()
    .turns("Concise", 100, 200, 300, 400)
    .prompt()
    .reply(250, { thinking: 40 })
    .toolResult("x")
    .reply(250, { text: "line\n".repeat(2000) });
  const { styles, unreadableLines } = await new Box({ [transcript.path]: `not json\n${transcript.text}` }).json([
    "report",
  ]);
  expect(styles).toMatchObject([
    {
      sessions: 1,
      turns: 5,
      tokensPerTurn: { q1: 200, median: 300, q3: 400 },
      thinkingTokens: 40,
      inputTokens: 60,
      cacheReadTokens: 18_000,
      linesPerTurn: 1,
      turnsFillingScrollback: 1,
      costUsd: null,
    },
  ]);
  expect(unreadableLines).toBe(1);
});

test("filters take dates in local time, a project and a model", async () => {
  const late = Object.assign(new Transcript("a", "/srv/api"), { clock: Date.UTC(2026, 9, 1, 23) }).turns(undefined, 1);
  const recent = Object.assign(new Transcript("b", "/srv/web"), { clock: Date.now() - 3_600_000 })
    .prompt()
    .reply(20, { model: "claude-haiku" });
  const box = boxOf(late, recent);
  const total = async (args, TZ = "UTC") => (await box.json(["report", ...args], { env: { TZ } })).total.outputTokens;
  const day = ["--since", "2026-10-01", "--until", "2026-10-01"];
  expect([await total(day), await total(day, "Asia/Tokyo"), await total(["--since", "1d"])]).toEqual([1, 0, 20]);
  expect([
    await total(["--project", "api"]),
    await total(["--project", "/srv"]),
    await total(["--model", "Haiku"]),
  ]).toEqual([1, 21, 20]);
  expect(await box.onstyle(["report", "--since", "2026-02-30"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("YYYY-MM-DD"),
  });
});

test("cost is counted once: a fork's inherited total is not its own", async () => {
  const cost = (totalCostUSD, outputTokens) => ({
    type: "cost-state",
    totalCostUSD,
    modelUsage: { m: { outputTokens } },
  });
  const parent = new Transcript("a").turns(undefined, 100);
  const fork = parent.fork("b").turns(undefined, 50).raw(cost(1.5, 150));
  const { total } = await boxOf(parent.raw(cost(1, 100)).raw(cost(1, 100)), fork).json(["report"]);
  expect(total).toMatchObject({ costUsd: 1, costSessions: 1, sessions: 2 });
});

test("what /branch copied stays its parent's, even where the parent goes on for longer", async () => {
  const parent = new Transcript("a").turns(undefined, 100);
  const branch = parent.fork("b");
  branch.lines = branch.lines.map((line) => line.replace(/}$/, ',"forkedFrom":{"sessionId":"a"}}'));
  const box = boxOf(parent.turns(undefined, 1, 1), branch.turns(undefined, 20));
  expect(outputs((await box.json(["report", "--by", "session"])).groups)).toEqual({ a: 102, b: 20 });
});

test("an observed ratio needs five sessions of each style on one model", async () => {
  const sessions = (style, counts) => counts.map((tokens) => new Transcript(`${style}${tokens}`).turns(style, tokens));
  const box = boxOf(...sessions(null, [800, 900, 1000, 1100, 1200]), ...sessions("Concise", [400, 450, 500, 550]));
  expect((await box.json(["report"])).observed).toEqual([]);
  const [observed] = (await box.write(filesOf(...sessions("Concise", [600]))).json(["report"])).observed;
  expect([observed.low, observed.ratio, observed.high].map((value) => value.toFixed(3))).toEqual([
    "0.294",
    "0.500",
    "0.850",
  ]);
  expect((await box.onstyle(["report"])).stdout).toMatch(
    /Observed against Default.*Concise +Tokens a turn +-50% +-71% to -15%.*onstyle compare/s,
  );
  const two = await box.write(filesOf(...sessions("Learning", [1, 2, 3, 4, 5]))).json(["report"]);
  expect(two.observed[0].high, "a second ratio widens the first").toBeGreaterThan(observed.high);
});

describe("output", () => {
  const hostile = '=1+1|<img src=x onerror="a()">*b*\x1b[2J';
  const box = boxOf(new Transcript("a").turns(hostile, 1_234_567), new Transcript("b").turns(undefined, 50));

  test("fits 60 columns with every figure", async () => {
    const { stdout } = await box.onstyle(["report", "--wide"], { env: { COLUMNS: "60" } });
    expect(stdout.split("\n").filter((line) => line.length > 60)).toEqual([]);
    expect(stdout).toMatch(/1,234,567.*#.*Quartiles.*Cache read.*is prose/s);
    expect(stdout).not.toContain("\x1b");
  });

  test("keeps a name as text in CSV, Markdown and HTML", async () => {
    expect((await box.onstyle(["report", "--csv"])).stdout).toContain(
      `"'=1+1|<img src=x onerror=""a()"">*b*?[2J",style,1,1,1234567`,
    );
    expect((await box.onstyle(["report", "--markdown"])).stdout).toContain(
      '| =1+1\\|&lt;img src=x onerror="a()"&gt;\\*b\\*?\\[2J |',
    );
    await box.onstyle(["report", "--html", "page.html"]);
    const { document } = parseHTML(box.read("proj/page.html"));
    expect(document.querySelectorAll("img, script, link, [src], [href]")).toHaveLength(0);
    expect(document.querySelectorAll("svg")).toHaveLength(2);
    expect(document.querySelector("td").textContent).toBe(hostile.replace("\x1b", "?"));
  });

  test("says where it looked when there is no history", async () => {
    const empty = new Box();
    expect(await empty.onstyle(["report"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`${empty.home}/.claude/projects`),
    });
  });

  test("ends quietly on a closed pipe", async () => {
    const { child, done } = box.start(cli("report"));
    child.stdout.destroy();
    expect(await done).toMatchObject({ status: 0, stderr: "" });
  });
});
