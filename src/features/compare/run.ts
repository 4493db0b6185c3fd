import { basename, resolve } from "node:path";
import { sum } from "simple-statistics";
import { filesOf } from "../../core/comparison/arms.ts";
import { estimateOf, type Forecast, type Sample } from "../../core/comparison/estimate.ts";
import {
  COMPARISON_FORMAT,
  type Experiment,
  finishedRuns,
  INTERRUPTED,
  runsToKeep,
} from "../../core/comparison/experiment.ts";
import { schedule } from "../../core/comparison/schedule.ts";
import { Failure } from "../../core/text/failure.ts";
import { isInside } from "../../core/text/path.ts";
import { spendingOf } from "../../core/usage/spending.ts";
import type { Context } from "../../system/context.ts";
import { physicalPath, realPath, statOf } from "../../system/disk/read.ts";
import { readTranscript } from "../../system/history/scan.ts";
import { projectFolderOf, transcriptsByAge } from "../../system/history/transcript-files.ts";
import { installedVersion, requireClaude } from "../../system/programs/run.ts";
import { fingerprintOf } from "../../system/workspace/fingerprint.ts";
import {
  closeExperiment,
  isRunning,
  loadExperiment,
  newWorker,
  savedPath,
  saveExperiment,
  scratchParent,
} from "../../system/workspace/saved.ts";
import { interruptions } from "../../system/workspace/session.ts";
import { containmentFor, readSetUp, type SetUp } from "../../system/workspace/setup.ts";
import { sourceRootOf, takeSnapshot } from "../../system/workspace/snapshot.ts";
import { workspaceOf } from "../../system/workspace/workspace.ts";
import { requireSamePlugins } from "./arms.ts";
import { ClaudeExecutor } from "./execute.ts";
import type { PlanOptions } from "./plan.ts";
import { bundledSuite } from "./tasks.ts";

/** What the runs will start from, gathered before anything is copied or spent. */
export type Preparation = Forecast & { source: string; setUp: SetUp };

const union = (...lists: (string[] | undefined)[]): string[] => [...new Set(lists.flatMap((list) => list ?? []))];

/** Notes files that we are to write, so that they are not taken for a change to the tree. Gives whether any is new. */
export function noteOutputs(experiment: Experiment, files: string[]): boolean {
  const before = experiment.outputs?.length ?? 0;
  const paths = files.map((file) => physicalPath(resolve(file)));
  experiment.outputs = union(experiment.outputs, experiment.dir === null ? [] : paths);
  return experiment.outputs.length > before;
}

/** The same for a comparison that is only shown. A later resume or round must know of its page too. */
export function saveOutputs(context: Context, experiment: Experiment, files: string[]): void {
  const isOurs = !experiment.worker && experiment.fingerprintTime && statOf(savedPath(context, experiment.id));
  const saved = isOurs ? loadExperiment(context, experiment.id) : undefined;
  if (saved && !saved.worker && noteOutputs(saved, files)) saveExperiment(context, saved);
}

/** Changes with the tree or Claude Code's version. It leaves out our outputs, and the arms' files where it always has. */
function stateOf(source: string, experiment: Experiment): string {
  const { arms, fingerprintTime = 0, claudeVersion } = experiment;
  const isNew = (path: string): boolean => isInside(source, path) && (statOf(path)?.ctimeMs ?? 0) > fingerprintTime;
  const paths = arms.flatMap(filesOf).map((path) => realPath(resolve(path)));
  experiment.armFiles = union(experiment.armFiles, paths.filter(isNew));
  const { hash, redirects } = fingerprintOf(source, union(experiment.outputs, experiment.armFiles));
  noteOutputs(experiment, redirects);
  return `${hash} ${claudeVersion}`;
}

/** A saved baseline stands for today only while nothing that it ran with has changed. */
function requireSameGround(experiment: Experiment, state: string, { configuredModel }: SetUp): void {
  const { against, fingerprint = "", claudeVersion, spansChange } = experiment;
  const refuse = (change: string): Failure =>
    new Failure(`The baseline of ${against} cannot be used again: ${change}. Compare again without --against.`);
  const version = fingerprint.split(" ")[1];
  if (experiment.configuredModel === undefined)
    throw refuse("an earlier onstyle saved it, with no record of its set-up");
  if (version !== String(claudeVersion)) throw refuse(`Claude Code has changed from ${version} to ${claudeVersion}`);
  if (experiment.configuredModel !== configuredModel)
    throw refuse(
      `the model or effort in your settings has changed from ${experiment.configuredModel} to ${configuredModel}`,
    );
  if (spansChange) throw refuse("the tree or Claude Code changed while it ran");
  if (fingerprint !== state) throw refuse("the tree has changed");
}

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
  const state = finished.length > 0 ? stateOf(source, experiment) : "";
  if (finished.length > 0) experiment.arms.forEach(requireSamePlugins);
  if (experiment.against) requireSameGround(experiment, state, setUp);
  const runs = runsToKeep(experiment, state);
  const { hooks, plugins, isSubscriber } = setUp;
  return {
    ...{ hooks, plugins, isSubscriber },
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
  const fingerprintTime = Date.now();
  const fingerprint = stateOf(source, experiment);
  const host = { context, claude: requireClaude(context), version: experiment.claudeVersion, signal: interruptions() };
  const save = (): void => {
    saveExperiment(context, experiment);
    onSave();
  };
  const worker = newWorker(context);
  const { configuredModel } = setUp;
  const runs = runsToKeep(experiment, fingerprint);
  const isSame = fingerprint === experiment.fingerprint && configuredModel === experiment.configuredModel;
  experiment.spansChange ||= runs.length > 0 && !isSame;
  Object.assign(experiment, { runs, fingerprint, fingerprintTime, configuredModel, worker });
  try {
    save();
    const snapshot = await takeSnapshot(
      context,
      source,
      experiment,
      setUp.memory,
      `${worker.scratch}/snapshot`,
      host.signal,
    );
    const workspaces = Array.from({ length: jobs }, (_, job) =>
      workspaceOf(snapshot, `${worker.scratch}/run${job + 1}`, host.signal),
    );
    await schedule(experiment, new ClaudeExecutor(host, experiment, setUp, workspaces), jobs, save);
  } catch (error) {
    if (error !== host.signal.reason) throw error;
    experiment.stopped = INTERRUPTED;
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
