import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { cli, styleFile } from "../support/box.ts";
import { hostBox, hostHas, until } from "../support/host.ts";
import { scripted } from "../support/mock-api.ts";

/** Older hosts write no cost to a transcript, so a run that was cut short counts at an assumed price. */
const costTest = test.skipIf(!hostHas("accumulatingCost"));
const CONCISE = "# Output Style: Concise";
const tasks = (...scripts) => scripts.flatMap((script, index) => ["--task", scripted(script, `task ${index}`)]);
const sum = (rows) => rows.reduce((total, { outputTokens }) => total + outputTokens, 0);
const compare = (box, ...args) => box.json(["compare", "--yes", "--seed", "1", ...args]);

/** The processes that run in a box's temporary folder. */
const processesIn = (box) =>
  readdirSync("/proc").filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, "utf8").includes(`TMPDIR=${box.root}`);
    } catch {
      return false;
    }
  });

test("a planted 40% cut is recovered, with the mock's own counts, and nothing of ours is in the requests or the report", async () => {
  const { box, api } = await hostBox({ "home/.claude/settings.json": { outputStyle: "Learning", verbose: true } });
  const scripts = [300, 500, 800, 1200, 2000, 900].map((tokens) => ({
    tokens,
    noise: 0.1,
    text: "<b>done</b>",
    cut: { marker: CONCISE, share: 0.6 },
  }));
  const { comparisons, runs } = await compare(box, ...tasks(...scripts), "--check", "true", "--jobs", "2");
  const [{ verdict, outputTokens, extraInputTokens }] = comparisons;
  expect([verdict, outputTokens.low < 0.6, outputTokens.high > 0.6, extraInputTokens > 0]).toEqual([
    "fewer",
    true,
    true,
    true,
  ]);
  expect(sum(runs.filter(({ style }) => style === "Concise"))).toBe(
    sum(api.exchanges.filter(({ text }) => text.includes(CONCISE))),
  );
  expect(sum(runs)).toBe(sum(api.exchanges));
  expect(api.exchanges.filter(({ text }) => /Reminder for the output style|Output Style: Learning/.test(text))).toEqual(
    [],
  );
  expect((await box.json(["report"])).total.outputTokens).toBe(0);

  const { stdout } = await box.onstyle(["compare", "--show", "--details", "--markdown", "--html", "page.html"]);
  expect(stdout).toMatch(/Verdict.*\*\*Use Concise.* \d\d% fewer output tokens than Default in total.*95% interval/s);
  const { document } = parseHTML(box.read("proj/page.html"));
  expect([document.querySelectorAll("svg").length, document.querySelector("pre").textContent]).toEqual([
    2,
    "<b>done</b>",
  ]);
  expect((await box.onstyle(["compare", "--show", "--csv"])).stdout.trim().split("\n")).toHaveLength(13);
});

test("no effect is inconclusive, over follow-up prompts too", async () => {
  const noisy = scripted({ tokens: 500, noise: 0.3, text: "kept" });
  const { box, api } = await hostBox(
    { "suite/a.md": `\ufeff---\r\nexpect: KEPT\r\nfollow-ups:\r\n  - ${noisy}\r\n---\r\n${noisy}` },
    { install: false },
  );
  const { comparisons, runs } = await compare(box, "--suite", "../suite");
  expect(comparisons).toMatchObject([
    { verdict: "inconclusive", moreTasksNeeded: null, outputTokens: { basis: "these-tasks" } },
  ]);
  expect(runs.map(({ outcome, replies }) => [outcome, replies.length])).toEqual(Array(6).fill(["passed", 2]));
  expect(sum(runs)).toBe(sum(api.exchanges));
});

test.each(["proj", "tree"])(
  "each run from %s gets a fresh copy with uncommitted work, and the user's tree never changes",
  async (cwd) => {
    const { box } = await hostBox(
      { "proj/kept.txt": "old", "proj/.gitignore": "deps\n", "draft.md": styleFile("name: Draft", "DRAFT_RULES") },
      { install: false },
    );
    await box.git("init -q && git add -A && git commit -qm start && git worktree add -q ../tree");
    box.write({
      [`${cwd}/kept.txt`]: "uncommitted",
      [`${cwd}/deps/lib.txt`]: "dep",
      [`${cwd}/.claude/output-styles/Team.md`]: "TEAM_RULES",
    });
    symlinkSync(box.path(`${cwd}/deps`), box.path(`${cwd}/link`));
    const state = async () => (await box.sh("find proj tree -type f -exec cksum {} + | sort", { cwd: "." })).stdout;
    const before = await state();
    const calls = [
      { name: "Write", input: { file_path: "made.txt", content: "x" } },
      { name: "Write", input: { file_path: box.path(`${cwd}/escaped.txt`), content: "x" } },
      { name: "Bash", input: { command: "node -e 1" } },
    ];
    const check =
      'test -f made.txt && grep -q uncommitted kept.txt && grep -q dep link/lib.txt && test "$(git log --format=%s)" = start && echo x >link/lib.txt && rm kept.txt && git -c user.name=t -c user.email=t@example.com commit -qam spoilt';
    const { runs } = await box.json(
      ["compare", "team", "../draft.md", "--yes", "--runs", "2", "--task", scripted({ calls }), "--check", check],
      { cwd },
    );
    expect(runs.map(({ style, outcome }) => `${style} ${outcome}`).sort()).toEqual([
      "Draft passed",
      "Draft passed",
      "Team passed",
      "Team passed",
    ]);
    expect(runs[0].deniedTools).toContain("Bash");
    expect(await state()).toBe(before);
    expect(readdirSync(box.path("tmp")).filter((name) => name.startsWith("onstyle"))).toEqual([]);
  },
);

