import jStat from "jstat";
import { mean, sampleStandardDeviation } from "simple-statistics";
import { logRatioOf, type Ratio, ratioAt, ratioWithin, type Stratum } from "./ratio.ts";

export const betaQuantile = (probability: number, a: number, b: number): number => jStat.beta.inv(probability, a, b);

const normalQuantile = (probability: number): number => jStat.normal.inv(probability, 0, 1);

/** How many standard errors a two-sided t interval reaches. */
export const tErrors = (alpha: number, freedom: number): number => jStat.studentt.inv(1 - alpha / 2, freedom);

/** The exact distribution takes time by the cube of the size. Above this the normal one is as good. */
const MAX_EXACT_RANKS = 200;

/** How many of the lowest signed-rank sums of `size` figures have, together, a chance of at most alpha / 2. */
function signedRankTail(alpha: number, size: number): number {
  if (size > MAX_EXACT_RANKS) {
    const [centre, variance] = [(size * (size + 1)) / 4, (size * (size + 1) * (2 * size + 1)) / 24];
    return Math.floor(centre + 0.5 + normalQuantile(alpha / 2) * Math.sqrt(variance));
  }
  // The distribution is symmetric, so its lower half is enough.
  const chances = new Float64Array(Math.floor((size * (size + 1)) / 4) + 1);
  chances[0] = 1;
  for (let rank = 1; rank <= size; rank++) {
    for (let total = chances.length - 1; total >= 0; total--) {
      const withRank = total >= rank ? (chances[total - rank] as number) : 0;
      chances[total] = ((chances[total] as number) + withRank) / 2;
    }
  }
  let tail = 0;
  return chances.findIndex((chance) => {
    tail += chance;
    return tail > alpha / 2;
  });
}

export interface PairedRatio extends Ratio {
  /** Whether the interval speaks for the typical task of this kind, or for these tasks only. */
  basis: "across-tasks" | "these-tasks";
  tasks: number;
}

export const TASKS_TO_GENERALISE = 5;
const POWER = 0.8;
const SMALLEST_EFFECT = Math.log(1 / 0.9);

/** Welch's interval for the mean of the strata's differences. It needs two runs in every cell. */
export const welchRatio = (strata: Stratum[], alpha: number): Ratio =>
  ratioWithin(strata, (freedom) => tErrors(alpha, freedom));

interface Estimate {
  centre: number;
  low: number;
  high: number;
}

/** Never narrower than the widest interval that ranks can give, from the lowest value to the highest. */
function tInterval(values: number[], alpha: number): Estimate {
  const centre = mean(values);
  const margin = (tErrors(alpha, values.length - 1) * sampleStandardDeviation(values)) / Math.sqrt(values.length);
  return { centre, low: Math.min(centre - margin, ...values), high: Math.max(centre + margin, ...values) };
}

/** The midpoint of this rank, from 1, among those of every pair of values. It is found by halving, as they are too many to list. */
function midpointAt(sorted: number[], rank: number): number {
  let [low, high] = [sorted[0] as number, sorted.at(-1) as number];
  for (let halvings = 0; halvings < 64; halvings++) {
    const guess = (low + high) / 2;
    let atOrBelow = 0;
    for (let first = 0, last = sorted.length - 1; first <= last; ) {
      if ((sorted[first] as number) + (sorted[last] as number) > 2 * guess) last--;
      else atOrBelow += last - first++ + 1;
    }
    if (atOrBelow >= rank) high = guess;
    else low = guess;
  }
  return high;
}

/**
 * The Hodges-Lehmann estimate with Wilcoxon's signed-rank interval, which a few wild tasks do not stretch.
 * Ranks need six tasks to reach 95%, and more for a smaller alpha. Until then the t interval stands in.
 */
function acrossTasks(tasks: Stratum[], alpha: number): Estimate {
  const values = tasks.map(logRatioOf).sort((a, b) => a - b);
  const tail = signedRankTail(alpha, values.length);
  if (tail === 0) return tInterval(values, alpha);
  const afterLast = (values.length * (values.length + 1)) / 2 + 1;
  const centre = mean([Math.floor(afterLast / 2), Math.ceil(afterLast / 2)].map((rank) => midpointAt(values, rank)));
  return { centre, low: midpointAt(values, tail), high: midpointAt(values, afterLast - tail) };
}

export function pairedRatio(tasks: Stratum[], alpha: number): PairedRatio | null {
  if (tasks.length === 0) return null;
  if (tasks.length < TASKS_TO_GENERALISE)
    return { ...welchRatio(tasks, alpha), basis: "these-tasks", tasks: tasks.length };
  const { centre, low, high } = acrossTasks(tasks, alpha);
  return { ratio: ratioAt(centre), low: ratioAt(low), high: ratioAt(high), basis: "across-tasks", tasks: tasks.length };
}

/** About how many more tasks would show the difference seen so far, or one of 10% where it is smaller. */
export function moreTasksNeeded(tasks: Stratum[], alpha: number): number {
  if (tasks.length < 2) return TASKS_TO_GENERALISE - tasks.length;
  const { centre, low, high } = acrossTasks(tasks, alpha);
  // The spread that the interval's width implies, so that outliers weigh as little here as they do there.
  const spread = ((high - low) * Math.sqrt(tasks.length)) / (2 * tErrors(alpha, tasks.length - 1));
  const effect = Math.max(Math.abs(centre), SMALLEST_EFFECT);
  const z = normalQuantile(1 - alpha / 2);
  const needed = (((z + normalQuantile(POWER)) * spread) / effect) ** 2 + z ** 2 / 2;
  return Math.max(0, Math.ceil(Math.max(needed, TASKS_TO_GENERALISE)) - tasks.length);
}
