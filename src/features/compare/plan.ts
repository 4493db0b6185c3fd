import { randomInt } from "node:crypto";
import { resolve } from "node:path";
import { RULE } from "../../core/comparison/containment.ts";
import {
  type Arm,
  COMPARISON_FORMAT,
  type Experiment,
  finishedRuns,
  plannedRuns,
  type Task,
} from "../../core/comparison/experiment.ts";
import { TASKS_TO_GENERALISE } from "../../core/stats/interval.ts";
import { displayName } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { plural } from "../../core/text/numbers.ts";
import { shortPath } from "../../core/text/path.ts";
import { quoted } from "../../core/text/printable.ts";
import { draftRules } from "../../system/audit/draft.ts";
import { rulebookOf } from "../../system/audit/rulebook.ts";
import type { Context } from "../../system/context.ts";
import { realPath } from "../../system/disk/read.ts";
import { projectRoot } from "../../system/host/repository.ts";
import { resolveHere } from "../../system/styles/find.ts";
import { hasCommit } from "../../system/workspace/git.ts";
import { loadExperiment } from "../../system/workspace/saved.ts";
import { armsFor, type Reminder } from "./arms.ts";
import { type Replay, replayOf } from "./replay.ts";
import { bundledSuite, readSuite, tasksFrom } from "./tasks.ts";
import { heldToRules } from "./texts.ts";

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
  reminder?: Reminder;
  rules?: string;
}

const DEFAULT_BUDGET_USD = 10;
const DEFAULT_TIMEOUT_SECONDS = 600;
const DEFAULT_JUDGE = "haiku";
const MAX_RUNS = 10_000;

const newId = (): string => new Date().toISOString().replace(/[-:Z]/g, "").replace(/[T.]/g, "-");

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

/** An onstyle.yaml has rules for each style, so it gives those of the first arm that has any. */
async function rulesNamed(context: Context, word: string | undefined, arms: Arm[]): Promise<Experiment["heldTo"]> {
  if (word === undefined) return undefined;
  const draft = await draftRules(context, word);
  const rulebook = rulebookOf(context, draft.rules);
  for (const arm of arms) {
    const { rules } = await rulebook(arm.name, context.cwd);
    if (rules.length > 0) return { name: draft.name, rules };
  }
  const styles = [...new Set(arms.map(({ name }) => displayName(name)))].join(" or ");
  throw new Failure(
    `${quoted(word)} has no rules for ${styles}. Give --rules the name of the style whose rules you mean.`,
    1,
    "no-reply-rules",
  );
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
  const arms = await armsFor(context, styles, words, options.reminder);
  const experiment: Experiment = {
    format: COMPARISON_FORMAT,
    id: newId(),
    dir: isBundled ? null : launch.dir,
    startedIn: launch.dir,
    suiteDir: options.suite && resolve(options.suite),
    tasks,
    arms,
    heldTo: await rulesNamed(context, options.rules, arms),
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

/** New arms on a saved comparison's tasks, with its baseline's runs. `prepareRuns` sees whether those still hold. */
export async function planAgainst(
  context: Context,
  id: string,
  words: string[],
  options: PlanOptions,
): Promise<Experiment> {
  if (words.length === 0)
    throw new Failure("--against needs a new arm. Name one, as in `compare effort=low --against ID`.", 2);
  const saved = loadExperiment(context, id);
  const baseline = saved.arms[0] as Arm;
  const kept = finishedRuns(saved).filter(({ style }) => style === baseline.label);
  if (kept.length < saved.tasks.length * saved.repeats)
    throw new Failure(`The baseline of ${saved.id} is not finished. Run: onstyle compare --resume ${saved.id}`);
  const { styles, launch } = await resolveHere(context);
  if (saved.dir !== null && saved.dir !== launch.dir)
    throw new Failure(`${saved.id} ran in ${shortPath(context, saved.dir)}. Run this there.`);
  const arms = await armsFor(context, styles, words, options.reminder ?? (baseline.reminder ? "on" : "off"), [
    baseline,
  ]);
  const heldTo = (await rulesNamed(context, options.rules, arms)) ?? saved.heldTo;
  const runs: Experiment["runs"] = [];
  for (const run of kept) {
    const prompts = saved.tasks.find(({ name }) => name === run.task)?.prompts ?? [];
    runs.push({ ...run, ...(await heldToRules(run, prompts, { arms, heldTo })) });
  }
  return {
    ...saved,
    ...{ format: COMPARISON_FORMAT, id: newId(), against: saved.id, startedIn: launch.dir, arms, heldTo, runs },
    ...{ errors: [], spentUsd: 0, assumedUsd: 0, judgeUsd: 0, stopped: undefined, worker: undefined },
    budgetUsd: options.budget ?? DEFAULT_BUDGET_USD,
    claudeVersion: launch.version,
  };
}
