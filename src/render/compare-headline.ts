import type { Comparison, HitCount, Measured, Result } from "../core/comparison/result.ts";
import {
  type Direction,
  doubtOnRules,
  isOnePair,
  mayHideLoss,
  ranked,
  type Standing,
  totalRatio,
} from "../core/comparison/verdict.ts";
import { isBehind, TASKS_TO_SHOW_KEPT } from "../core/stats/quality.ts";
import { displayName } from "../core/style/style.ts";
import { percentChange, plural, UNKNOWN } from "../core/text/numbers.ts";

export const percent = (share: number): string => (Number.isNaN(share) ? UNKNOWN : `${Math.round(share * 100)}%`);

const outOf = ({ hits, total }: HitCount): string => `${hits} of ${total}`;

/** "14% less", "3% more", or `same` where it rounds to nothing. */
function changeOf(ratio: number, less: string, same: string): string {
  const size = percentChange(ratio).replace(/^[+-]/, "");
  return size === "0%" ? same : `${size} ${ratio < 1 ? less : "more"}`;
}

const typical = ({ ratio }: Measured, direction: Direction): string =>
  direction === "same" ? "the same within 10%" : direction === "inconclusive" ? direction : percentChange(ratio ?? 1);

/** The totals lead, as they are the bill. The typical task follows, with what the intervals make of it. */
function spendingClause(comparison: Comparison): string {
  const { costUsd, outputTokens, verdict, costVerdict, pairsLeftOut, isPriceInDoubt } = comparison;
  const baseline = displayName(comparison.baseline);
  const [cost, tokens] = [totalRatio(costUsd), totalRatio(outputTokens)];
  if (tokens === null) return `has no run to set against ${baseline}`;
  const paid = cost === null ? "has no figure for cost" : `cost ${changeOf(cost, "less", "the same")}`;
  const used = `used ${changeOf(tokens, "fewer", "as many")} output tokens`;
  const scope = pairsLeftOut > 0 ? ", over the pairs of runs that finished with the same result" : "";
  const task = outputTokens.basis === "these-tasks" ? "typical of these tasks" : "the typical task";
  const usual = [cost !== null && `cost ${typical(costUsd, costVerdict)}`, `tokens ${typical(outputTokens, verdict)}`];
  const than = used.includes("as many") ? "as" : "than";
  return `${paid}${isPriceInDoubt ? " at a guessed price" : ""} and ${used} ${than} ${baseline} in total${scope} (${task}: ${usual.filter(Boolean).join(", ")})`;
}

function qualityClause({ quality }: Comparison): string {
  if (!quality) return "was not judged for quality";
  const unproven = quality.unproven > 0 ? `, with ${plural(quality.unproven, "mark")} unproven` : "";
  const shares = `${percent(quality.share)} against ${percent(quality.baselineShare)}${unproven}`;
  if (quality.verdict === "inconclusive") return `was inconclusive on key points (${shares})`;
  return `${quality.verdict === "kept" ? "kept the" : "lost"} key points (${shares})`;
}

/** What an arm did, without its name: cost, tokens, checks, key points, rules. */
function findingsOf(comparison: Comparison): string {
  const { checks, followed, rulesOf } = comparison;
  const rules = rulesOf === null ? "its rules" : `the rules of ${displayName(rulesOf)}`;
  const baseline = displayName(comparison.baseline);
  const clauses = [
    spendingClause(comparison),
    checks.style.total > 0 && `passed ${outOf(checks.style)} checks (${baseline} ${outOf(checks.baseline)})`,
    qualityClause(comparison),
    followed && `followed ${rules} in ${outOf(followed.style)} turns (${baseline} ${outOf(followed.baseline)})`,
  ].filter(Boolean);
  return `${clauses.slice(0, -1).join(", ")}, and ${clauses.at(-1)}`;
}

const fewPassedIn = ({ checks }: Comparison): string =>
  checks.style.hits + checks.baseline.hits === 0 ? "No run passed" : "Few runs passed";

/** One sentence about one arm, to paste to a team. */
export function headlineOf(comparison: Comparison, { partial }: Pick<Result, "partial">): string {
  const opening = comparison.fewPassed
    ? `${fewPassedIn(comparison)}, so little can be concluded: `
    : partial
      ? "So far, "
      : "";
  return `${opening}${displayName(comparison.style)} ${findingsOf(comparison)}.`;
}

/** What stands between the best arm and a recommendation. */
function nextStep(best: Comparison): string | undefined {
  const { standing, quality, moreTasksNeeded, checks } = best;
  if (standing === "inconclusive" && moreTasksNeeded)
    return `about ${plural(moreTasksNeeded, "more task")} would settle the tokens`;
  if (standing !== "cheaper") return undefined;
  const doubt = doubtOnRules(best);
  if (doubt)
    return doubt === "unchecked" ? "its unchecked turns could hide a break" : "it broke the rules in most turns";
  if (isBehind(quality?.difference)) return "it is behind on key points";
  if (mayHideLoss(best)) return "those marks could hide a loss, so try another --judge-model";
  if (!quality)
    return checks.style.total === 0
      ? "give the tasks a check or key points to learn whether the work was as good"
      : undefined;
  const missing = TASKS_TO_SHOW_KEPT - quality.tasks;
  return missing > 0
    ? `to show that quality is kept takes at least ${plural(missing, "more task")} with key points`
    : undefined;
}

const WORSE: Standing[] = ["longer", "dearer", "breaks rules", "fails more", "loses points"];

/** The one sentence that a result comes to. */
export function adviceOf({ comparisons, partial }: Result): string {
  const [best] = ranked(comparisons) as [Comparison];
  const [style, baseline] = [displayName(best.style), displayName(best.baseline)];
  if (best.recommended) {
    const grounds = best.quality?.verdict === "kept" ? "" : ", on its checks alone";
    return `Use ${style}${grounds}: it ${findingsOf(best)}.`;
  }
  if (isOnePair(best) && !partial) return "One pair of runs is too few for a verdict: give more tasks, or --runs 3.";
  const findings = `${style}${comparisons.length > 1 ? ", the best of the challengers," : ""} ${findingsOf(best)}`;
  if (best.fewPassed) return `${fewPassedIn(best)}, so there is no clear winner: ${findings}.`;
  if (partial) return `No clear winner yet: so far, ${findings}.`;
  if (WORSE.includes(best.standing)) return `Stay with ${baseline}: ${findings}.`;
  return `No clear winner: ${[findings, nextStep(best)].filter(Boolean).join("; ")}.`;
}
