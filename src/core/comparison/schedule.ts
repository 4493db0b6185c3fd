import { shuffle } from "simple-statistics";
import { seededRandom } from "../stats/random.ts";
import { messageOf } from "../text/failure.ts";
import {
  type Arm,
  capReached,
  countedPoints,
  type Experiment,
  finishedRuns,
  hasWorkLeft,
  INTERRUPTED,
  type Run,
  type Task,
  unjudgedRuns,
} from "./experiment.ts";
import { drawingOf, type JudgeQuestion, markingOf } from "./judge.ts";
import { fullTextOf } from "./pairs.ts";

// Which run goes next, and when to retry or stop. The executor does everything that touches the world.

/** What one call may spend. */
export interface Allowance {
  usd: number;
  /** Where calls run side by side, each reports its cost so far before a request, and ends if this says no. */
  mayGoOn?(spentUsd: number): boolean;
}

export interface Charge {
  /** Null where Claude Code was ended before it gave a figure. */
  costUsd: number | null;
  /** What then counts against the cap in its place. */
  assumedUsd?: number;
  isCostGuessed?: boolean;
  /** How long Claude Code waited between its own tries of a request. */
  waitedSeconds?: number;
  /** Why it gave no data. `machine` is a fault on our side, such as a full disk. */
  cause?:
    | "budget"
    | "login"
    | "limit"
    | "rate-limit"
    | "api-error"
    | "refused"
    | "interrupted"
    | "wrong-arm"
    | "machine";
  detail?: string;
}

export type Attempt = Omit<Run, "task" | "style" | "repeat"> & Charge;

export type Answered = Charge & { output?: unknown; model?: string };

export interface Executor {
  /** One task under one style, in a fresh session. Each job has a copy of its own. */
  run(task: Task, arm: Arm, job: number, allowance: Allowance): Promise<Attempt>;
  /** One call to the judge. */
  ask(question: JudgeQuestion<unknown>, job: number, allowance: Allowance): Promise<Answered>;
  pause(milliseconds: number): Promise<void>;
  isInterrupted(): boolean;
}

/** A task's arms, which run back to back. */
interface Round {
  task: Task;
  repeat: number;
  arms: Arm[];
}

/** Claude Code tries a request again by itself. These follow where it gave up within a minute. */
const RETRY_PAUSES_MS: Partial<Record<string, number[]>> = {
  "api-error": [1000, 4000],
  "rate-limit": [15_000, 45_000],
};
const LONG_WAIT_SECONDS = 60;
/** After this many failures in a row, the judge is not paid to fail again. */
const JUDGE_TRIES = 3;

/** Whichever arm goes first warms the prompt cache for the next, so each takes its turn at that. */
export function roundsOf({ tasks, arms, repeats, seed }: Experiment): Round[] {
  const random = seededRandom(seed);
  const order = shuffle(tasks, random);
  const offset = Math.floor(random() * arms.length);
  return Array.from({ length: repeats }, (_, repeat) =>
    order.map((task, position) => {
      const first = (offset + position + repeat) % arms.length;
      return { task, repeat: repeat + 1, arms: [...arms.slice(first), ...arms.slice(0, first)] };
    }),
  ).flat();
}

/** The causes that the next run would meet too. */
function reasonToStop({ cause, detail }: Charge, experiment: Experiment): string | undefined {
  if (cause === "interrupted") return INTERRUPTED;
  if (cause === "budget") return capReached(experiment);
  if (cause === "login")
    return `Claude Code could not log in (${detail}); run \`claude\` and /login, or check your API key`;
  if (cause === "limit") return `a usage limit was reached (${detail}); wait until it resets`;
  if (cause === "rate-limit") return `the API went on throttling (${detail}); wait a few minutes, or lower --jobs`;
  if (cause === "api-error") return `the API is not answering (${detail}); check your network and its status page`;
  return cause !== "refused" || finishedRuns(experiment).length === 0 ? cause && detail : undefined;
}

/** Makes a call under the cap and books its cost. Undefined where the comparison has stopped. */
type Spend = <Paid extends Charge>(start: (allowance: Allowance) => Promise<Paid>) => Promise<Paid | undefined>;

function underCap(experiment: Experiment, executor: Executor, jobs: number): Spend {
  /** The calls under way, with what each has spent so far. */
  const running = new Set<{ spentUsd: number; ended?: Promise<unknown> }>();
  let dearestUsd: number | undefined;
  const remainingUsd = (): number =>
    [...running].reduce(
      (left, call) => left - call.spentUsd,
      experiment.budgetUsd - experiment.spentUsd - experiment.assumedUsd,
    );

  return async (start) => {
    // A call starts beside others only once a run's cost is known, and while the cap has room for them all.
    while (running.size > 0 && remainingUsd() <= (dearestUsd ?? Infinity) * (running.size + 1))
      await Promise.race([...running].map(({ ended }) => ended));
    if (executor.isInterrupted()) experiment.stopped ??= INTERRUPTED;
    if (remainingUsd() <= 0) experiment.stopped ??= capReached(experiment);
    if (experiment.stopped) return undefined;

    const mayGoOn = (spentUsd: number): boolean => {
      call.spentUsd = spentUsd;
      return remainingUsd() > 0;
    };
    const call = { spentUsd: 0, ended: start({ usd: remainingUsd(), mayGoOn: jobs > 1 ? mayGoOn : undefined }) };
    running.add(call);
    // This wakes before those that wait for room, so they see the cost booked.
    const paid = await call.ended;
    running.delete(call);
    experiment.spentUsd += paid.costUsd ?? 0;
    experiment.assumedUsd += paid.assumedUsd ?? 0;
    if ("outcome" in paid && !paid.cause) dearestUsd = Math.max(dearestUsd ?? 0, paid.costUsd ?? paid.assumedUsd ?? 0);
    return paid;
  };
}

