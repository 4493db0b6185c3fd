import { median, sum } from "simple-statistics";
import { moreTasksNeeded, type PairedRatio, pairedRatio } from "../stats/interval.ts";
import { groupBy } from "../text/maps.ts";
import { twinsIn } from "./arms.ts";
import { countedPoints, type Experiment, finishedRuns, plannedRuns, type Run, unjudgedRuns } from "./experiment.ts";
import { bySide, isEven, type Pair, pairsByTask, pairsOf, type Quality, qualityOf, type Sides } from "./pairs.ts";
import { type Direction, directionOf, ranked, type Standing, standingOf } from "./verdict.ts";

export const MEASURES = ["outputTokens", "costUsd", "replyLines", "seconds"] as const;
export type Measure = (typeof MEASURES)[number];

export interface Measured extends Omit<PairedRatio, "ratio"> {
  ratio: number | null;
  /** Plain sums over the runs that both arms finished: a geometric mean is not the bill. */
  total: number | null;
  baselineTotal: number | null;
  /** Runs with no figure above zero, which a ratio cannot take in. */
  runsWithoutFigure: number;
}

export interface Passes {
  style: string;
  runs: number;
  /** Runs that could fail: those with a check, and those that timed out. */
  judged: number;
  passed: number;
  timeouts: number;
  deniedTools: string[];
  /** Sums over all these runs; null where none has a figure. */
  costUsd: number | null;
  outputTokens: number | null;
  isCostGuessed: boolean;
  /** By kind of text. Null where a run is from before they were counted. */
  words: Record<string, number> | null;
}

export interface HitCount {
  hits: number;
  total: number;
}

/** What was measured of one arm against another. */
export interface Findings extends Sides<string>, Record<Measure, Measured> {
  /** Of output tokens. */
  verdict: Direction;
  costVerdict: Direction;
  /** The cost of all its paired runs over the baseline's, those that were left out included. */
  billRatio: number | null;
  /** The arms ran on different models, and the price of one is a guess. */
  isPriceInDoubt: boolean;
  /** Each interval is widened so that, with several challengers, all hold together at 95%. */
  alpha: number;
  /** Null where too few tasks have run to tell, or the number is out of reach. */
  moreTasksNeeded: number | null;
  passedACheck: boolean;
  passedLessOften: boolean;
  /** Under half of the checked runs passed, in one arm or both. */
  fewPassed: boolean;
  pairs: number;
  /** Pairs that enter no ratio or total, because a run timed out or only one of the two failed. */
  pairsLeftOut: number;
  /** The typical task, which the ratio speaks of, went one way and the total the other. */
  totalDisagrees: boolean;
  checks: Sides<HitCount>;
  /** What `--rules` named; null where the rules are this style's own. */
  rulesOf: string | null;
  /** Turns that followed the rules; null where there are none. */
  followed: Sides<HitCount> | null;
  /** Turns that left a text which could not be checked. They are in no share. */
  unchecked: Sides<number>;
  /** How many turns broke each of those rules. */
  breaks: (Sides<number> & { rule: string })[];
  quality: Quality | null;
  extraInputTokens: number | null;
}

export interface Comparison extends Findings {
  standing: Standing;
  recommended: boolean;
}

export interface Result
  extends Pick<Experiment, "id" | "seed" | "budgetUsd" | "spentUsd" | "assumedUsd" | "errors" | "runs"> {
  file: string;
  partial: boolean;
  stopped: string | null;
  plannedRuns: number;
  claudeVersion: string | null;
  /** The comparison that the baseline's runs come from. Cost and time were then not paired. */
  against: string | null;
  judge: {
    /** The one that answered, which may not be the one that was asked for. */
    model: string | null;
    isCostGuessed: boolean;
    /** Part of `spentUsd`, and of no arm's total. */
    costUsd: number;
    unjudgedRuns: number;
    /** Of the tasks that have run: those with no key points, or with a reply that was not marked. */
    unjudgedTasks: number;
    unprovenMarks: number;
    fault: string | null;
    /** Points that their task's own reference answer fails. */
    dropped: { task: string; point: string }[];
  };
  passes: Passes[];
  comparisons: Comparison[];
  /** Each challenger with our hooks, against itself without them. */
  twins: Comparison[];
}

/** Each task's figures, by its name. */
export function strataOf(pairs: Pair[], measure: Measure): (Sides<number[]> & { task: string })[] {
  return [...pairsByTask(pairs)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([task, own]) => ({ task, ...bySide(own, (runs) => runs.flatMap((run) => run[measure] || [])) }))
    .filter(({ style, baseline }) => style.length > 0 && baseline.length > 0);
}

