import type { Experiment, Run, Task } from "../core/comparison/experiment.ts";
import { fullTextOf, isEven, pairsOf } from "../core/comparison/pairs.ts";
import { type Comparison, type Result, strataOf } from "../core/comparison/result.ts";
import { ranked } from "../core/comparison/verdict.ts";
import { welchRatio } from "../core/stats/interval.ts";
import { displayName, UNKNOWN_NAME } from "../core/style/style.ts";
import { groupBy } from "../core/text/maps.ts";
import { fullCount } from "../core/text/numbers.ts";
import type { Usage } from "../core/usage/tally.ts";
import type { GroupUsage, Report } from "../features/report/report.ts";
import { auditPage } from "./audit-page.ts";
import { MAX_SERIES, type Point, type Range, ratioChart, spreadChart, trendChart } from "./charts.ts";
import { resultDocument } from "./compare.ts";
import { detailsDocument, lostPoints } from "./compare-details.ts";
import { type Document, fields, heading, paragraph, verbatim } from "./document.ts";
import { escapeHtml, toHtml, toPage } from "./html.ts";
import { type Look, reportBody, reportTitle } from "./report.ts";

const rangeOf = ({ name, tokensPerTurn: turn }: Usage): Range[] =>
  turn ? [{ label: displayName(name), outer: [turn.p10, turn.p90], inner: [turn.q1, turn.q3], centre: turn.mean }] : [];

const pointOf = ({ day = UNKNOWN_NAME, style = "", tokensPerTurn: turn }: GroupUsage): Point[] =>
  turn && day !== UNKNOWN_NAME ? [{ day, series: displayName(style), value: turn.mean }] : [];

/** `daily` has a row for each day and style. */
function reportPage(report: Report, daily: GroupUsage[], look: Look): string {
  const ranges = report.styles.slice(0, MAX_SERIES).flatMap(rangeOf);
  const series = ranges.map(({ label }) => label);
  const charts = [
    spreadChart(ranges, "By style. The dot is the mean, the bar the middle half of turns, the line the middle 80%."),
    trendChart(daily.flatMap(pointOf), series, "Over time: each day's mean."),
  ];
  const caveat =
    report.total.unfinishedTurns > 0 && paragraph("These are lower bounds: some turns have no final count.", "dim");
  const figures = [toHtml([heading("Output tokens a turn"), caveat]), `<div class="columns">${charts.join("")}</div>`];
  const totals = toHtml([heading("Totals"), ...reportBody(report, look)]);
  return toPage(reportTitle(report), ranges.length > 0 ? [...figures, totals] : [totals]);
}

const spanOf = ({ low, high }: Record<"low" | "high", number | null>): [number, number] | undefined =>
  low && high ? [low, high] : undefined;

/** Each task's ratio of output tokens, from the largest saving down. */
const effectsOf = ({ style, baseline, alpha }: Comparison, runs: Run[]): Range[] =>
  strataOf(pairsOf(runs, { style, baseline }).filter(isEven), "outputTokens")
    .map((stratum): Range => {
      const ratio = welchRatio([stratum], alpha);
      return { label: stratum.task, centre: ratio.ratio, outer: spanOf(ratio) };
    })
    .sort((a, b) => a.centre - b.centre);

function intervalPlot(comparison: Comparison, runs: Run[]): string {
  const { style, baseline, outputTokens } = comparison;
  if (outputTokens.ratio === null) return "";
  const caption = `Output tokens under ${displayName(style)} against ${displayName(baseline)}, with 95% intervals. A task needs two runs of each arm for an interval of its own.`;
  const all = { label: "Typical task", centre: outputTokens.ratio, inner: spanOf(outputTokens) };
  return ratioChart([...effectsOf(comparison, runs), all], caption);
}

const column = (label: string, blocks: Document): string =>
  `<div><h3>${escapeHtml(displayName(label))}</h3>${toHtml(blocks)}</div>`;

function lossesOf({ style, baseline, quality }: Comparison): string[] {
  return (quality?.lost ?? []).flatMap(({ task, points, quotes, reply, baselineReply }) => [
    toHtml([heading(`Lost under ${displayName(style)}, in ${task}`), ...lostPoints(baseline, points, quotes)]),
    `<div class="columns">${column(baseline, [verbatim(baselineReply)])}${column(style, [verbatim(reply)])}</div>`,
  ]);
}

const marksOn = ({ marks = [] }: Run, { points, dropped }: Task): [string, string][] =>
  marks
    .filter(({ point }) => !dropped?.includes(point))
    .map(({ point, mark, quote }) => [mark, `${points[point - 1]}${quote && ` "${quote}"`}`]);

function repliesTo(task: Task, { arms }: Experiment, runs: Run[] = []): string {
  const columns = arms.map(({ label }) => {
    const own = runs.filter((run) => run.style === label).sort((a, b) => a.repeat - b.repeat);
    const blocks = own.flatMap((run) => [
      paragraph(`Run ${run.repeat}: ${run.outcome}, ${fullCount(run.outputTokens)} output tokens`, "dim"),
      ...(run.fullText ? [fullTextOf(run)] : run.replies).map(verbatim),
      fields(marksOn(run, task)),
    ]);
    return column(label, blocks);
  });
  const prompts = toHtml(task.prompts.map((prompt) => paragraph(prompt, "dim")));
  return `<details><summary>${escapeHtml(task.name)}</summary>${prompts}<div class="columns">${columns.join("")}</div></details>`;
}

/** In the order of the best challenger's chart, after any task that is not in it. */
function allReplies(experiment: Experiment, { comparisons, runs }: Result): string[] {
  const byTask = groupBy(runs, ({ task }) => task);
  const effects = effectsOf(ranked(comparisons)[0] as Comparison, runs);
  const ratios = new Map(effects.map(({ label, centre }) => [label, centre]));
  return experiment.tasks
    .toSorted((a, b) => (ratios.get(a.name) ?? 0) - (ratios.get(b.name) ?? 0))
    .map((task) => repliesTo(task, experiment, byTask.get(task.name)));
}

/** Arms can differ only at the end of a long name. */
const WHOLE_NAMES =
  "<style>th, td:first-child { white-space: normal; } td:first-child { min-width: 6rem; } th { overflow-wrap: break-word; }</style>";

const resultPage = (result: Result, experiment: Experiment): string =>
  toPage(experiment.arms.map(({ label }) => displayName(label)).join(" vs "), [
    WHOLE_NAMES,
    toHtml([...resultDocument(result), ...detailsDocument(result), heading("By task")]),
    `<div class="columns">${ranked(result.comparisons)
      .map((comparison) => intervalPlot(comparison, result.runs))
      .join("")}</div>`,
    ...result.comparisons.flatMap(lossesOf),
    toHtml([heading("Replies")]),
    ...allReplies(experiment, result),
  ]);

/** The chart library is large, so every page is loaded through this one bundle. */
export const pages = { audit: auditPage, report: reportPage, compare: resultPage };
