import * as z from "zod/mini";
import { KINDS } from "../checks/kinds.ts";
import type { TextRule } from "../style/rules.ts";
import { isRecord } from "../text/json.ts";
import { groupBy } from "../text/maps.ts";
import { dollars } from "../text/numbers.ts";

// A comparison as it is saved after every run: all that is needed to go on with it, or to show it again.

export const COMMIT = /^[0-9a-f]{7,64}$/;

const figure = z.nullable(z.number());
const optionalText = z.optional(z.string());

const taskSchema = z.object({
  name: z.string(),
  prompts: z.array(z.string()),
  check: optionalText,
  expect: z.array(z.string()),
  /** Facts that a good reply must convey. */
  points: z._default(z.array(z.string()), []),
  /** A good answer, against which the points are tried first. */
  reference: optionalText,
  /** The numbers, from 1, of the points that the reference fails. Unset until it has been judged. */
  dropped: z.optional(z.array(z.number())),
  /** What its copy is taken back to. */
  commit: z.optional(z.string().check(z.regex(COMMIT))),
});

const rulesSchema = z.array(z.custom<TextRule>(isRecord));

const armSchema = z.object({
  label: z.string(),
  /** The setting that loads it. */
  name: z.string(),
  /** A style's file, kept so that a resume runs the same words. */
  file: z.optional(z.object({ path: z.string(), text: z.string(), isDraft: z.boolean() })),
  model: optionalText,
  effort: optionalText,
  /** Texts that are added to the project's CLAUDE.md. */
  claudeMd: z.optional(z.array(z.object({ path: z.string(), text: z.string() }))),
  /** Folders to load, with the names of the plugins in each. */
  plugins: z.optional(z.array(z.object({ path: z.string(), names: z.array(z.string()), fingerprint: z.string() }))),
  /** Installed plugins to switch off. */
  noPlugins: z.optional(z.array(z.object({ name: z.string(), id: z.string() }))),
  reminder: z.boolean(),
  /** Its rules on every kind of text. The key is older than the other kinds. */
  replyRules: z.optional(rulesSchema),
});

/** `unproven` is unknown: the judge's quote is not in the reply, or it gave the point no usable mark. */
const markSchema = z.object({
  point: z.number(),
  mark: z.enum(["present", "absent", "contradicted", "unproven"]),
  quote: z.string(),
});

export const storedTextSchema = z.object({
  kind: z.enum([...KINDS, "aside"]),
  text: z.string(),
  isPartial: z.optional(z.boolean()),
  trailers: optionalText,
  before: optionalText,
  path: optionalText,
  subject: optionalText,
  whole: optionalText,
  isTitleOnly: z.optional(z.boolean()),
});

const runSchema = z.object({
  task: z.string(),
  style: z.string(),
  repeat: z.number(),
  /** An error is not data; the others are. `done` is a task with nothing to check. */
  outcome: z.enum(["passed", "failed", "done", "timeout", "error"]),
  detail: optionalText,
  outputTokens: figure,
  costUsd: figure,
  /** Claude Code knew no price for the model. */
  isCostGuessed: z.optional(z.boolean()),
  replyLines: figure,
  seconds: figure,
  /** Of the first request, which differs between arms by the style alone. */
  firstInputTokens: figure,
  model: z.nullable(z.string()),
  deniedTools: z.array(z.string()),
  /** One for each prompt: its last message, after any that a Stop hook answered. */
  replies: z.array(z.string()),
  /** All that the user would have read, where there were also messages before tool calls. */
  fullText: optionalText,
  /** For each reply, the messages before it in its turn, so that a later arm's rules can be tried on them. */
  earlier: z.optional(z.array(z.array(storedTextSchema))),
  /** For each reply, what its turn's calls left. Unset in the runs of 0.3.0 and before. */
  written: z.optional(z.array(z.array(storedTextSchema))),
  /** By kind of text. A kind that the run did not write is left out. */
  words: z.optional(z.record(z.string(), z.number())),
  /** Model-labelled: one for each of the task's points. */
  marks: z.optional(z.array(markSchema)),
  /** Under each challenger's rules, whether each turn followed them. */
  followed: z.optional(z.record(z.string(), z.array(z.boolean()))),
  /** Under the same rules, how many turns have no verdict. */
  unchecked: z.optional(z.record(z.string(), z.number())),
  /** Under the same rules, the name of each that a turn broke. */
  broken: z.optional(z.record(z.string(), z.array(z.string()))),
});

export const COMPARISON_FORMAT = 3;

