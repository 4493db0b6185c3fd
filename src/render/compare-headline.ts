import { type Comparison, directionOf, type HitCount, type Measured, type Result } from "../core/comparison/result.ts";
import { isBehind, TASKS_TO_SHOW_KEPT } from "../core/stats/quality.ts";
import { displayName } from "../core/style/style.ts";
import { percentChange, plural, UNKNOWN } from "../core/text/numbers.ts";

const sizeOf = ({ ratio }: Measured): string => percentChange(ratio ?? 1).replace(/^[+-]/, "");

export const percent = (share: number): string => (Number.isNaN(share) ? UNKNOWN : `${Math.round(share * 100)}%`);

const outOf = ({ hits, total }: HitCount): string => `${hits} of ${total}`;

function tokensClause({ verdict, outputTokens, totalDisagrees }: Comparison, baseline: string): string {
  if (verdict === "inconclusive") return `showed no clear difference from ${baseline} in output tokens (inconclusive)`;
  const { total, baselineTotal, basis } = outputTokens;
  const scope = basis === "these-tasks" ? " on these tasks" : "";
  const finding = `used ${sizeOf(outputTokens)} ${verdict} output tokens than ${baseline}${scope}`;
  if (!totalDisagrees) return finding;
  return `${finding} for the typical task, but ${percentChange((total ?? 0) / (baselineTotal ?? 1))} in total`;
}

function costClause({ costUsd, verdict, outputTokens }: Comparison): string {
  const direction = directionOf(costUsd);
  if (costUsd.ratio === null) return "has no figure for cost";
  // What is withheld for tokens, because runs timed out, is withheld for cost too.
  if (direction === "inconclusive" || verdict !== directionOf(outputTokens)) return "had no clear effect on cost";
  return `cost ${sizeOf(costUsd)} ${direction === "fewer" ? "less" : "more"}`;
}

function qualityClause({ quality }: Comparison): string {
  if (!quality) return "was not judged for quality";
  const shares = `${percent(quality.share)} against ${percent(quality.baselineShare)}`;
  if (quality.verdict === "inconclusive") return `was inconclusive on key points (${shares})`;
  return `${quality.verdict === "kept" ? "kept the" : "lost"} key points (${shares})`;
}

/** One sentence to paste to a team: tokens, cost, checks, key points, rules. */
export function headlineOf(comparison: Comparison, { partial }: Pick<Result, "partial">): string {
  const { checks, followed, fewPassed } = comparison;
  const [style, baseline] = [displayName(comparison.style), displayName(comparison.baseline)];
  const passed = `${outOf(checks.style)} checks (${baseline} ${outOf(checks.baseline)})`;
  const clauses = [
    tokensClause(comparison, baseline),
    costClause(comparison),
    !fewPassed && checks.style.total > 0 && `passed ${passed}`,
    qualityClause(comparison),
    followed && `followed its rules in ${outOf(followed.style)} replies (${baseline} ${outOf(followed.baseline)})`,
  ].filter(Boolean);
  const findings = `${clauses.slice(0, -1).join(", ")}, and ${clauses.at(-1)}.`;
  if (!fewPassed) return `${partial ? "So far, " : ""}${style} ${findings}`;
  const few = checks.style.hits + checks.baseline.hits === 0 ? "No run passed" : "Few runs passed";
  return `${few}, so little can be concluded: ${style} passed ${passed}, ${findings}`;
}

function recommendation({ recommended, quality, passedLessOften, fewPassed, checks, verdict }: Comparison): string {
  if (quality?.verdict === "lost") return "It left out key points, so it is not recommended.";
  if (isBehind(quality)) return "It is behind on key points, so it is not recommended.";
  if (passedLessOften) return "It passed less often, so it is not recommended.";
  if (fewPassed) return "Look at the failures and the denied tools below before you trust a figure.";
  const grounds = quality?.verdict === "kept" ? "" : ", on its checks alone: its replies may still leave things out";
  if (recommended) return `It is recommended for work like this${grounds}.`;
  const isUnchecked = verdict === "fewer" && checks.style.total === 0 && !quality;
  return isUnchecked ? "Give the tasks a check or key points to learn whether the work was as good." : "";
}

/** What to make of the headline, and what would settle an open question. */
export function adviceOf(comparison: Comparison, { partial }: Result): string {
  const { verdict, moreTasksNeeded, quality } = comparison;
  const tasksToJudge =
    quality?.verdict === "inconclusive" && !isBehind(quality) ? TASKS_TO_SHOW_KEPT - quality.tasks : 0;
  const open = [
    verdict === "inconclusive" &&
      moreTasksNeeded &&
      `About ${plural(moreTasksNeeded, "more task")} would settle the tokens.`,
    tasksToJudge > 0 &&
      `Showing that quality is kept takes at least ${plural(tasksToJudge, "more task")} with key points.`,
  ];
  return [recommendation(comparison), ...(partial ? [] : open)].filter(Boolean).join(" ");
}
