import { mean, sumNthPowerDeviations } from "simple-statistics";
import { betaQuantile, tErrors } from "./interval.ts";

/** A style may convey this much less of the key points and still have kept its quality. */
const QUALITY_MARGIN = 0.1;

/** Marks that happen to agree are not certainty: they are taken to vary at least as if one task had lost half its points. */
const LEAST_SQUARED_DEVIATIONS = 0.5 ** 2;

/** The style's share of key points less the baseline's, with its interval. */
export interface QualityDifference {
  verdict: "kept" | "lost" | "inconclusive";
  difference: number;
  low: number;
  high: number;
  tasks: number;
  /** The share of the key points conveyed, from 0 to 1, with each task counting the same. */
  share: number;
  baselineShare: number;
}

type Shares = { style: number; baseline: number }[];

const verdictOf = (low: number, high: number): QualityDifference["verdict"] =>
  high < 0 ? "lost" : low >= -QUALITY_MARGIN ? "kept" : "inconclusive";

/** Where a tenth of all tasks fail outright, 24 show none 8% of the time. A smaller risk could never call those kept. */
const OUTRIGHT_RISK = 0.1;

/** The most that the share of tasks which fail outright can be, by the exact binomial bound. */
const mostFailing = (failed: number, tasks: number): number =>
  failed < tasks ? betaQuantile(1 - OUTRIGHT_RISK, failed + 1, tasks - failed) : 1;

/**
 * A paired t interval. The unit is the task, as the points of one reply stand or fall together.
 * It is too sure where a few tasks lose most of their points, so its lower end also allows for more of those.
 */
export function qualityDifference(shares: Shares, alpha: number): QualityDifference | null {
  const tasks = shares.length;
  if (tasks === 0) return null;
  const differences = shares.map(({ style, baseline }) => style - baseline);
  const [difference, share] = [mean(differences), mean(shares.map(({ style }) => style))];
  const variance = Math.max(sumNthPowerDeviations(differences, 2), LEAST_SQUARED_DEVIATIONS) / (tasks - 1);
  const margin = tasks > 1 ? tErrors(alpha, tasks - 1) * Math.sqrt(variance / tasks) : Infinity;
  const failed = differences.filter((own) => own < -0.5).length;
  const gain = Math.max(0, difference + failed / tasks);
  const low = Math.max(-1, Math.min(difference - margin, gain - mostFailing(failed, tasks)));
  const high = Math.min(1, difference + margin);
  const verdict = verdictOf(low, high);
  return { verdict, difference, low, high, tasks, share, baselineShare: mean(shares.map(({ baseline }) => baseline)) };
}

/**
 * The figures come from the marks that are known. The interval takes in the worst and the best that the others could be,
 * so that an unknown mark brings about neither `lost` nor `kept`.
 */
export function boundedDifference(
  shares: Record<"known" | "worst" | "best", Shares>,
  alpha: number,
): (QualityDifference & { worstDifference: number }) | null {
  const [known, worst, best] = [shares.known, shares.worst, shares.best].map((own) => qualityDifference(own, alpha));
  if (!known || !worst || !best) return null;
  const [low, high] = [Math.min(known.low, worst.low), Math.max(known.high, best.high)];
  return { ...known, low, high, verdict: verdictOf(low, high), worstDifference: worst.difference };
}

/** The fewest tasks on which identical marks give `kept`. */
export const TASKS_TO_SHOW_KEPT = Math.ceil(Math.log(OUTRIGHT_RISK) / Math.log(1 - QUALITY_MARGIN));

/** Whether or not the interval settles it. */
export const isBehind = (difference = 0): boolean => difference < -QUALITY_MARGIN;