/** Does the runs that are missing, and records them in the experiment. `save` is called after every change. */
export async function schedule(
  experiment: Experiment,
  executor: Executor,
  jobs: number,
  save: () => void,
): Promise<void> {
  // A task that ended in an error goes last, so that it cannot stop every resume before the others have run.
  const troubled = new Set(experiment.runs.filter(({ outcome }) => outcome === "error").map(({ task }) => task));
  const isTroubled = ({ task }: Round): number => Number(troubled.has(task.name));
  Object.assign(experiment, { runs: finishedRuns(experiment), stopped: undefined, judgeFault: undefined });
  const spend = underCap(experiment, executor, jobs);
  const prepared = new Map<Task, Promise<void>>();
  let judgeFailures = 0;

  async function runArm({ task, repeat }: Round, arm: Arm, job: number): Promise<void> {
    const names = { task: task.name, style: arm.label };
    for (let tries = 0; ; tries++) {
      const attempt = await spend((allowance) => executor.run(task, arm, job, allowance));
      if (!attempt) return;
      const { cause, assumedUsd: _, waitedSeconds = 0, ...figures } = attempt;
      const isFault = cause !== undefined && cause !== "interrupted" && cause !== "budget" && cause !== "machine";
      const pause = waitedSeconds < LONG_WAIT_SECONDS ? RETRY_PAUSES_MS[cause ?? ""]?.[tries] : undefined;
      const retries = pause !== undefined;
      if (!retries) experiment.stopped ??= reasonToStop(attempt, experiment);
      if (isFault) experiment.errors.push({ ...names, message: attempt.detail ?? "" });
      if (!cause || (isFault && !retries)) experiment.runs.push({ ...names, repeat, ...figures });
      save();
      if (!retries) return;
      await executor.pause(pause);
    }
  }

  /** Undefined where the judge fails, which stops no run. */
  async function ask<Answer>(question: JudgeQuestion<Answer>, job: number): Promise<Answer | undefined> {
    if (!experiment.judgeModel || judgeFailures >= JUDGE_TRIES) return undefined;
    const paid = await spend((allowance) => executor.ask(question, job, allowance));
    if (!paid) return undefined;
    const answer = question.read(paid.output);
    experiment.judgeUsd += paid.costUsd ?? 0;
    experiment.isJudgeCostGuessed ||= paid.isCostGuessed;
    if (paid.model) experiment.judgedBy = [...new Set(experiment.judgedBy).add(paid.model)];
    // An answer that is merely of no use, as where a short reference has too few facts, is no sign of a broken judge.
    judgeFailures = paid.output ? 0 : judgeFailures + 1;
    if (paid.cause === "budget" || paid.cause === "interrupted" || paid.cause === "limit")
      experiment.stopped ??= reasonToStop(paid, experiment);
    else if (!answer) experiment.judgeFault = paid.detail ?? "it gave no usable answer";
    save();
    return answer;
  }

  /** A task's points are tried against its reference, or drawn from it. */
  async function settlePoints(task: Task, job: number): Promise<void> {
    if (task.reference === undefined || task.dropped) return;
    if (task.points.length > 0) {
      const marks = await ask(markingOf(task, task.reference), job);
      task.dropped = marks?.filter(({ mark }) => mark !== "present").map(({ point }) => point);
    } else {
      const points = await ask(drawingOf(task, task.reference), job);
      if (points) Object.assign(task, { points, dropped: [] });
    }
  }

  async function play(round: Round, job: number): Promise<void> {
    const { task, repeat, arms } = round;
    const isOwn = (run: Run): boolean => run.task === task.name && run.repeat === repeat;
    const prepare = (): unknown => prepared.get(task) ?? prepared.set(task, settlePoints(task, job)).get(task);
    // Points are fixed before any reply exists. Trying them against the reference can wait until there is one to mark.
    if (task.points.length === 0) await prepare();
    for (const arm of arms)
      if (!experiment.runs.some((run) => isOwn(run) && run.style === arm.label)) await runArm(round, arm, job);
    await prepare();
    if (countedPoints(task).length === 0) return;
    for (const run of unjudgedRuns(experiment).filter(isOwn)) {
      run.marks = fullTextOf(run).trim()
        ? await ask(markingOf(task, fullTextOf(run)), job)
        : task.points.map((_, index) => ({ point: index + 1, mark: "absent", quote: "" }));
      save();
    }
  }

  const rounds = roundsOf(experiment)
    .sort((a, b) => isTroubled(a) - isTroubled(b))
    .values();
  const working = Array.from({ length: jobs }, async (_, job) => {
    try {
      for (const round of rounds) await play(round, job);
    } catch (error) {
      experiment.stopped ??= messageOf(error);
      throw error;
    }
  });
  // Where one job breaks, the runs that the others have paid for still end and are booked.
  await Promise.allSettled(working);
  await Promise.all(working);
  if (!hasWorkLeft(experiment)) experiment.stopped = undefined;
}
