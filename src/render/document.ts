import type { Problem } from "../core/style/problem.ts";
import type { Tone } from "../core/text/printable.ts";

// What a command has to say, before it is laid out. Every string is plain text: each renderer makes it harmless.

/** A bar is a share of its column, from 0 to 1. */
export type Cell = string | { text: string; tone?: Tone } | { bar: number };

export interface Column {
  title: string;
  numeric?: boolean;
  /** Gives up width before the table is split. */
  flexible?: boolean;
  /** The width below which a flexible column says too little. */
  least?: number;
  /** Holds paths, which are cut at the start. */
  keepEnd?: boolean;
}

export interface Table {
  kind: "table";
  columns: Column[];
  rows: Cell[][];
}

export type Block =
  | Table
  | { kind: "heading"; text: string }
  | { kind: "text"; text: string; tone?: Tone }
  /** Labelled lines. */
  | { kind: "fields"; rows: [label: Cell, value: string][] }
  | { kind: "verbatim"; text: string };

export type Document = (Block | false | undefined)[];

export const heading = (text: string): Block => ({ kind: "heading", text });
export const paragraph = (text: string, tone?: Tone): Block => ({ kind: "text", text, tone });
export const verbatim = (text: string): Block => ({ kind: "verbatim", text });
export const fields = (rows: [Cell, string][]): Block | undefined =>
  rows.length > 0 ? { kind: "fields", rows } : undefined;
export const table = (columns: Column[], rows: Cell[][]): Table => ({ kind: "table", columns, rows });
export const numeric = (title: string): Column => ({ title, numeric: true });

export const blocksOf = (document: Document): Block[] => document.filter((block) => typeof block === "object");

export const isBar = (cell: Cell | undefined): cell is { bar: number } => typeof cell === "object" && "bar" in cell;

const BAR_COLUMNS = 16;

/** ASCII, so that it reads the same in any locale. */
export function textOf(cell: Cell | undefined, barColumns = BAR_COLUMNS): string {
  if (isBar(cell)) return "#".repeat(cell.bar > 0 ? Math.max(1, Math.round(cell.bar * barColumns)) : 0);
  return typeof cell === "object" ? cell.text : (cell ?? "");
}

export function toneOf(cell: Cell | undefined): Tone | undefined {
  if (isBar(cell)) return "cyan";
  return typeof cell === "object" ? cell.tone : undefined;
}

/** Problems and notes as scripts get them. */
export function problemLists(all: Problem[]): Record<"problems" | "notes", object[]> {
  const shown = ({ code, message, fix, file, repair }: Problem): object => ({
    code,
    message,
    fix,
    file: file ?? null,
    fixable: Boolean(repair),
  });
  return { problems: all.filter(({ note }) => !note).map(shown), notes: all.filter(({ note }) => note).map(shown) };
}

export const hasProblem = (all: Problem[]): boolean => all.some(({ note }) => !note);

export function problemBlock(all: Problem[]): Block | undefined {
  const ordered = [...all.filter(({ note }) => !note), ...all.filter(({ note }) => note)];
  return fields(
    ordered.flatMap(({ note, message, fix }): [Cell, string][] => [
      [note ? "note" : { text: "problem", tone: "red" }, message],
      ["  fix", fix],
    ]),
  );
}
