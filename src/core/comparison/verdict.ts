import { sum } from "simple-statistics";
import { isBehind } from "../stats/quality.ts";
import type { Comparison, Findings, HitCount, Measured, Result } from "./result.ts";

// What the figures come to: for one measure, for one arm, and for a CI job.

export type Direction = "fewer" | "more" | "same" | "inconclusive";

/** From the best down. */
const RANKING = [
  "recommended",
  "runner-up",
  "cheaper",
  "shorter",
  "same",
  "inconclusive",
  "longer",
  "dearer",
  "breaks rules",
  "fails more",
  "loses points",
] as const;

export type Standing = (typeof RANKING)[number];

const SAME_WITHIN = 0.1;
/** A smaller change is shown as 0%. */
const LEAST_CHANGE = 0.005;

export const totalRatio = ({ total, baselineTotal }: Measured): number | null =>
  total !== null && baselineTotal ? total / baselineTotal : null;

const isNear = (ratio: number | null): boolean => ratio !== null && ratio > 1 - SAME_WITHIN && ratio < 1 + SAME_WITHIN;

export function directionOf(figure: Measured): Direction {
  const { low, high } = figure;
  if ([low, high, totalRatio(figure)].every(isNear)) return "same";
  return (high ?? 1) < 1 ? "fewer" : (low ?? 1) > 1 ? "more" : "inconclusive";
}

/** The total rose, and either by much or on the typical task too. */
function isDearer({ costUsd }: Findings): boolean {
  const rise = (totalRatio(costUsd) ?? 1) - 1;
  return rise >= SAME_WITHIN || (rise >= LEAST_CHANGE && (costUsd.low ?? 1) > 1);
}

/** Both the bill and the typical task cost less. A saving of under a tenth must come with fewer tokens. */
function isCheaper({ costUsd, billRatio, verdict, costVerdict, totalDisagrees, isPriceInDoubt }: Findings): boolean {
  const fell = [totalRatio(costUsd), billRatio, costUsd.ratio].every((ratio) => (ratio ?? 1) < 1 - LEAST_CHANGE);
  const isShown = verdict === "fewer" ? (costUsd.high ?? 1) < 1 && !totalDisagrees : costVerdict === "fewer";
  return fell && isShown && !isPriceInDoubt;
}

/** Unproven marks could hide a loss. */
export const mayHideLoss = ({ quality }: Findings): boolean =>
  quality !== null && !isBehind(quality.difference) && isBehind(quality.worstDifference);

const missesIn = ({ hits, total }: HitCount): number => total - hits;

/** In more turns than the baseline, or in as many and more of them. */
function breaksMoreRules({ followed, breaks }: Findings): boolean {
  const moreTurns = followed ? missesIn(followed.style) - missesIn(followed.baseline) : 0;
  return (moreTurns || sum(breaks.map(({ style, baseline }) => style - baseline))) > 0;
}

/** Why an arm that is no worse than the baseline is still not shown to keep the rules of `--rules`. */
export function doubtOnRules({ rulesOf, followed, unchecked }: Findings): "unchecked" | "mostly broken" | undefined {
  if (rulesOf === null) return undefined;
  if (!followed || unchecked.style > unchecked.baseline) return "unchecked";
  return missesIn(followed.style) > followed.style.hits ? "mostly broken" : undefined;
}

/** Two runs of one arm differ too, and one pair cannot show by how much. */
export const isOnePair = ({ pairs }: Findings): boolean => pairs === 1;

export function standingOf(findings: Findings, partial: boolean): Standing {
  const { quality, verdict, costVerdict } = findings;
  if (isOnePair(findings)) return "inconclusive";
  if (quality?.verdict === "lost") return "loses points";
  if (findings.passedLessOften) return "fails more";
  if (findings.fewPassed) return "inconclusive";
  if (breaksMoreRules(findings)) return "breaks rules";
  if (isDearer(findings) && findings.pairs - findings.pairsLeftOut > 1) return "dearer";
  if (isCheaper(findings)) {
    const isAsGood = quality?.verdict === "kept" || (findings.passedACheck && !isBehind(quality?.worstDifference));
    return isAsGood && !partial && !doubtOnRules(findings) ? "recommended" : "cheaper";
  }
  if (verdict === "same") return costVerdict === "same" || findings.costUsd.total === null ? "same" : "inconclusive";
  if (findings.totalDisagrees || verdict === "inconclusive") return "inconclusive";
  return verdict === "fewer" ? "shorter" : "longer";
}

/** The best first: by standing, and then by total cost. */
export const ranked = (comparisons: Comparison[]): Comparison[] =>
  comparisons.toSorted(
    (a, b) =>
      RANKING.indexOf(a.standing) - RANKING.indexOf(b.standing) ||
      (totalRatio(a.costUsd) ?? 1) - (totalRatio(b.costUsd) ?? 1),
  );

const isUnjudged = (comparison: Comparison, { judge }: Result): boolean =>
  !comparison.quality || judge.unjudgedRuns > 0 || mayHideLoss(comparison);

/** What `--fail-on` can name. Each is about a challenger. */
export const FAIL_ON = {
  more: ({ verdict }: Comparison): boolean => verdict === "more",
  cost: (comparison: Comparison): boolean => isDearer(comparison) || totalRatio(comparison.costUsd) === null,
  lost: (comparison: Comparison, result: Result): boolean =>
    comparison.quality?.verdict === "lost" || isUnjudged(comparison, result),
  failed: ({ checks }: Comparison): boolean => checks.style.hits < checks.style.total,
  rules: ({ followed, unchecked }: Comparison): boolean =>
    unchecked.style > 0 || (followed !== null && followed.style.hits < followed.style.total),
  inconclusive: ({ verdict, quality }: Comparison, { judge }: Result): boolean =>
    verdict === "inconclusive" || quality?.verdict === "inconclusive" || judge.unjudgedRuns > 0,
};

export type FailOn = keyof typeof FAIL_ON;
