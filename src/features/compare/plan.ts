import { randomInt } from "node:crypto";
import { resolve } from "node:path";
import { RULE } from "../../core/comparison/containment.ts";
import {
  type Arm,
  COMPARISON_FORMAT,
  type Experiment,
  plannedRuns,
  type Task,
} from "../../core/comparison/experiment.ts";
import { type PassedOver, taskOf, whyNotAlone } from "../../core/comparison/replay.ts";
import { TASKS_TO_GENERALISE } from "../../core/stats/interval.ts";
import { obstacleTo } from "../../core/style/resolve.ts";
import { DEFAULT, displayName, type Style } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { plural } from "../../core/text/numbers.ts";
import { fileName, shortPath } from "../../core/text/path.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { readText, realPath } from "../../system/disk/read.ts";
import { projectFolderOf, transcriptsByAge } from "../../system/history/transcript-files.ts";
import { turnsIn } from "../../system/history/turns.ts";
import { projectRoot, repositoryOf } from "../../system/host/repository.ts";
import { findStyle, meansFile, resolveHere } from "../../system/styles/find.ts";
import { readStyleFile } from "../../system/styles/first-read.ts";
import { checkoutHistory, hasCommit } from "../../system/workspace/git.ts";
import { readSuite, tasksFrom } from "./tasks.ts";

export interface PlanOptions {
  task?: string[];
  check?: string[];
  suite?: string;
  replay?: number;
  drop?: string[];
  runs?: number;
  model?: string;
  effort?: string;
  allow?: string[];
  budget?: number;
  timeout?: number;
  seed?: number;
  judge?: boolean;
  judgeModel?: string;
  reminder?: "off" | "on" | "both";
}

const DEFAULT_BUDGET_USD = 10;
const DEFAULT_TIMEOUT_SECONDS = 600;
const DEFAULT_JUDGE = "haiku";
const MAX_RUNS = 10_000;

export const bundledSuite = (context: Context): string => `${context.bundleDir}/suite`;

async function armFor(context: Context, styles: Style[], word: string): Promise<Omit<Arm, "reminder">> {
  const draft = meansFile(styles, word) ? readStyleFile(word) : undefined;
  const style = draft?.style ?? findStyle(context, styles, word);
  const name = style?.name ?? DEFAULT;
  // A draft has no name to resolve yet; whatever overrides a built-in overrides it too.
  const probe = draft ? "Explanatory" : name;
  const obstacle = obstacleTo(
    probe,
    await resolveHere(context, ["--settings", JSON.stringify({ outputStyle: probe })]),
  );
  if (obstacle) throw new Failure(`${quoted(displayName(name))} cannot be compared here: ${obstacle}.`);
  const file = style?.file
    ? { path: style.file, text: draft?.text ?? readText(style.file) ?? "", isDraft: draft !== undefined }
    : undefined;
  const label = draft && styles.some((known) => known.name === name) ? word : name;
  return { label, name, file, replyRules: style?.rules?.reply };
}

async function armsFor(context: Context, styles: Style[], words: string[], { reminder }: PlanOptions): Promise<Arm[]> {
  const arms: Arm[] = [];
  const isTaken = (label: string): boolean => arms.some((arm) => arm.label === label);
  // One style alone is set against Default.
  for (const word of words.length > 1 ? words : [DEFAULT, words[0] ?? "Concise"]) {
    const arm = await armFor(context, styles, word);
    if (isTaken(arm.label) && arm.file?.isDraft) arm.label = word;
    if (isTaken(arm.label))
      throw new Failure(
        `${quoted(displayName(arm.label))} would be compared with itself. Name two different styles.`,
        2,
      );
    arms.push({ ...arm, reminder: reminder === "on" });
    if (reminder === "both" && arm.name !== DEFAULT)
      arms.push({ ...arm, label: `${arm.label}+reminder`, reminder: true });
  }
  return arms;
}

