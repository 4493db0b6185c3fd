import { describe, expect, test } from "vitest";
import { Box, styleFile } from "../../support/box.ts";
import { filesOf, Transcript } from "../../support/transcript.ts";

const boxOf = (...transcripts) => new Box(filesOf(...transcripts));
const outputs = (rows) => rows.map(({ name, outputTokens }) => [name, outputTokens]);
const on = (day, id, cwd?) => Object.assign(new Transcript(id, cwd), { clock: Date.UTC(2026, 9, day, 12) });
const costing = (transcript, totalCostUSD, outputTokens) =>
  transcript.raw({ type: "cost-state", totalCostUSD, modelUsage: { m: { outputTokens } } });

describe("a history with a switch", () => {
  const box = boxOf(
    costing(on(1, "aa").turns(undefined, 100, 101, 4000), 2, 4201),
    costing(on(2, "bb").turns(undefined, 900).turns("Concise", 300, 200), 1.5, 1400),
    on(3, "cc").turns("Explanatory", 2000),
  );
  const printed = async (...args) => (await box.onstyle(["report", ...args], { env: { COLUMNS: "80" } })).stdout;

  test.each([[[]], [["--wide"]], [["--by", "style,day"]], [["--style", "concise"]], [["--csv"]]])(
    "prints report %j",
    async (args) => expect(await printed(...args)).toMatchSnapshot(),
  );

  test("gives each cost to one row, or to none", async () => {
    expect(await box.json(["report"])).toMatchObject({
      styles: [
        { name: "default", costUsd: 2, sharedCostUsd: 1.5 },
        { name: "Explanatory", costUsd: null, sharedCostUsd: null },
        { name: "Concise", costUsd: null, sharedCostUsd: 1.5 },
      ],
      sharedCost: { usd: 1.5, sessions: 1 },
      total: { costUsd: 3.5, costSessions: 2 },
    });
  });

  test("groups by a pair, in the order given", async () => {
    const { groups } = await box.json(["report", "--by", "day,style", "--until", "2026-10-02"]);
    expect(groups.map(({ day, style, outputTokens }) => [day, style, outputTokens])).toEqual([
      ["2026-10-01", "default", 4201],
      ["2026-10-02", "default", 900],
      ["2026-10-02", "Concise", 500],
    ]);
    for (const by of ["day,day", "day,style,host", "month"])
      expect((await box.onstyle(["report", "--by", by])).status).toBe(2);
  });

  test("takes one style, by its name or its file, or one session", async () => {
    box.write({ "proj/draft.md": styleFile("name: Explanatory") });
    const total = async (...args) => (await box.json(["report", ...args])).total.outputTokens;
    const totals = [total("--style", "Default"), total("--style", "draft.md"), total("--session", "b")];
    expect(await Promise.all(totals)).toEqual([5101, 2000, 1400]);
  });
});

test("a turn's cost is over the sessions that lie wholly in its row, and its column comes last", async () => {
  const box = boxOf(
    costing(on(1, "whole").turns(undefined, 10, 10, 10, 10), 1, 40),
    costing(on(1, "switched").turns(undefined, 10).turns("Concise", 10), 5, 20),
    on(1, "open").turns(undefined, 10),
  );
  const { styles, total } = await box.json(["report"]);
  expect([...styles, total].map(({ costPerTurnUsd }) => costPerTurnUsd)).toEqual([0.25, null, 1]);
  const { stdout } = await box.onstyle(["report", "--by", "style,week", "--csv"]);
  expect(stdout).toMatch(/,to,style,week,costPerTurnUsd\n.*,default,2026-09-28,0.25\n/);
});

test("--by week goes by date, and names each week by its Monday", async () => {
  const box = boxOf(...[4, 5, 11, 12].map((day) => on(day, `s${day}`).turns(undefined, day)));
  expect(outputs((await box.json(["report", "--by", "week"])).groups)).toEqual([
    ["2026-09-28", 4],
    ["2026-10-05", 16],
    ["2026-10-12", 12],
  ]);
});

