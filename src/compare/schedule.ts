import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startOf } from "../claude/process.ts";
import { COMPARE_PREFIX } from "../claude/transcript-files.ts";
import { realPath } from "../disk/read.ts";
import { Failure } from "../text/failure.ts";
import { type Attempt, attempt, type Job } from "./execute.ts";
import { type Arm, capReached, type Experiment, finishedRuns, plannedRuns, saveExperiment } from "./experiment.ts";
import { bundledSuite, type Round, roundsOf } from "./plan.ts";
import { removeTree } from "./tree.ts";
import { sourceRootOf, takeSnapshot, Workspace } from "./workspace.ts";

const RETRY_PAUSES_MS = [1000, 4000];

export interface Session {
  claude: string;
  jobs: number;
  signal: AbortSignal;
  onProgress(experiment: Experiment): void;
}

/** The bundled project is its own root, whatever repository it happens to be installed under. */
export const sourceOf = ({ dir }: Experiment): string =>
  dir ? sourceRootOf(dir, tmpdir()) : `${bundledSuite()}/project`;

/** A run that was cut short reports no cost, so the cap takes it for as dear as the dearest. */
function remainingUsd({ budgetUsd, spentUsd, runs }: Experiment): number {
  const dearest = runs.reduce((most, { costUsd }) => Math.max(most, costUsd ?? 0), 0);
  return budgetUsd - spentUsd - dearest * runs.filter(({ costUsd }) => costUsd === null).length;
}

/** The causes that the next run would meet too. */
function reasonToStop({ cause, detail }: Attempt, experiment: Experiment): string | undefined {
  if (cause === "interrupted") return "it was interrupted";
  if (cause === "budget") return capReached(experiment);
  if (cause === "login")
    return `Claude Code could not log in (${detail}); run \`claude\` and /login, or check your API key`;
  return cause === "wrong-style" || (cause === "refused" && finishedRuns(experiment).length === 0) ? detail : undefined;
}

async function runArm({ task, repeat }: Round, arm: Arm, job: Job, session: Session): Promise<void> {
  const { experiment, signal } = job;
  const names = { task: task.name, style: arm.label };
  for (const pause of [...RETRY_PAUSES_MS, undefined]) {
    if (signal.aborted) experiment.stopped ??= "it was interrupted";
    if (remainingUsd(experiment) <= 0) experiment.stopped ??= capReached(experiment);
    if (experiment.stopped) return;
    const result = await attempt(task, arm, remainingUsd(experiment) / session.jobs, job);
    const { cause, ...figures } = result;
    const isFault = cause !== undefined && cause !== "interrupted" && cause !== "budget";
    const retries = cause === "api-error" && pause !== undefined;
    experiment.spentUsd += result.costUsd ?? 0;
    experiment.stopped ??= reasonToStop(result, experiment);
    if (isFault) experiment.errors.push({ ...names, message: result.detail ?? "" });
    if (!cause || (isFault && !retries)) experiment.runs.push({ ...names, repeat, ...figures });
    saveExperiment(experiment);
    session.onProgress(experiment);
    if (!retries) return;
    await sleep(pause, undefined, { signal }).catch(() => undefined);
  }
}

/** Refuses a comparison that is still running, and clears up after one that was killed. */
export function takeOver(experiment: Experiment): void {
  const { worker } = experiment;
  if (worker?.started && startOf(worker.pid) === worker.started)
    throw new Failure(`That comparison is still running, as process ${worker.pid}.`);
  if (worker && basename(worker.scratch).startsWith(COMPARE_PREFIX)) removeTree(worker.scratch);
}

/** Does the runs that are missing, and saves after each. */
export async function runExperiment(experiment: Experiment, session: Session): Promise<void> {
  const source = sourceOf(experiment);
  const scratch = mkdtempSync(`${realPath(tmpdir())}/${COMPARE_PREFIX}`);
  experiment.runs = finishedRuns(experiment);
  experiment.stopped = undefined;
  experiment.worker = { pid: process.pid, started: startOf(process.pid), scratch };
  try {
    saveExperiment(experiment);
    session.onProgress(experiment);
    const snapshot = takeSnapshot(experiment.dir ?? source, source, scratch);
    const done = new Set(experiment.runs.map(({ task, style, repeat }) => JSON.stringify([task, style, repeat])));
    const rounds = roundsOf(experiment).values();
    const work = async (index: number): Promise<void> => {
      const job = {
        claude: session.claude,
        signal: session.signal,
        experiment,
        workspace: new Workspace(snapshot, `${scratch}/run${index + 1}`),
      };
      for (const round of rounds) {
        for (const arm of round.arms)
          if (!done.has(JSON.stringify([round.task.name, arm.label, round.repeat])))
            await runArm(round, arm, job, session);
      }
    };
    await Promise.all(Array.from({ length: session.jobs }, (_, index) => work(index)));
    if (finishedRuns(experiment).length === plannedRuns(experiment)) experiment.stopped = undefined;
  } finally {
    removeTree(scratch);
    experiment.worker = undefined;
    saveExperiment(experiment);
  }
}