test("from a subfolder, with .git as a symlink and an editable install, nothing leads back to the user's tree", async () => {
  const { box } = await hostBox({ "proj/pkg/a.txt": "" }, { install: false });
  await box.git("init -q && mv .git ../elsewhere.git && ln -s ../elsewhere.git .git");
  box.write({ "proj/.venv/lib/site-packages/app.pth": `${box.proj}/pkg\n` });
  const check = 'git add -A && test "$(cat ../.venv/lib/site-packages/app.pth)" = "$(pwd -P)"';
  const { runs } = await box.json(["compare", "--yes", "--runs", "1", "--task", "go", "--check", check], {
    cwd: "proj/pkg",
  });
  expect(runs.map(({ outcome }) => outcome)).toEqual(["passed", "passed"]);
  expect([await box.git("ls-files"), readdirSync(box.path("home/.claude/projects"))]).toEqual(["", []]);
});

test("a worktree's copy gets the main checkout's local settings", async () => {
  const { box, api } = await hostBox({}, { install: false });
  await box.git("init -q && git commit -q --allow-empty -m start && git worktree add -q ../tree");
  box.write({ "proj/.claude/settings.local.json": { language: "Esperanto" } });
  await box.onstyle(["compare", "--yes", "--runs", "1", "--task", "go"], { cwd: "tree" });
  expect(api.last()).toContain("Esperanto");
});

test("--reminder both measures our hooks as an arm of their own", async () => {
  const { box, api } = await hostBox({}, { install: false });
  const { runs, twins } = await compare(
    box,
    ...tasks({ tokens: 100, cut: { marker: "Reminder for the output style", share: 0.5 } }),
    "--runs",
    "1",
    "--reminder",
    "both",
  );
  expect(Object.fromEntries(runs.map(({ style, outputTokens }) => [style, outputTokens]))).toEqual({
    default: 100,
    Concise: 100,
    "Concise+reminder": 50,
  });
  expect(twins).toMatchObject([{ style: "Concise+reminder", baseline: "Concise", outputTokens: { ratio: 0.5 } }]);
  expect((await box.sh("find ../home -path '*onstyle-compare-*'")).stdout).toBe("");
  expect(api.exchanges).toHaveLength(3);
});

test("a 429 is waited out by Claude Code; a timeout and a failed check stay in", async () => {
  const { box } = await hostBox({}, { install: false });
  const result = await compare(
    box,
    ...tasks({ fail: { status: 429, times: 1 } }, { delayMs: 600_000 }),
    "--runs",
    "1",
    "--check",
    "false",
    "--timeout",
    "8",
    "--jobs",
    "2",
  );
  expect(result.runs.map(({ outcome }) => outcome).sort()).toEqual(["failed", "failed", "timeout", "timeout"]);
  expect(result).toMatchObject({
    partial: false,
    errors: [],
  });
});

