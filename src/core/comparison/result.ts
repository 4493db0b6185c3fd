import { median, sum } from "simple-statistics";
import { moreTasksNeeded, type PairedRatio, pairedRatio } from "../stats/interval.ts";
import { isBehind } from "../stats/quality.ts";
import { type Experiment, finishedRuns, plannedRuns, type Run, unjudgedRuns } from "./experiment.ts";
import { bySide, isEven, type Pair, pairsByTask, pairsOf, type Quality, qualityOf, type Sides } from "./pairs.ts";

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
}

export interface HitCount {
  hits: number;
  total: number;
}

export interface Comparison extends Sides<string>, Record<Measure, Measured> {
  verdict: "fewer" | "more" | "inconclusive";
  /** Each interval is widened so that, with several challengers, all hold together at 95%. */
  alpha: number;
  moreTasksNeeded: number | null;
  passedLessOften: boolean;
  /** Under half of the checked runs passed, in one arm or both. */
  fewPassed: boolean;
  /** Pairs that enter no ratio or total, because a run timed out or only one of the two failed. */
  pairsLeftOut: number;
  /** The typical task, which the ratio speaks of, went one way and the total the other. */
  totalDisagrees: boolean;
  checks: Sides<HitCount>;
  /** Replies that followed this style's reply rules; null where it has none. */
  followed: Sides<HitCount> | null;
  quality: Quality | null;
  recommended: boolean;
  extraInputTokens: number | null;
}

export interface Result
  extends Pick<Experiment, "id" | "seed" | "budgetUsd" | "spentUsd" | "assumedUsd" | "errors" | "runs"> {
  file: string;
  partial: boolean;
  stopped: string | null;
  plannedRuns: number;
  claudeVersion: string | null;
  judge: {
    model: string | null;
    /** Part of `spentUsd`, and of no arm's total. */
    costUsd: number;
    unjudgedRuns: number;
    fault: string | null;
    /** Points that their task's own reference answer fails. */
    dropped: { task: string; point: string }[];
  };
  passes: Passes[];
  comparisons: Comparison[];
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

export const directionOf = ({ low, high }: Measured): Comparison["verdict"] =>
  (high ?? 1) < 1 ? "fewer" : (low ?? 1) > 1 ? "more" : "inconclusive";

const hitsIn = (trials: boolean[]): HitCount => ({ hits: trials.filter(Boolean).length, total: trials.length });

export const isFailure = ({ outcome }: Run): boolean => outcome === "failed" || outcome === "timeout";

function passesOf(runs: Run[]): Omit<Passes, "style"> {
  const count = (outcome: Run["outcome"]): number => runs.filter((run) => run.outcome === outcome).length;
  const deniedTools = runs.flatMap((run) => run.deniedTools);
  const judged = runs.length - count("done");
  return { runs: runs.length, judged, passed: count("passed"), timeouts: count("timeout"), deniedTools };
}

function compareArms({ runs, tasks }: Experiment, labels: Sides<string>, alpha: number, partial: boolean): Comparison {
  const pairs = pairsOf(runs, labels);
  const even = pairs.filter(isEven);
  const [outputTokens, costUsd] = [measured(even, "outputTokens", alpha), measured(even, "costUsd", alpha)];
  const passes = bySide(pairs, passesOf);
  // The runs that timed out were its longest, so those that are left flatter it.
  const isFlattered = directionOf(outputTokens) === "fewer" && passes.style.timeouts > passes.baseline.timeouts;
  const verdict = isFlattered ? "inconclusive" : directionOf(outputTokens);
  const failures = bySide(pairs, (own) => own.filter(isFailure).length);
  const passedLessOften = failures.style > failures.baseline;
  const fewPassed = Math.max(failures.style, failures.baseline) > pairs.length / 2;
  const { ratio, total, baselineTotal } = outputTokens;
  const totalDisagrees = Math.log(ratio ?? 1) * ((total ?? 0) - (baselineTotal ?? 0)) < 0;
  const quality = qualityOf(tasks, pairs, alpha);
  const isCheaper = verdict === "fewer" && directionOf(costUsd) === "fewer" && !totalDisagrees;
  const isAsGood = quality?.verdict === "kept" || (passes.style.passed > 0 && !isBehind(quality));
  const isWorse = quality?.verdict === "lost" || passedLessOften || fewPassed;
  // A task with no check is checked only by the clock, and counts where that stopped a run.
  const checked = pairs.filter(({ style, baseline }) => style.outcome !== "done" || baseline.outcome !== "done");
  const followed = bySide(pairs, (own) => hitsIn(own.flatMap((run) => run.followed?.[labels.style] ?? [])));
  const extras = pairs.flatMap(({ style, baseline }) =>
    style.firstInputTokens && baseline.firstInputTokens ? style.firstInputTokens - baseline.firstInputTokens : [],
  );
  return {
    ...labels,
    verdict,
    alpha,
    outputTokens,
    costUsd,
    replyLines: measured(even, "replyLines", alpha),
    seconds: measured(even, "seconds", alpha),
    moreTasksNeeded: verdict === "inconclusive" ? moreTasksNeeded(strataOf(even, "outputTokens"), alpha) : null,
    passedLessOften,
    fewPassed,
    pairsLeftOut: pairs.length - even.length,
    totalDisagrees,
    checks: bySide(checked, (own) => hitsIn(own.map((run) => !isFailure(run)))),
    followed: followed.style.total > 0 ? followed : null,
    quality,
    recommended: isCheaper && isAsGood && !isWorse && !partial,
    extraInputTokens: extras.length > 0 ? median(extras) : null,
  };
}

export function resultOf(experiment: Experiment, file: string): Result {
  const { id, seed, budgetUsd, spentUsd, assumedUsd, errors, runs } = experiment;
  const finished = finishedRuns(experiment);
  const partial = finished.length < plannedRuns(experiment);
  const [baseline = "", ...challengers] = experiment.arms.map(({ label }) => label);
  const alpha = 0.05 / challengers.length;
  return {
    id,
    file,
    partial,
    stopped: experiment.stopped ?? null,
    plannedRuns: plannedRuns(experiment),
    seed,
    claudeVersion: experiment.claudeVersion ?? null,
    budgetUsd,
    spentUsd,
    assumedUsd,
    comparisons: challengers.map((style) => compareArms(experiment, { style, baseline }, alpha, partial)),
    judge: {
      model: experiment.judgeModel ?? null,
      costUsd: experiment.judgeUsd,
      unjudgedRuns: unjudgedRuns(experiment).length,
      fault: experiment.judgeFault ?? null,
      dropped: experiment.tasks.flatMap(({ name, points, dropped }) =>
        points.filter((_, index) => dropped?.includes(index + 1)).map((point) => ({ task: name, point })),
      ),
    },
    passes: [baseline, ...challengers].map((style) => ({
      style,
      ...passesOf(finished.filter((run) => run.style === style)),
    })),
    errors,
    runs,
  };
}

/** What `--fail-on` can name. Each is about a challenger. */
export const FAIL_ON = {
  more: ({ verdict }: Comparison): boolean => verdict === "more",
  lost: ({ quality }: Comparison): boolean => quality?.verdict === "lost",
  failed: ({ checks }: Comparison): boolean => checks.style.hits < checks.style.total,
  inconclusive: ({ verdict, quality }: Comparison, { judge }: Result): boolean =>
    verdict === "inconclusive" || quality?.verdict === "inconclusive" || judge.unjudgedRuns > 0,
};

export type FailOn = keyof typeof FAIL_ON;
