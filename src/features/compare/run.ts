import { basename } from "node:path";
import { sum } from "simple-statistics";
import { estimateOf, type Forecast, type Sample } from "../../core/comparison/estimate.ts";
import { COMPARISON_FORMAT, type Experiment, finishedRuns, runsToKeep } from "../../core/comparison/experiment.ts";
import { schedule } from "../../core/comparison/schedule.ts";
import { Failure } from "../../core/text/failure.ts";
import { spendingOf } from "../../core/usage/spending.ts";
import type { Context } from "../../system/context.ts";
import { realPath, statOf } from "../../system/disk/read.ts";
import { readTranscript } from "../../system/history/scan.ts";
import { projectFolderOf, transcriptsByAge } from "../../system/history/transcript-files.ts";
import { installedVersion, requireClaude } from "../../system/programs/run.ts";
import {
  closeExperiment,
  isRunning,
  loadExperiment,
  newWorker,
  saveExperiment,
  scratchParent,
} from "../../system/workspace/saved.ts";
import { interruptions } from "../../system/workspace/session.ts";
import { containmentFor, readSetUp, type SetUp } from "../../system/workspace/setup.ts";
import { fingerprintOf, sourceRootOf, takeSnapshot } from "../../system/workspace/snapshot.ts";
import { workspaceOf } from "../../system/workspace/workspace.ts";
import { ClaudeExecutor } from "./execute.ts";
import { bundledSuite, type PlanOptions } from "./plan.ts";

/** What the runs will start from, gathered before anything is copied or spent. */
export type Preparation = Forecast & { source: string; setUp: SetUp };

const stateOf = (source: string, { claudeVersion }: Experiment): string => `${fingerprintOf(source)} ${claudeVersion}`;

export async function resumed(context: Context, id: string | true, options: PlanOptions): Promise<Experiment> {
  const { budget, timeout, judge, judgeModel } = options;
  const saved = loadExperiment(context, id);
  if (saved.worker && isRunning(saved.worker))
    throw new Failure(`That comparison is still running, as process ${saved.worker.pid}.`);
  return {
    ...saved,
    format: COMPARISON_FORMAT,
    budgetUsd: budget ?? saved.budgetUsd,
    timeoutSeconds: timeout ?? saved.timeoutSeconds,
    judgeModel: judge === false ? undefined : (judgeModel ?? saved.judgeModel),
    claudeVersion: await installedVersion(context),
  };
}

export async function prepareRuns(context: Context, experiment: Experiment, jobs: number): Promise<Preparation> {
  const { dir, allow } = experiment;
  // The bundled project is its own root, whatever repository it happens to be installed under.
  const source = dir ? sourceRootOf(context, dir, scratchParent(context)) : `${bundledSuite(context)}/project`;
  const startedIn = dir ?? experiment.startedIn ?? realPath(context.cwd);
  const setUp = await readSetUp(context, experiment, startedIn);
  const folder = `${scratchParent(context)}/a-copy`;
  const root = `${folder}/${basename(source)}`;
  const finished = finishedRuns(experiment);
  const runs = finished.length > 0 ? runsToKeep(experiment, stateOf(source, experiment)) : [];
  return {
    jobs,
    source,
    setUp,
    containment: containmentFor(context, setUp, allow, { source, root, dir: root, folder }),
    staleRuns: finished.length - runs.length,
    estimate: estimateOf({ ...experiment, runs }, recentSamples(context, startedIn), jobs),
  };
}

/** Does the runs that are missing with the real Claude Code, and saves after each. */
export async function runComparison(
  context: Context,
  experiment: Experiment,
  prepared: Preparation,
  onSave: () => void,
): Promise<void> {
  const { source, setUp, jobs } = prepared;
  const host = { context, claude: requireClaude(context), version: experiment.claudeVersion, signal: interruptions() };
  const save = (): void => {
    saveExperiment(context, experiment);
    onSave();
  };
  const fingerprint = stateOf(source, experiment);
  const worker = newWorker(context);
  Object.assign(experiment, { runs: runsToKeep(experiment, fingerprint), fingerprint, worker });
  try {
    save();
    const snapshot = takeSnapshot(context, source, experiment, setUp.memory, `${worker.scratch}/snapshot`);
    const workspaces = Array.from({ length: jobs }, (_, job) =>
      workspaceOf(snapshot, `${worker.scratch}/run${job + 1}`),
    );
    await schedule(experiment, new ClaudeExecutor(host, experiment, setUp, workspaces), jobs, save);
  } finally {
    closeExperiment(context, experiment);
  }
}

const SESSIONS_SAMPLED = 12;
const MAX_SAMPLED_BYTES = 2 ** 26;

/** A run is a session's first turn. Its cost is taken to be its share of the session's output. */
function firstTurnOf(transcript: string): Sample[] {
  const session = readTranscript(transcript);
  const { parts, costUsd } = spendingOf(session);
  const first = parts.filter(({ turn }) => turn === parts[0]?.turn);
  const [own = 0, all = 0] = [first, parts].map((part) => sum(part.map(({ counts }) => counts.outputTokens)));
  if (!costUsd || own === 0) return [];
  const seconds = Math.max(...first.map(({ lastTime }) => lastTime)) - session.firstTime;
  return [{ costUsd: (costUsd * own) / all, seconds: Math.max(1, seconds) }];
}

function recentSamples(context: Context, dir: string): Sample[] {
  const recent = transcriptsByAge(projectFolderOf(context, dir)).slice(0, SESSIONS_SAMPLED);
  const readable = recent.filter(({ transcript }) => (statOf(transcript)?.size ?? 0) < MAX_SAMPLED_BYTES);
  return readable.flatMap(({ transcript }) => firstTurnOf(transcript));
}
