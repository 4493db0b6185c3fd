import type { Experiment, Run, Task } from "../core/comparison/experiment.ts";
import { fullTextOf, isEven, pairsOf } from "../core/comparison/pairs.ts";
import { type Comparison, type Passes, type Result, strataOf } from "../core/comparison/result.ts";
import { ranked, totalRatio } from "../core/comparison/verdict.ts";
import { welchRatio } from "../core/stats/interval.ts";
import { displayName } from "../core/style/style.ts";
import { groupBy } from "../core/text/maps.ts";
import { fullCount } from "../core/text/numbers.ts";
import { type BarGroup, barChart, type Range, ratioChart } from "./charts.ts";
import { resultDocument, totalsOf } from "./compare.ts";
import { detailsDocument, lostPoints } from "./compare-details.ts";
import { type Document, fields, heading, paragraph, verbatim } from "./document.ts";
import { escapeHtml, toHtml, toPage } from "./html.ts";

/** The bars are ratios over paired runs, as plain totals would favour an arm that finished fewer. */
function barsOf(arm: Passes, against?: Comparison): BarGroup {
  const texts = totalsOf(arm, against);
  const bars = (["costUsd", "outputTokens"] as const).map((measure, index) => ({
    ratio: against ? totalRatio(against[measure]) : arm[measure] ? 1 : null,
    text: texts[index] as string,
  }));
  return { label: displayName(arm.style), note: against?.standing ?? "baseline", bars };
}

/** In the table's order. */
function armsChart({ passes, comparisons }: Result): string {
  if (comparisons.every(({ outputTokens }) => totalRatio(outputTokens) === null)) return "";
  const challengers = ranked(comparisons).map((own) =>
    barsOf(passes.find(({ style }) => style === own.style) as Passes, own),
  );
  const caption =
    "Each bar is drawn against the baseline's, over the pairs of runs that finished with the same result.";
  return barChart([barsOf(passes[0] as Passes), ...challengers], ["Total cost", "Output tokens"], caption);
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

export const comparePage = (result: Result, experiment: Experiment): string =>
  toPage(experiment.arms.map(({ label }) => displayName(label)).join(" vs "), [
    WHOLE_NAMES,
    armsChart(result),
    toHtml([...resultDocument(result), ...detailsDocument(result), heading("By task")]),
    `<div class="columns">${ranked(result.comparisons)
      .map((comparison) => intervalPlot(comparison, result.runs))
      .join("")}</div>`,
    ...result.comparisons.flatMap(lossesOf),
    toHtml([heading("Replies")]),
    ...allReplies(experiment, result),
  ]);
