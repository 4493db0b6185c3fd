import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { runsToKeep } from "../../../src/core/comparison/experiment.ts";
import { roundsOf, schedule } from "../../../src/core/comparison/schedule.ts";

const planned = (changes = {}) => ({
  tasks: ["a", "b", "c", "d", "e", "f"].map((name) => ({ name, prompts: ["go"], expect: [], points: [] })),
  arms: [{ label: "default" }, { label: "Concise" }],
  repeats: 1,
  seed: 1,
  budgetUsd: 100,
  spentUsd: 0,
  assumedUsd: 0,
  judgeUsd: 0,
  runs: [],
  errors: [],
  ...changes,
});

/** `answer` gets the call's number and gives what differs from a run that passes for $1. */
async function play(experiment, answer = () => ({}), { jobs = 1, ...executor } = {}) {
  const log = { calls: 0, pauses: [], widest: 0 };
  let running = 0;
  const run = async (task, arm, _job, allowance) => {
    const own = answer(log.calls++, { task, arm, allowance });
    log.widest = Math.max(log.widest, ++running);
    await sleep(1);
    running--;
    return { outcome: own.cause ? "error" : "passed", costUsd: 1, replies: ["a reply"], ...own };
  };
  const pause = async (milliseconds) => void log.pauses.push(milliseconds);
  await schedule(experiment, { run, pause, isInterrupted: () => false, ...executor }, jobs, () => {});
  return { ...experiment, ...log };
}

test("a seed fixes the order, and each style goes first equally often", () => {
  const order = (seed) => roundsOf(planned({ seed })).map(({ task, arms }) => `${task.name} ${arms[0].label}`);
  expect(order(1)).toEqual(order(1));
  expect(order(1)).not.toEqual(order(2));
  expect(order(1).filter((round) => round.endsWith("default"))).toHaveLength(3);
});

test.each([1, 4, 16])("with %i jobs, a cap that just covers the runs stops none", async (jobs) => {
  const withinAllowance = (_, { allowance }) => (allowance.usd < 1 ? { cause: "budget" } : {});
  const result = await play(planned({ budgetUsd: 12 }), withinAllowance, { jobs });
  expect([result.runs.length, result.stopped, result.widest]).toEqual([12, undefined, Math.min(jobs, 6)]);
});

test.each([1, 4, 16])("with %i jobs, only one run passes the cap, and every paid run is kept", async (jobs) => {
  const result = await play(planned({ budgetUsd: 4.5 }), undefined, { jobs });
  expect([result.spentUsd, result.runs.length, result.stopped]).toEqual([5, 5, "the cap of $4.50 was reached"]);
});

test("a run of unknown cost counts at what is assumed for it", async () => {
  const result = await play(planned({ budgetUsd: 3 }), () => ({ outcome: "timeout", costUsd: null, assumedUsd: 2 }));
  expect(result).toMatchObject({ calls: 2, spentUsd: 0, assumedUsd: 4 });
});

test.each([
  ["api-error", 2, { calls: 14, pauses: [1000, 4000], stopped: undefined }],
  ["api-error", 3, { calls: 3, errors: [{}, {}, {}], stopped: expect.stringContaining("not answering") }],
  ["rate-limit", 1, { calls: 13, stopped: undefined }],
  ["rate-limit", 99, { calls: 3, pauses: [15_000, 45_000], stopped: expect.stringContaining("throttling") }],
  ["limit", 99, { calls: 1, stopped: expect.stringContaining("usage limit") }],
  ["login", 99, { calls: 1, stopped: expect.stringContaining("log in") }],
  ["refused", 99, { calls: 1, stopped: "why" }],
  ["machine", 1, { calls: 1, runs: [], errors: [], spentUsd: 1, stopped: "why" }],
  ["interrupted", 1, { calls: 1, runs: [], spentUsd: 1, stopped: "it was interrupted" }],
])("%s on the first %i calls", async (cause, times, expected) => {
  expect(await play(planned(), (call) => (call < times ? { cause, detail: "why" } : {}))).toMatchObject(expected);
});

test("throttling that Claude Code has already waited out for minutes is not waited out again", async () => {
  expect(await play(planned(), () => ({ cause: "rate-limit", waitedSeconds: 170 }))).toMatchObject({ calls: 1 });
});

test("a task that the API always fails does not keep a resume from the others", async () => {
  const { task: first } = roundsOf(planned())[0];
  const answer = (_, { task }) => (task.name === first.name ? { cause: "api-error" } : {});
  const { runs } = await play(await play(planned(), answer), answer);
  expect(runs.filter(({ outcome }) => outcome === "passed")).toHaveLength(10);
});

test("going on does the runs that are missing or ended in an error", async () => {
  const stopped = await play(planned(), (call) => (call === 5 ? { cause: "login" } : {}));
  expect(await play(stopped)).toMatchObject({ calls: 7, stopped: undefined, spentUsd: 13 });
});

test("where one job breaks, the others' runs are booked first and no more are started", async () => {
  const experiment = planned();
  const answer = (call) => {
    if (call === 2) throw new Error("the disk is full");
    return {};
  };
  await expect(play(experiment, answer, { jobs: 2 })).rejects.toThrow("the disk is full");
  const booked = experiment.spentUsd;
  await sleep(50);
  expect([booked, experiment.spentUsd]).toEqual([2, 2]);
});

test("after the tree has changed, a task is kept only with all its repeats", async () => {
  const stopped = await play(planned({ repeats: 2, budgetUsd: 14, fingerprint: "old" }));
  expect(["old", "new"].map((fingerprint) => runsToKeep(stopped, fingerprint).length)).toEqual([14, 4]);
});

test("a judge that has failed three times in a row is not paid again", async () => {
  const tasks = planned().tasks.map((task) => ({ ...task, points: ["a", "b", "c"] }));
  const ask = async () => ({ costUsd: 0.5, cause: "refused", detail: "why" });
  const result = await play(planned({ tasks, judgeModel: "m" }), undefined, { ask });
  expect(result).toMatchObject({ calls: 12, judgeUsd: 1.5, spentUsd: 13.5, judgeFault: "why" });
});