export const experimentSchema = z.object({
  /** Formats 1 and 2 lack keys that are optional or have a default here, and are otherwise the same. */
  format: z.literal([1, 2, COMPARISON_FORMAT]),
  id: z.string().check(z.regex(/^[\w-]+$/)),
  /** The folder that it was started in; null for the bundled project. */
  dir: z.nullable(z.string()),
  /** Whose model and login the bundled project takes. */
  startedIn: optionalText,
  suiteDir: optionalText,
  tasks: z.array(taskSchema),
  arms: z.array(armSchema).check(z.minLength(2)),
  /** What `--rules` named. Every arm is held to these, in place of the challengers' own. */
  heldTo: z.optional(z.object({ name: z.string(), rules: rulesSchema })),
  repeats: z.number(),
  seed: z.number(),
  model: optionalText,
  effort: optionalText,
  /** Unset where replies are not judged. */
  judgeModel: optionalText,
  /** The models that answered in its name. */
  judgedBy: z.optional(z.array(z.string())),
  isJudgeCostGuessed: z.optional(z.boolean()),
  /** The part of `spentUsd` that the judge cost. */
  judgeUsd: z._default(z.number(), 0),
  /** Why its latest failed call gave nothing. */
  judgeFault: optionalText,
  allow: z.array(z.string()),
  budgetUsd: z.number(),
  timeoutSeconds: z.number(),
  claudeVersion: optionalText,
  runs: z.array(runSchema),
  /** Every attempt that an error ended, retried or not. */
  errors: z.array(z.object({ task: z.string(), style: z.string(), message: z.string() })),
  spentUsd: z.number(),
  /** What counts against the cap for calls that were ended before they gave a cost. */
  assumedUsd: z._default(z.number(), 0),
  /** Changes with the working tree or Claude Code's version. */
  fingerprint: optionalText,
  /** When that was taken, in milliseconds since the epoch. */
  fingerprintTime: z.optional(z.number()),
  /** Some tasks ran before such a change, and some after. */
  spansChange: z.optional(z.boolean()),
  /** Files that we wrote, which are no part of the tree. */
  outputs: z.optional(z.array(z.string())),
  /** The arms' own files, which may be edited between rounds. */
  armFiles: z.optional(z.array(z.string())),
  /** The model and effort that the settings and the environment chose. */
  configuredModel: optionalText,
  /** The comparison that the baseline's runs were taken from. */
  against: optionalText,
  /** Why it stopped before the end. */
  stopped: optionalText,
  /** Set while a process works on it. */
  worker: z.optional(z.object({ pid: z.number(), started: optionalText, machine: optionalText, scratch: z.string() })),
});

export type Task = z.infer<typeof taskSchema>;
export type Arm = z.infer<typeof armSchema>;
export type Mark = z.infer<typeof markSchema>;
export type Run = z.infer<typeof runSchema>;
export type Experiment = z.infer<typeof experimentSchema>;

export const INTERRUPTED = "it was interrupted";

export const capReached = (budget: Pick<Experiment, "budgetUsd">): string =>
  `the cap of ${dollars(budget.budgetUsd)} was reached`;

export const plannedRuns = ({ tasks, arms, repeats }: Experiment): number => tasks.length * arms.length * repeats;

export const finishedRuns = ({ runs }: Experiment): Run[] => runs.filter(({ outcome }) => outcome !== "error");

/** The numbers of the points that replies are scored on. There are none until any reference has been judged. */
export function countedPoints({ points, reference, dropped }: Task): number[] {
  if (reference !== undefined && !dropped) return [];
  return points.map((_, index) => index + 1).filter((point) => !dropped?.includes(point));
}

/** Whether the judge has, or may yet have, something to mark in a reply. */
export const isForJudge = (task: Task): boolean =>
  countedPoints(task).length > 0 || (task.reference !== undefined && !task.dropped);

export function unjudgedRuns(experiment: Experiment): Run[] {
  const names = new Set(experiment.judgeModel ? experiment.tasks.filter(isForJudge).map(({ name }) => name) : []);
  return finishedRuns(experiment).filter(({ task, marks }) => names.has(task) && !marks);
}

export const hasWorkLeft = (experiment: Experiment): boolean =>
  finishedRuns(experiment).length < plannedRuns(experiment) || unjudgedRuns(experiment).length > 0;

/** A task's runs must all start from one tree. Where that has changed, tasks that were under way begin again. */
export function runsToKeep(experiment: Experiment, fingerprint: string): Run[] {
  const finished = finishedRuns(experiment);
  const byTask = groupBy(finished, ({ task }) => task);
  const isWhole = (name: string): boolean => byTask.get(name)?.length === experiment.arms.length * experiment.repeats;
  return fingerprint === experiment.fingerprint ? finished : finished.filter(({ task }) => isWhole(task));
}
