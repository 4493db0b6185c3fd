import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { compactCount, percentChange } from "../core/text/numbers.ts";
import { printable } from "../core/text/printable.ts";
import { widthOf } from "../core/text/width.ts";
import { escapeHtml } from "./html.ts";

// Drawn at a phone's width, so that the text stays readable there, and scaled up elsewhere.
const WIDTH = 380;
const COLOURS = ["#4c78d8", "#e08a00", "#2fa36b", "#e0584f", "#9d6be0", "#2aa5b8", "#d567a5", "#8a8f98"];

/** A chart tells no more lines or bars apart. */
export const MAX_SERIES = COLOURS.length;

export interface Range {
  label: string;
  /** A thin line spans `outer`, and a thick one `inner`. */
  outer?: [number, number];
  inner?: [number, number];
  centre: number;
}

export interface Point {
  series: string;
  day: string;
  value: number;
}

export interface BarGroup {
  label: string;
  note: string;
  /** One for each series. A ratio that is unknown has its text and no bar. */
  bars: { ratio: number | null; text: string }[];
}

const COUNTS: Plot.ScaleOptions = { tickFormat: compactCount };

const colourAt = (index: number): string => COLOURS[index % COLOURS.length] ?? "";

const keyOf = (series: string[]): string =>
  series
    .map((name, index) => `<span class="key"><i style="background:${colourAt(index)}"></i>${escapeHtml(name)}</span>`)
    .join("");

function figure(options: Plot.PlotOptions, caption: string, key = ""): string {
  const { document } = parseHTML("<!doctype html><html></html>");
  const svg = Plot.plot({ document, width: WIDTH, style: { fontSize: "12px" }, ariaLabel: "chart", ...options });
  return `<figure>${svg.outerHTML}<figcaption>${key}<div>${escapeHtml(caption)}</div></figcaption></figure>`;
}

/** The columns of a label that fit beside a chart, at least and at most, and the pixels of a column and a line. */
const [NARROW_LABEL, WIDE_LABEL, COLUMN, LINE] = [16, 26, 7, 13];

function linesOf(label: string, columns = WIDE_LABEL): string[] {
  const lines = [""];
  for (const char of printable(label)) {
    if (widthOf(lines.at(-1) + char) > columns) lines.push("");
    lines[lines.length - 1] += char;
  }
  return lines;
}

function rangeChart(
  ranges: Range[],
  caption: string,
  x: Plot.ScaleOptions,
  reference: number,
  colour: (row: number) => string,
): string {
  const rows = ranges.map((range, row) => ({ ...range, row, colour: colour(row) }));
  const labels = ranges.map(({ label }) => linesOf(label));
  const columns = labels.flat().reduce((most, line) => Math.max(most, widthOf(line)), NARROW_LABEL);
  const lines = labels.reduce((most, label) => Math.max(most, label.length), 1);
  const span = (part: "outer" | "inner", strokeWidth: number): Plot.Markish =>
    Plot.ruleY(rows, { y: "row", x1: (d) => d[part]?.[0], x2: (d) => d[part]?.[1], stroke: "colour", strokeWidth });
  const options: Plot.PlotOptions = {
    height: 44 + LINE * (lines + 1) * rows.length,
    marginLeft: 4 + COLUMN * columns,
    marginRight: 24,
    x: { grid: true, label: null, ...x },
    y: {
      type: "point",
      label: null,
      padding: 0.6,
      tickSize: 0,
      tickFormat: (row: number) => labels[row]?.join("\n"),
    },
    color: { type: "identity" },
    marks: [
      Plot.ruleX([reference], { strokeOpacity: 0.6 }),
      span("outer", 1.5),
      span("inner", 9),
      Plot.dot(rows, { y: "row", x: "centre", r: 3.5, fill: "currentColor" }),
    ],
  };
  return figure(options, caption);
}

export const spreadChart = (ranges: Range[], caption: string, axis = COUNTS): string =>
  rangeChart(ranges, caption, { ticks: 4, ...axis }, 0, colourAt);

/** Ratios on a log scale, around no change. */
export function ratioChart(ranges: Range[], caption: string): string {
  const values = ranges.flatMap(({ centre, outer, inner }) => [centre, ...(outer ?? []), ...(inner ?? [])]);
  const reach = Math.max(1.25, ...values.map((value) => Math.max(value, 1 / value))) * 1.05;
  // Few enough that their labels never touch.
  const step = [10, 4, 2].find((ratio) => ratio < reach);
  const ticks = step
    ? [1 / step, 1, step]
    : [0.6, 0.8, 1, 1.25, 1.6].filter((tick) => tick > 1 / reach && tick < reach);
  return rangeChart(
    ranges,
    caption,
    { type: "log", domain: [1 / reach, reach], ticks, tickFormat: percentChange },
    1,
    () => colourAt(0),
  );
}

/** `series` gives the order, and so the colours, of the lines. */
export function trendChart(points: Point[], series: string[], caption: string, axis = COUNTS): string {
  const rows = points
    .filter((point) => series.includes(point.series))
    .map((point) => ({ ...point, date: new Date(point.day), colour: colourAt(series.indexOf(point.series)) }));
  const days = [...new Set(rows.map(({ day }) => day))].sort();
  const ticks = days.filter((_, index) => index % Math.ceil(days.length / 4) === 0).map((day) => new Date(day));
  const options: Plot.PlotOptions = {
    height: 240,
    marginRight: 36,
    marginLeft: 44,
    x: { type: "utc", label: null, ticks, tickFormat: "%b %-d" },
    y: { grid: true, label: null, ticks: 5, zero: true, ...axis },
    color: { type: "identity" },
    marks: [
      Plot.lineY(rows, { x: "date", y: "value", z: "series", stroke: "colour", sort: "date", strokeWidth: 1.25 }),
      Plot.dot(rows, { x: "date", y: "value", fill: "colour", r: 2 }),
    ],
  };
  return figure(options, caption, keyOf(series));
}

/** The pixels of a bar's row, and of the text at its end. */
const [BAR_ROW, BAR_TEXT] = [15, 116];

/** Each group's name stands above its bars, where a long one has the chart's whole width. */
export function barChart(groups: BarGroup[], series: string[], caption: string): string {
  const titles: { row: number; text: string }[] = [];
  const bars: { row: number; text: string; ratio: number; colour: string }[] = [];
  let row = 0;
  for (const group of groups) {
    for (const text of linesOf(`${group.label}: ${group.note}`, WIDTH / (COLUMN + 1)))
      titles.push({ row: row++, text });
    for (const [index, { ratio, text }] of group.bars.entries())
      bars.push({ row: row++, text, ratio: ratio ?? 0, colour: colourAt(index) });
    row += 0.6;
  }
  const options: Plot.PlotOptions = {
    height: BAR_ROW * row,
    margin: 0,
    marginRight: BAR_TEXT,
    x: { axis: null, domain: [0, Math.max(1, ...bars.map(({ ratio }) => ratio))] },
    y: { axis: null, domain: [row - 0.5, -0.5] },
    color: { type: "identity" },
    marks: [
      Plot.text(titles, { x: 0, y: "row", text: "text", textAnchor: "start", fontWeight: 600 }),
      Plot.ruleY(bars, { y: "row", x2: "ratio", stroke: "colour", strokeWidth: BAR_ROW - 4 }),
      Plot.text(bars, { x: "ratio", y: "row", text: "text", textAnchor: "start", dx: 6 }),
    ],
  };
  return figure(options, caption, keyOf(series));
}