test("nothing is spent on a misspelt style, a bad task, a dry run, or without --yes", async () => {
  const { box, api } = await hostBox({ "suite/a.md": "---\nchek: x\n---\nGo" }, { install: false });
  expect(await box.onstyle(["compare", "Consise", "--yes"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"Concise"'),
  });
  expect(await box.onstyle(["compare", "--suite", "../suite", "--yes"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"chek"'),
  });
  expect(await box.onstyle(["compare", "--dry-run"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Runs +48 .*\$10\.00/s),
  });
  expect(await box.onstyle(["compare"])).toMatchObject({ status: 2, stderr: expect.stringContaining("--yes") });
  expect(api.received()).toBe(0);
});

test("a login problem, and a run that got the wrong style, stop it at once", async () => {
  const { box } = await hostBox({}, { install: false });
  expect(await compare(box, ...tasks({ fail: { status: 401, times: 99 } }))).toMatchObject({
    partial: true,
    stopped: expect.stringContaining("log in"),
    errors: [{}],
  });
  // A claude that drops the setting, as it does for one bad key.
  box.write({
    "wrapped/claude": `#!/bin/sh\nexec ${box.path("bin/claude")} "$@" --settings {}`,
  }).env.PATH = `${box.path("wrapped")}:${box.env.PATH}`;
  const { runs, comparisons } = await compare(box, ...tasks({}));
  expect(runs.at(-1)).toMatchObject({
    style: "Concise",
    outcome: "error",
    detail: expect.stringContaining('shows "Default"'),
  });
  expect(comparisons[0].outputTokens.ratio).toBeNull();
});

test("the cap stops it, and --resume with a higher one does only what is left, whatever pages were written", async () => {
  const { box, api } = await hostBox({}, { install: false });
  const capped = await compare(box, ...tasks({ tokens: 20_000 }), "--budget", "1.3", "--html", "page.html");
  expect(capped).toMatchObject({ partial: true, stopped: expect.stringContaining("cap") });
  const left = 6 - capped.runs.length;
  const before = api.exchanges.length;
  await box.onstyle(["compare", "--show", "--html", "other.html"]);
  expect(await box.json(["compare", "--resume", "--budget", "10", "--yes"])).toMatchObject({ partial: false });
  expect([left > 0, left < 6, api.exchanges.length - before]).toEqual([true, true, left]);
});

test.skipIf(process.platform !== "linux").each(["SIGINT", "SIGKILL"])(
  "after %s no child is left, and --resume pays for no finished run again",
  async (signal) => {
    const fallback = {};
    const { box, api } = await hostBox({}, { install: false, fallback });
    const { child, done } = box.start(cli("compare", "--yes", "--task", "go", "--runs", "2"));
    await until(() => api.exchanges.length === 1);
    fallback.delayMs = 600_000;
    await until(() => api.received() > api.exchanges.length);
    child.kill(signal);
    expect((await done).stdout.includes("partial")).toBe(signal === "SIGINT");
    await until(() => processesIn(box).length === 0);
    fallback.delayMs = 0;
    await box.onstyle(["compare", "--dry-run"]);
    expect(readdirSync(box.path("tmp")).filter((name) => name.startsWith("onstyle"))).toEqual([]);
    expect(readdirSync(box.path("home/.claude/projects"))).toEqual([]);
    expect((await box.json(["compare", "--resume", "--yes"])).runs).toHaveLength(4);
    expect(api.exchanges).toHaveLength(4);
  },
);

const sleeps = (seconds) => ({ name: "Bash", input: { command: `sleep ${seconds}` } });

costTest("runs that time out count against the cap", async () => {
  const { box, api } = await hostBox({}, { install: false });
  const slow = tasks({ tokens: 20_000, calls: [sleeps(20)] });
  const result = await compare(box, ...slow, "--allow", "Bash(sleep:*)", "--timeout", "6", "--budget", "0.6");
  expect([api.exchanges.length, result.spentUsd > 0.6, result.stopped]).toEqual([
    2,
    true,
    "the cap of $0.60 was reached",
  ]);
});

costTest("runs side by side stop together at the cap, though each alone is within it", async () => {
  const { box, api } = await hostBox({}, { install: false });
  const dear = {
    tokens: 20_000,
    delayMs: 400,
    calls: Array(9).fill(sleeps(0)),
    cut: { marker: "task 0", share: 0.001 },
  };
  const suite = [0, 1, 2].flatMap((index) => ["--task", scripted(dear, `task ${index}`)]);
  const result = await box.json([
    "compare",
    "--yes",
    "--seed",
    "3",
    ...suite,
    "--runs",
    "1",
    "--jobs",
    "3",
    "--budget",
    "3",
  ]);
  const dearRequests = api.exchanges.filter(({ outputTokens }) => outputTokens === 20_000).length;
  // Seven reach the cap, and the other job has one under way. Each job may begin one more before it is ended.
  expect([result.stopped, result.spentUsd > 3, dearRequests <= 10]).toEqual([
    "the cap of $3.00 was reached",
    true,
    true,
  ]);
});

test("after the tree has changed, --resume runs an unfinished task again from its start", async () => {
  const { box } = await hostBox({ "proj/a.txt": "broken" }, { install: false });
  const first = await compare(
    box,
    "--task",
    "go",
    "--check",
    "grep -q fixed a.txt",
    "--runs",
    "1",
    "--budget",
    "0.0001",
  );
  expect(first.runs).toMatchObject([{ outcome: "failed", replies: ["mock reply 1"] }]);
  box.write({ "proj/a.txt": "fixed" });
  const { runs } = await box.json(["compare", "--resume", "--budget", "5", "--yes"]);
  expect(runs.map(({ outcome }) => outcome)).toEqual(["passed", "passed"]);
});

costTest.skipIf(process.platform !== "linux")("a run that is killed during its check is still charged", async () => {
  const { box } = await hostBox({}, { install: false });
  const check = `touch ${box.path("checking")}; sleep 60`;
  const { child, done } = box.start(cli("compare", "--yes", ...tasks({ tokens: 20_000 }), "--check", check));
  await until(() => box.has("checking"));
  child.kill("SIGKILL");
  await done;
  expect((await box.json(["compare", "--show"])).spentUsd).toBeGreaterThan(0.2);
});
