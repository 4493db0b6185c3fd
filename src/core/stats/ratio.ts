import { mean, sampleVariance, sum } from "simple-statistics";

// Token counts are skewed, so they are compared as logs, and the answer is a ratio.

export interface Ratio {
  ratio: number;
  /** Null where there are too few figures for an interval. */
  low: number | null;
  high: number | null;
}

/** Positive figures under a style and under the baseline, for the same work. */
export interface Stratum {
  style: number[];
  baseline: number[];
}

const logs = (values: number[]): number[] => values.map(Math.log);

export const logRatioOf = ({ style, baseline }: Stratum): number => mean(logs(style)) - mean(logs(baseline));

// Rounding keeps floating-point dust from turning no difference into one.
export const ratioAt = (logRatio: number): number => Number(Math.exp(logRatio).toPrecision(10));

/** The strata's weighted mean log ratio, give or take `errorsFor(degrees of freedom)` of Welch's standard errors. */
export function ratioWithin(
  strata: Stratum[],
  errorsFor: (freedom: number) => number | null,
  weightOf: (stratum: Stratum) => number = () => 1,
): Ratio {
  const weight = sum(strata.map(weightOf));
  const centre = sum(strata.map((stratum) => weightOf(stratum) * logRatioOf(stratum))) / weight;
  const around = (margin: number | null): Ratio => ({
    ratio: ratioAt(centre),
    low: margin === null ? null : ratioAt(centre - margin),
    high: margin === null ? null : ratioAt(centre + margin),
  });
  if (strata.some(({ style, baseline }) => style.length < 2 || baseline.length < 2)) return around(null);
  const parts = strata.flatMap((stratum) =>
    [stratum.style, stratum.baseline].map((cell) => ({
      size: cell.length,
      variance: (sampleVariance(logs(cell)) / cell.length) * (weightOf(stratum) / weight) ** 2,
    })),
  );
  const variance = sum(parts.map((part) => part.variance));
  if (variance < 1e-24) return around(0);
  const errors = errorsFor(variance ** 2 / sum(parts.map((part) => part.variance ** 2 / (part.size - 1))));
  return around(errors === null ? null : errors * Math.sqrt(variance));
}

const evidenceIn = ({ style, baseline }: Stratum): number => 1 / (1 / style.length + 1 / baseline.length);

/**
 * A confidence sequence: as figures keep arriving, the chance that any of its intervals misses is `alpha`.
 * It holds the ratios that a t test, mixed over effects of about one standard deviation, does not bet 1/alpha against.
 * This is the sequential t test of Lindon and others (2022, arXiv:2210.08589), with Welch's degrees of freedom.
 * Each stratum counts by its evidence, as in a regression that gives each a level of its own.
 */
export function anytimeRatio(strata: Stratum[], alpha: number): Ratio {
  const priorWeight = 1 / (1 + sum(strata.map(evidenceIn)));
  const errorsFor = (freedom: number): number | null => {
    const bound = (alpha ** 2 * priorWeight) ** (1 / (freedom + 1));
    return bound > priorWeight ? Math.sqrt((freedom * (1 - bound)) / (bound - priorWeight)) : null;
  };
  return ratioWithin(strata, errorsFor, evidenceIn);
}