/** The tasks that the options ask for, less those that --drop names. */
export async function gatherTasks(context: Context, options: PlanOptions): Promise<Replay> {
  const { task, check, suite, replay, drop = [] } = options;
  if (check && !task) throw new Failure("--check goes with --task. A suite has its checks in its frontmatter.", 2);
  const replayed = replay ? await replayOf(context, realPath(context.cwd), replay) : undefined;
  const tasks =
    replayed?.tasks ?? (task ? tasksFrom(task, check) : readSuite(suite ?? `${bundledSuite(context)}/tasks`));
  const unknown = drop.find((name) => !tasks.some((known) => known.name === name));
  if (unknown !== undefined) throw new Failure(`No task is named ${quoted(unknown)}. --dry-run lists their names.`, 2);
  const kept = tasks.filter(({ name }) => !drop.includes(name));
  for (const { name, commit } of replay ? [] : kept)
    if (commit && !(await hasCommit(context, projectRoot(context.cwd), commit)))
      throw new Failure(
        `The task ${quoted(name)} starts from commit ${commit}, which this repository lacks. Fetch it.`,
      );
  return { tasks: kept, passedOver: replayed?.passedOver ?? [] };
}

/** Validates everything, and spends nothing. */
export async function planExperiment(
  context: Context,
  words: string[],
  tasks: Task[],
  options: PlanOptions,
): Promise<Experiment> {
  if (tasks.length === 0) throw new Failure("Every task was dropped. Keep at least one.", 2);
  const malformed = options.allow?.find((rule) => !RULE.test(rule));
  if (malformed !== undefined)
    throw new Failure(`--allow ${quoted(malformed)} is not a permission rule. Write one like "Bash(npm test)".`, 2);
  const { styles, launch } = await resolveHere(context);
  const isBundled = !options.task && !options.suite && !options.replay;
  const experiment: Experiment = {
    format: COMPARISON_FORMAT,
    id: new Date().toISOString().replace(/[-:Z]/g, "").replace(/[T.]/g, "-"),
    dir: isBundled ? null : launch.dir,
    startedIn: launch.dir,
    suiteDir: options.suite && resolve(options.suite),
    tasks,
    arms: await armsFor(context, styles, words, options),
    // More tasks beat more repeats, but a few tasks have no interval without repeats.
    repeats: options.runs ?? (tasks.length >= TASKS_TO_GENERALISE ? 1 : 3),
    seed: options.seed ?? randomInt(1_000_000),
    model: options.model,
    effort: options.effort,
    judgeModel: options.judge === false ? undefined : (options.judgeModel ?? DEFAULT_JUDGE),
    judgeUsd: 0,
    allow: options.allow ?? [],
    budgetUsd: options.budget ?? DEFAULT_BUDGET_USD,
    timeoutSeconds: options.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    claudeVersion: launch.version,
    runs: [],
    errors: [],
    spentUsd: 0,
    assumedUsd: 0,
  };
  if (plannedRuns(experiment) > MAX_RUNS)
    throw new Failure(`That is ${plural(plannedRuns(experiment), "run")}, and the limit is 10,000. Lower --runs.`, 2);
  return experiment;
}

interface Replay {
  tasks: Task[];
  passedOver: PassedOver[];
}

/** Tasks from the opening prompts of the latest sessions that were started in a folder. */
async function replayOf(context: Context, dir: string, count: number): Promise<Replay> {
  const root = repositoryOf(dir)?.root;
  if (!root) throw new Failure("--replay runs each prompt at its own commit. Run it inside a git repository.");
  const commitAt = await checkoutHistory(context, root);
  const { tasks, passedOver }: Replay = { tasks: [], passedOver: [] };

  const read = (transcript: string): Task | string => {
    const [opening] = turnsIn(transcript);
    if (!opening) return "no answered prompt can be read in it";
    // Different paths can share one transcript folder.
    if (opening.cwd && opening.cwd !== dir) return "it was started in another folder";
    const commit = commitAt(opening.time);
    if (!commit) return whyNotAlone(opening) ?? "git's reflog does not say which commit was checked out then";
    const task = taskOf(opening, dir, commit);
    const isRepeat = tasks.some(({ prompts }) => prompts[0] === task.prompts[0]);
    return whyNotAlone(opening) ?? (isRepeat ? "a later session opens with the same prompt" : task);
  };
  for (const { transcript } of transcriptsByAge(projectFolderOf(context, dir))) {
    if (tasks.length === count) break;
    const task = read(transcript);
    if (typeof task === "string") passedOver.push({ session: fileName(transcript).slice(0, 8), reason: task });
    else tasks.push(task);
  }

  if (tasks.length > 0) return { tasks, passedOver };
  const reasons = [...new Set(passedOver.map(({ reason }) => reason))].slice(0, 5).join("; ") || "there is none";
  throw new Failure(
    `No session started in ${shortPath(context, dir)} can be replayed: ${reasons}. Use --task or --suite.`,
  );
}
