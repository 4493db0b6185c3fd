import { displayName, UNKNOWN_NAME } from "../core/style/style.ts";
import type { Usage } from "../core/usage/tally.ts";
import type { GroupUsage, Report } from "../features/report/report.ts";
import { auditPage } from "./audit-page.ts";
import { MAX_SERIES, type Point, type Range, spreadChart, trendChart } from "./charts.ts";
import { comparePage } from "./compare-page.ts";
import { heading, paragraph } from "./document.ts";
import { toHtml, toPage } from "./html.ts";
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

/** The chart library is large, so every page is loaded through this one bundle. */
export const pages = { audit: auditPage, report: reportPage, compare: comparePage };