const NO_RATIO = { ratio: null, low: null, high: null, basis: "these-tasks", tasks: 0 } as const;

function measured(pairs: Pair[], measure: Measure, alpha: number): Measured {
  const known = pairs.filter(({ style, baseline }) => style[measure] !== null && baseline[measure] !== null);
  const totals = bySide(known, (runs) => (runs.length > 0 ? sum(runs.map((run) => run[measure] ?? 0)) : null));
  return {
    ...(pairedRatio(strataOf(pairs, measure), alpha) ?? NO_RATIO),
    total: totals.style,
    baselineTotal: totals.baseline,
    runsWithoutFigure: pairs.flatMap(Object.values).filter((run) => !run[measure]).length,
  };
}

const hitsIn = (trials: boolean[]): HitCount => ({ hits: trials.filter(Boolean).length, total: trials.length });

export const isFailure = ({ outcome }: Run): boolean => outcome === "failed" || outcome === "timeout";

function totalOf(runs: Run[], measure: Measure): number | null {
  const figures = runs.flatMap((run) => run[measure] ?? []);
  return figures.length > 0 ? sum(figures) : null;
}

function wordsOf(runs: Run[]): Passes["words"] {
  const totals: Record<string, number> = {};
  for (const [kind, count] of runs.flatMap(({ words = {} }) => Object.entries(words)))
    totals[kind] = (totals[kind] ?? 0) + count;
  return runs.every(({ words }) => words) ? totals : null;
}

function passesOf(runs: Run[]): Omit<Passes, "style"> {
  const count = (outcome: Run["outcome"]): number => runs.filter((run) => run.outcome === outcome).length;
  return {
    runs: runs.length,
    judged: runs.length - count("done"),
    passed: count("passed"),
    timeouts: count("timeout"),
    deniedTools: runs.flatMap((run) => run.deniedTools),
    costUsd: totalOf(runs, "costUsd"),
    outputTokens: totalOf(runs, "outputTokens"),
    isCostGuessed: runs.some(({ isCostGuessed }) => isCostGuessed),
    words: wordsOf(runs),
  };
}

/** A spread that was seen on a few tasks says little about many times as many. */
const MOST_TIMES_MORE_TASKS = 5;
const MOST_MORE_TASKS = 100;

function believableMoreTasks(even: Pair[], { basis, tasks }: Measured, alpha: number): number | null {
  const needed = basis === "across-tasks" ? moreTasksNeeded(strataOf(even, "outputTokens"), alpha) : 0;
  return needed > 0 && needed <= Math.min(MOST_TIMES_MORE_TASKS * tasks, MOST_MORE_TASKS) ? needed : null;
}

function breaksIn(pairs: Pair[], label: string): Findings["breaks"] {
  const broken = bySide(pairs, (runs) =>
    groupBy(
      runs.flatMap((run) => run.broken?.[label] ?? []),
      (rule) => rule,
    ),
  );
  return [...new Set([...broken.style.keys(), ...broken.baseline.keys()])]
    .map((rule) => ({
      rule,
      style: broken.style.get(rule)?.length ?? 0,
      baseline: broken.baseline.get(rule)?.length ?? 0,
    }))
    .sort((a, b) => b.style - a.style);
}

