import type { Run } from "../core/comparison/experiment.ts";
import { type Comparison, isFailure, MEASURES, type Measure, type Result } from "../core/comparison/result.ts";
import { displayName } from "../core/style/style.ts";
import { dollars, duration, fullCount, plural, UNKNOWN } from "../core/text/numbers.ts";
import { labelled, type ResultRow } from "./compare.ts";
import { headlineOf, percent } from "./compare-headline.ts";
import { type Document, heading, numeric, paragraph, table } from "./document.ts";

// What `--details` and the page add to a result.

const SHOWN: Record<Measure, [label: string, format: (value: number | null) => string]> = {
  outputTokens: ["Output tokens", fullCount],
  costUsd: ["Total cost", dollars],
  replyLines: ["Reply lines", fullCount],
  seconds: ["Time", duration],
};

function shareRows({ style, baseline, quality, followed, breaks, rulesOf }: Comparison): ResultRow[] {
  const both = (own: number, other: number): string =>
    `${displayName(baseline)} ${percent(other)}, ${displayName(style)} ${percent(own)}`;
  const signed = (share: number): string => `${share >= 0.005 ? "+" : ""}${Math.round(share * 100) || 0}`;
  const rows: ResultRow[] = [];
  if (quality) {
    const { share, baselineShare, verdict, difference, low, high, tasks } = quality;
    const interval = `${signed(difference)} points, 95% interval ${signed(low)} to ${signed(high)}, over ${plural(tasks, "task")}`;
    rows.push(["Key points", `${both(share, baselineShare)}: ${verdict} (${interval}; model-labelled)`]);
  }
  if (followed) {
    const shares = both(followed.style.hits / followed.style.total, followed.baseline.hits / followed.baseline.total);
    rows.push(["Followed", `${shares} of turns, under the rules of ${displayName(rulesOf ?? style)}`]);
  }
  const counts = breaks.map(
    (count) => `${count.rule} (${displayName(baseline)} ${count.baseline}, ${displayName(style)} ${count.style})`,
  );
  return [...rows, ["Breaks", counts]];
}

function measureBlocks(comparison: Comparison, result: Result): Document {
  const { style, baseline, outputTokens, costUsd, extraInputTokens, totalDisagrees, pairsLeftOut } = comparison;
  const rows = MEASURES.map((measure) => {
    const [label, format] = SHOWN[measure];
    const { ratio, low, high, total, baselineTotal } = comparison[measure];
    const interval = low === null || high === null ? UNKNOWN : `${low.toFixed(2)} to ${high.toFixed(2)}`;
    return [label, ratio?.toFixed(2) ?? UNKNOWN, interval, format(baselineTotal), format(total)];
  });
  const basis = outputTokens.basis === "across-tasks" ? `across ${outputTokens.tasks} tasks` : "on these tasks only";
  const without = Math.max(outputTokens.runsWithoutFigure, costUsd.runsWithoutFigure);
  const notes = [
    `Extra input tokens a request: ${(extraInputTokens ?? 0) > 0 ? "+" : ""}${fullCount(extraInputTokens)}.`,
    "The last two columns are totals over paired runs.",
    totalDisagrees && "They disagree with the ratio, which describes the typical task.",
    pairsLeftOut && `Left out: ${plural(pairsLeftOut, "pair")} in which a run timed out, or only one failed.`,
    without &&
      `${plural(without, "run")} ended with no figure for tokens or cost, and so could not enter those ratios.`,
  ];
  return [
    heading(`${displayName(style)} against ${displayName(baseline)}, ${basis}`),
    paragraph(headlineOf(comparison, result)),
    table([{ title: "" }, ...["Ratio", "95% interval", displayName(baseline), displayName(style)].map(numeric)], rows),
    paragraph(notes.filter(Boolean).join(" "), "dim"),
    labelled(shareRows(comparison)),
  ];
}

/** Each lost point, with the words in which the baseline conveyed it. */
export const lostPoints = (baseline: string, points: string[], quotes: string[]): Document =>
  points.map((point, index) =>
    labelled([
      ["Point", point],
      [displayName(baseline), Boolean(quotes[index]) && `"${quotes[index]}"`],
    ]),
  );

export const lossBlocks = ({ style, baseline, quality }: Comparison): Document =>
  (quality?.lost ?? []).flatMap(({ task, points, quotes }) => [
    heading(`Lost under ${displayName(style)}, in ${task}`),
    ...lostPoints(baseline, points, quotes),
  ]);

/** Without the lost points, which the page shows beside their replies. */
export function detailsDocument(result: Result): Document {
  const { runs, errors, judge } = result;
  const all = [...result.comparisons, ...result.twins];
  const about = ({ task, style }: Pick<Run, "task" | "style">, text?: string): string =>
    `${task}, ${displayName(style)}: ${text}`;
  return [
    ...all.flatMap((comparison) => measureBlocks(comparison, result)),
    labelled([
      ["Failed", runs.filter(isFailure).map((run) => about(run, run.detail))],
      ["Errors", errors.map((error) => about(error, error.message))],
      [
        "Dropped",
        judge.dropped.map(({ task, point }) => `${task}, as its reference was not shown to convey it: ${point}`),
      ],
      [
        "Intervals",
        all.length > 1 && `Widened so that all ${all.length} comparisons are right together 95% of the time.`,
      ],
    ]),
  ];
}
