import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { mean, probit, sampleVariance, sum } from "simple-statistics";

// Token counts are skewed, so everything here works on logs and answers with a ratio.

export interface Ratio {
  ratio: number;
  /** Null where there are too few runs for an interval. */
  low: number | null;
  high: number | null;
}

/** Positive figures under a style and under the baseline, for the same work. */
export interface Stratum {
  style: number[];
  baseline: number[];
}

export interface PairedRatio extends Ratio {
  /** Whether the interval speaks for tasks like these, or for these tasks only. */
  basis: "across-tasks" | "these-tasks";
  tasks: number;
}

export const TASKS_TO_GENERALISE = 5;
const POWER = 0.8;
const SMALLEST_EFFECT = Math.log(1 / 0.9);

const logs = (values: number[]): number[] => values.map(Math.log);
const difference = ({ style, baseline }: Stratum): number => mean(logs(style)) - mean(logs(baseline));
// Rounding keeps floating-point dust from turning no difference into one.
const ratioAt = (logRatio: number): number => Number(Math.exp(logRatio).toPrecision(10));

function around(centre: number, variance: number, freedom: number, alpha: number): Ratio {
  const margin = variance < 1e-24 ? 0 : tQuantile(1 - alpha / 2, freedom) * Math.sqrt(variance);
  return { ratio: ratioAt(centre), low: ratioAt(centre - margin), high: ratioAt(centre + margin) };
}

/** Welch's interval for the mean of the strata's differences. */
export function welchRatio(strata: Stratum[], alpha: number): Ratio {
  const centre = mean(strata.map(difference));
  const cells = strata.flatMap(({ style, baseline }) => [style, baseline]);
  if (cells.some((cell) => cell.length < 2)) return { ratio: ratioAt(centre), low: null, high: null };
  const parts = cells.map((cell) => ({
    size: cell.length,
    variance: sampleVariance(logs(cell)) / cell.length / strata.length ** 2,
  }));
  const variance = sum(parts.map((part) => part.variance));
  return around(
    centre,
    variance,
    variance ** 2 / sum(parts.map((part) => part.variance ** 2 / (part.size - 1))),
    alpha,
  );
}

export function pairedRatio(tasks: Stratum[], alpha: number): PairedRatio | null {
  if (tasks.length === 0) return null;
  if (tasks.length < TASKS_TO_GENERALISE)
    return { ...welchRatio(tasks, alpha), basis: "these-tasks", tasks: tasks.length };
  const differences = tasks.map(difference);
  const interval = around(mean(differences), sampleVariance(differences) / tasks.length, tasks.length - 1, alpha);
  return { ...interval, basis: "across-tasks", tasks: tasks.length };
}

/** About how many more tasks would show the difference seen so far, or one of 10% where it is smaller. */
export function moreTasksNeeded(tasks: Stratum[], alpha: number): number {
  const differences = tasks.map(difference);
  if (differences.length < 2) return TASKS_TO_GENERALISE - tasks.length;
  const effect = Math.max(Math.abs(mean(differences)), SMALLEST_EFFECT);
  const z = probit(1 - alpha / 2);
  const needed = ((z + probit(POWER)) ** 2 * sampleVariance(differences)) / effect ** 2 + z ** 2 / 2;
  return Math.max(0, Math.ceil(Math.max(needed, TASKS_TO_GENERALISE)) - tasks.length);
}