function findingsOf({ runs, tasks, heldTo }: Experiment, labels: Sides<string>, alpha: number): Findings {
  const pairs = pairsOf(runs, labels);
  const even = pairs.filter(isEven);
  const [outputTokens, costUsd] = [measured(even, "outputTokens", alpha), measured(even, "costUsd", alpha)];
  const passes = bySide(pairs, passesOf);
  // The runs that timed out were its longest, so those that are left flatter it.
  const isFlattered = passes.style.timeouts > passes.baseline.timeouts;
  const verdictOn = (figure: Measured): Direction =>
    isFlattered && directionOf(figure) !== "more" ? "inconclusive" : directionOf(figure);
  const verdict = verdictOn(outputTokens);
  const failures = bySide(pairs, (own) => own.filter(isFailure).length);
  const { ratio, total, baselineTotal } = outputTokens;
  const bills = bySide(pairs, (own) => totalOf(own, "costUsd"));
  // A task with no check is checked only by the clock, and counts where that stopped a run.
  const checked = pairs.filter(({ style, baseline }) => style.outcome !== "done" || baseline.outcome !== "done");
  const followed = bySide(pairs, (own) => hitsIn(own.flatMap((run) => run.followed?.[labels.style] ?? [])));
  const extras = pairs.flatMap(({ style, baseline }) =>
    style.firstInputTokens && baseline.firstInputTokens ? style.firstInputTokens - baseline.firstInputTokens : [],
  );
  return {
    ...labels,
    verdict,
    costVerdict: verdictOn(costUsd),
    billRatio: bills.style !== null && bills.baseline ? bills.style / bills.baseline : null,
    isPriceInDoubt: even.some(
      ({ style, baseline }) => style.model !== baseline.model && (style.isCostGuessed || baseline.isCostGuessed),
    ),
    alpha,
    outputTokens,
    costUsd,
    replyLines: measured(even, "replyLines", alpha),
    seconds: measured(even, "seconds", alpha),
    moreTasksNeeded: verdict === "inconclusive" && !isFlattered ? believableMoreTasks(even, outputTokens, alpha) : null,
    passedACheck: passes.style.passed > 0,
    passedLessOften: failures.style > failures.baseline,
    fewPassed: Math.max(failures.style, failures.baseline) > pairs.length / 2,
    pairs: pairs.length,
    pairsLeftOut: pairs.length - even.length,
    totalDisagrees: Math.log(ratio ?? 1) * ((total ?? 0) - (baselineTotal ?? 0)) < 0,
    checks: bySide(checked, (own) => hitsIn(own.map((run) => !isFailure(run)))),
    rulesOf: heldTo?.name ?? null,
    followed: followed.style.total > 0 ? followed : null,
    unchecked: bySide(pairs, (own) => sum(own.map((run) => run.unchecked?.[labels.style] ?? 0))),
    breaks: breaksIn(pairs, labels.style),
    quality: qualityOf(tasks, pairs, alpha),
    extraInputTokens: extras.length > 0 ? median(extras) : null,
  };
}

function judgingOf(experiment: Experiment): Result["judge"] {
  const { tasks, judgedBy, judgeModel, judgeUsd, judgeFault, isJudgeCostGuessed = false } = experiment;
  const counted = new Map(tasks.map((task) => [task.name, countedPoints(task)]));
  const finished = finishedRuns(experiment);
  const unjudged = finished.filter(({ task, marks }) => !marks || !counted.get(task)?.length);
  const marks = finished.flatMap(({ task, marks = [] }) =>
    marks.filter(({ point }) => counted.get(task)?.includes(point)),
  );
  return {
    model: judgedBy?.join(", ") || (judgeModel ?? null),
    isCostGuessed: isJudgeCostGuessed,
    costUsd: judgeUsd,
    unjudgedRuns: unjudgedRuns(experiment).length,
    unjudgedTasks: new Set(unjudged.map(({ task }) => task)).size,
    unprovenMarks: marks.filter(({ mark }) => mark === "unproven").length,
    fault: judgeFault ?? null,
    dropped: tasks.flatMap(({ name, points, dropped }) =>
      points.filter((_, index) => dropped?.includes(index + 1)).map((point) => ({ task: name, point })),
    ),
  };
}

export function resultOf(experiment: Experiment, file: string): Result {
  const { id, seed, budgetUsd, spentUsd, assumedUsd, errors, runs, arms } = experiment;
  const finished = finishedRuns(experiment);
  const partial = finished.length < plannedRuns(experiment);
  const [baseline = "", ...challengers] = arms.map(({ label }) => label);
  const twins = twinsIn(arms);
  const compared = (labels: Sides<string>): Comparison => {
    const findings = findingsOf(experiment, labels, 0.05 / (challengers.length + twins.length));
    const standing = standingOf(findings, partial);
    return { ...findings, standing, recommended: standing === "recommended" };
  };
  const comparisons = challengers.map((style) => compared({ style, baseline }));
  const choice = ranked(comparisons).find(({ recommended }) => recommended)?.style;
  // Only one arm is called the choice.
  const unlessChosen =
    (standing: Standing) =>
    (own: Comparison): Comparison =>
      own.recommended && own.style !== choice ? { ...own, standing, recommended: false } : own;
  return {
    id,
    file,
    partial,
    stopped: experiment.stopped ?? null,
    plannedRuns: plannedRuns(experiment),
    seed,
    claudeVersion: experiment.claudeVersion ?? null,
    against: experiment.against ?? null,
    budgetUsd,
    spentUsd,
    assumedUsd,
    comparisons: comparisons.map(unlessChosen("runner-up")),
    twins: twins.map(compared).map(unlessChosen("cheaper")),
    judge: judgingOf(experiment),
    passes: [baseline, ...challengers].map((style) => ({
      style,
      ...passesOf(finished.filter((run) => run.style === style)),
    })),
    errors,
    runs,
  };
}