test("a count that is missing is unknown, and one that is partly missing is a lower bound", async () => {
  const box = boxOf(new Transcript("a").turns("Concise", 0, 0), new Transcript("b").turns(undefined, 100, 0));
  expect(await box.json(["report"])).toMatchObject({
    styles: [
      { outputTokens: 100, lowerBound: true, unfinishedTurns: 1 },
      { outputTokens: null, tokensPerTurn: null },
    ],
  });
  expect((await box.onstyle(["report"])).stdout).toMatch(/Default +1 +2 +>=50 +#+ +>=100\nConcise +1 +2 +\? +\?\s/);
});

test("one repository is one project, in any worktree and any home folder", async () => {
  const box = new Box();
  await box.git("init -q && git commit -q --allow-empty -m first && git worktree add -q ../tree");
  const folders = [box.proj, box.path("tree"), `${box.proj}/.claude/worktrees/gone`];
  const homes = ["/Users/one/app", box.path("home/app"), "/home/two/app/.claude/worktrees/x", "/srv/app"];
  box.write(
    filesOf(...[...folders, ...homes].map((cwd, index) => on(1, `s${index}`, cwd).turns(undefined, 2 ** index))),
  );
  expect(outputs((await box.json(["report", "--by", "project"])).groups)).toEqual([
    ["/srv/app", 64],
    [box.path("home/app"), 56],
    [box.proj, 7],
  ]);
  expect((await box.json(["report", "--project", "."], { cwd: "tree" })).total.outputTokens).toBe(7);
});

test("the worktrees of a bare repository are one project too", async () => {
  const box = new Box();
  await box.git("init -q && git commit -q --allow-empty -m first && git clone -q --bare . ../app.git");
  await box.git("worktree add -q ../one && git worktree add -q ../two", "app.git");
  box.write(filesOf(...["one", "two"].map((tree) => on(1, tree, box.path(tree)).turns(undefined, 5))));
  expect(outputs((await box.json(["report", "--by", "project"])).groups)).toEqual([[box.path("app"), 10]]);
});

test("a store that cannot be written is an error, after the whole report", async () => {
  const box = boxOf(new Transcript().turns(undefined, 5)).write({ "home/.claude/onstyle": "not a folder" });
  const { status, stdout, stderr } = await box.onstyle(["report", "--json"]);
  expect([status, JSON.parse(stdout).total.outputTokens]).toEqual([1, 5]);
  expect(stderr).toBe(`onstyle: ${JSON.parse(stdout).storeError}\n`);
});

test("--by version splits a style by its text, and sets each text against the one before", async () => {
  const under = (day, prompt, counts) =>
    counts.map((tokens) =>
      on(day, `${prompt}${tokens}`)
        .prompt()
        .attach({ type: "output_style_instructions", style: { name: "Team", prompt } })
        .reply(tokens),
    );
  const box = boxOf(
    ...under(1, "long", [400, 450, 500, 550, 600]),
    ...under(2, "longer", [800, 900, 1000, 1100, 1200]),
  );
  const { groups, edits, styles } = await box.json(["report", "--by", "version"]);
  expect([styles.length, ...groups.map(({ from, outputTokens }) => [from, outputTokens])]).toEqual([
    1,
    ["2026-10-01", 2500],
    ["2026-10-02", 5000],
  ]);
  expect(edits).toMatchObject([{ style: groups[1].version, baseline: groups[0].version, ratio: 2 }]);
});

test("an advisor's output is in the total, and in no style", async () => {
  const transcript = new Transcript().turns("Concise", 490);
  const advice = '"iterations":[{"type":"advisor_message","model":"wise","input_tokens":9,"output_tokens":7000}]';
  const box = new Box({ [transcript.path]: transcript.text.replace('"iterations":[]', advice) });
  expect(await box.json(["report"])).toMatchObject({
    styles: [{ outputTokens: 490 }],
    subagents: { outputTokens: 0 },
    advisor: { outputTokens: 7000 },
    total: { outputTokens: 7490, tokensPerTurn: { mean: 490 } },
  });
});

test("an old history gets its share of prose, a line on `unknown`, and no column of unknowns", async () => {
  const old = Object.assign(new Transcript(), { version: "2.1.50" })
    .prompt()
    .reply(100, { text: "x".repeat(24) });
  const box = new Box(filesOf(old));
  const { stdout } = await box.onstyle(["report"]);
  expect(stdout).toMatch(/Prose +About 6% of the output.*\nunknown +Claude Code before/);
  expect(stdout).not.toMatch(/Cost|\?/);
  expect((await box.json(["report"])).total).toHaveProperty("costUsd", null);
});
