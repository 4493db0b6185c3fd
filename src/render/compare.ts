import { capReached, type Run } from "../core/comparison/experiment.ts";
import {
  type Comparison,
  isFailure,
  MEASURES,
  type Measure,
  type Passes,
  type Result,
} from "../core/comparison/result.ts";
import { displayName } from "../core/style/style.ts";
import { dollars, duration, fullCount, plural, UNKNOWN } from "../core/text/numbers.ts";
import { adviceOf, headlineOf, percent } from "./compare-headline.ts";
import type { Records } from "./csv.ts";
import { type Block, type Document, fields, heading, numeric, paragraph, table } from "./document.ts";

const MAX_LISTED = 12;
const MAX_REPLY_SHOWN = 400;
const LATER_COLUMNS = ["firstInputTokens", "model", "deniedTools", "detail", "pointsPresent"];

const SHOWN: Record<Measure, [label: string, format: (value: number | null) => string]> = {
  outputTokens: ["Output tokens", fullCount],
  costUsd: ["Total cost", dollars],
  replyLines: ["Reply lines", fullCount],
  seconds: ["Time", duration],
};

/** A label, with no text, one line, or a list. */
export type ResultRow = [label: string, lines: string | string[] | false];

/** Leaves out the labels that have no text, and cuts long lists. */
export const labelled = (rows: ResultRow[]): Block | undefined =>
  fields(
    rows.flatMap(([label, value]) => {
      const lines = [value || []].flat();
      const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more; --json lists them all`] : [];
      return [...lines.slice(0, MAX_LISTED), ...more].map((line, index): [string, string] => [
        index ? "" : label,
        line,
      ]);
    }),
  );

function passTable(passes: Passes[]): Block {
  const denied = ({ deniedTools }: Passes): string =>
    [...new Set(deniedTools)]
      .map((tool) => `${tool} x${deniedTools.filter((name) => name === tool).length}`)
      .join(", ");
  return table(
    [{ title: "Style" }, ...["Runs", "Passed", "Timed out"].map(numeric), { title: "Denied tools", flexible: true }],
    passes.map((arm) => [
      displayName(arm.style),
      String(arm.runs),
      arm.judged > 0 ? `${arm.passed}/${arm.judged}` : "no checks",
      String(arm.timeouts),
      denied(arm) || "none",
    ]),
  );
}

function shareRows({ style, baseline, quality, followed }: Comparison): ResultRow[] {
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
    rows.push(["Followed", `${shares} of replies, under the rules of ${displayName(style)}`]);
  }
  return rows;
}

function measureBlocks(comparison: Comparison): Document {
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
    totalDisagrees && "They disagree with the ratio, which speaks of the typical task.",
    pairsLeftOut && `Left out: ${plural(pairsLeftOut, "pair")} in which a run timed out, or only one failed.`,
    without &&
      `${plural(without, "run")} ended with no figure for tokens or cost, and so could not enter those ratios.`,
  ];
  return [
    heading(`${displayName(style)} against ${displayName(baseline)}, ${basis}`),
    table([{ title: "" }, ...["Ratio", "95% interval", displayName(baseline), displayName(style)].map(numeric)], rows),
    paragraph(notes.filter(Boolean).join(" "), "dim"),
    labelled(shareRows(comparison)),
  ];
}

function verdictBlocks(comparison: Comparison, result: Result): Document {
  const advice = adviceOf(comparison, result);
  return [paragraph(headlineOf(comparison, result), "bold"), advice ? paragraph(advice) : undefined];
}

/** Each lost point beside the opening of the two replies. */
function lossBlocks({ style, baseline, quality }: Comparison): Document {
  const opening = (reply: string): string =>
    reply.length > MAX_REPLY_SHOWN ? `${reply.slice(0, MAX_REPLY_SHOWN)} [... --html FILE has it all]` : reply;
  return (quality?.lost ?? []).flatMap(({ task, points, reply, baselineReply }) => [
    heading(`Lost under ${displayName(style)}, in ${task}`),
    labelled([
      ["Point", points],
      [displayName(baseline), opening(baselineReply)],
      [displayName(style), opening(reply) || "(no reply)"],
    ]),
  ]);
}

function closingFields(result: Result): Block | undefined {
  const { id, runs, errors, comparisons, judge, assumedUsd } = result;
  const about = ({ task, style }: Pick<Run, "task" | "style">, text?: string): string =>
    `${task}, ${displayName(style)}: ${text}`;
  const why = judge.fault ? `the judge failed (${judge.fault})` : (result.stopped ?? "the judge was not asked");
  const retry = result.partial ? "" : ` To try again: onstyle compare --resume ${id}`;
  const uncosted = runs.filter(({ costUsd }) => costUsd === null).length;
  const unknown = `${uncosted > 0 ? `, plus ${plural(uncosted, "run")} of unknown cost` : ""}${assumedUsd > 0 ? ` (${dollars(assumedUsd)} assumed)` : ""}`;
  const models = [...new Set(runs.flatMap(({ model }) => model ?? []))].join(", ") || "No model answered";
  return labelled([
    ["Failed", runs.filter(isFailure).map((run) => about(run, run.detail))],
    ["Errors", errors.map((error) => about(error, error.message))],
    ["Dropped", judge.dropped.map(({ task, point }) => `${task}, as its reference does not convey it: ${point}`)],
    ["Unjudged", judge.unjudgedRuns > 0 && `${plural(judge.unjudgedRuns, "run")}, because ${why}.${retry}`],
    ["Judge", judge.costUsd > 0 && `${judge.model ?? UNKNOWN}, for ${dollars(judge.costUsd)} of what was spent`],
    [
      "Intervals",
      comparisons.length > 1 && `Widened so that all ${comparisons.length} comparisons hold together at 95%.`,
    ],
    ["Spent", `${dollars(result.spentUsd)} of ${dollars(result.budgetUsd)}${unknown}`],
    ["Set-up", `${models}, Claude Code ${result.claudeVersion ?? UNKNOWN}, seed ${result.seed}`],
    ["Saved", `onstyle compare --show ${id}`],
  ]);
}

/** The page shows the lost points in its own way. */
export function resultDocument(result: Result, withLosses = true): Document {
  const { id, runs, passes, comparisons, stopped } = result;
  const done = runs.filter(({ outcome }) => outcome !== "error").length;
  const resume = `onstyle compare --resume ${id}${stopped === capReached(result) ? " --budget USD" : ""}`;
  const partial = `This result is partial, ${done} of ${result.plannedRuns} runs${stopped ? `, because ${stopped}` : ""}. To go on: ${resume}`;
  return [
    ...(done > 0 ? comparisons.flatMap((comparison) => verdictBlocks(comparison, result)) : []),
    result.partial && paragraph(partial, "yellow"),
    ...(done > 0 ? [passTable(passes), ...comparisons.flatMap(measureBlocks)] : []),
    ...(withLosses ? comparisons.flatMap(lossBlocks) : []),
    closingFields(result),
  ];
}

export const resultRecords = ({ runs }: Result): Records => ({
  columns: ["task", "style", "repeat", "outcome", ...MEASURES, ...LATER_COLUMNS],
  rows: runs.map(({ replies: _, followed: __, marks, deniedTools, ...run }) => ({
    ...run,
    pointsPresent: marks?.filter(({ mark }) => mark === "present").length,
    deniedTools: deniedTools.join(" "),
  })),
});
