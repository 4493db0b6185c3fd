import type { Paint } from "../core/text/printable.ts";
import { printable, printableLines } from "../core/text/printable.ts";
import { truncate, truncateStart, widthOf } from "../core/text/width.ts";
import { type Block, blocksOf, type Cell, type Document, type Table, textOf, toneOf } from "./document.ts";

const GAP = 2;
const MIN_FLEXIBLE = 8;
const MAX_CELL = 200;

/** Breaks at spaces only, so that a path or a command can still be copied. */
export function wrap(text: string, columns: number): string[] {
  const lines: string[] = [];
  for (const word of printable(text).split(" ")) {
    const line = lines.at(-1);
    if (line !== undefined && (columns === Infinity || widthOf(line) + 1 + widthOf(word) <= columns))
      lines[lines.length - 1] = `${line} ${word}`;
    else lines.push(word);
  }
  return lines;
}

const cellText = (cell: Cell | undefined, columns?: number): string =>
  printable(textOf(cell, columns).slice(0, 2 * MAX_CELL));

/** Columns that do not fit go into a further table under the same first column, so no figure is lost. */
function drawTable({ columns, rows }: Table, screen: number, paint: Paint): string {
  const natural = columns.map(({ title }, index) =>
    Math.min(
      MAX_CELL,
      rows.reduce((widest, row) => Math.max(widest, widthOf(cellText(row[index]))), widthOf(title)),
    ),
  );
  const needs = (widths: number[]): number => widths.reduce((sum, width) => sum + GAP + width, -GAP);
  const least = natural.map((width, index) =>
    Math.min(width, columns[index]?.flexible ? (columns[index].least ?? MIN_FLEXIBLE) : Infinity),
  );
  const first = Math.min(natural[0] ?? 0, Math.max(screen - GAP - needs(least.slice(1)), Math.floor(screen * 0.36)));

  const groups: number[][] = [];
  for (let index = 1; index < columns.length; index++) {
    const group = groups.at(-1);
    if (group && needs([first, ...[...group, index].map((member) => least[member] ?? 0)]) <= screen) group.push(index);
    else groups.push([index]);
  }

  const titles = columns.map(({ title }): Cell => ({ text: title, tone: "dim" }));
  const parts = groups.map((group) => {
    let spare = screen - needs([first, ...group.map((index) => least[index] ?? 0)]);
    const layout = group.map((index) => {
      const extra = Math.min(spare, (natural[index] ?? 0) - (least[index] ?? 0));
      spare -= extra;
      return { index, width: (least[index] ?? 0) + extra };
    });
    const drawRow = (row: Cell[]): string =>
      [{ index: 0, width: first }, ...layout]
        .map(({ index, width }) => {
          const cut = columns[index]?.keepEnd && row !== titles ? truncateStart : truncate;
          const text = cut(cellText(row[index], width), width);
          const padding = " ".repeat(Math.max(0, width - widthOf(text)));
          const painted = paint(text, toneOf(row[index]));
          return columns[index]?.numeric ? padding + painted : painted + padding;
        })
        .join(" ".repeat(GAP))
        .trimEnd();
    return [titles, ...rows].map(drawRow).join("\n");
  });
  return parts.join("\n\n");
}

function drawFields(rows: [Cell, string][], screen: number, paint: Paint): string {
  const indent = rows.reduce((widest, [label]) => Math.max(widest, widthOf(cellText(label))), 0) + GAP;
  const drawn = rows.map(([label, value]) => {
    const text = cellText(label);
    const lines = wrap(value, screen - indent).join(`\n${" ".repeat(indent)}`);
    return (paint(text, toneOf(label) ?? "dim") + " ".repeat(indent - widthOf(text)) + lines).trimEnd();
  });
  return drawn.join("\n");
}

function drawBlock(block: Block, screen: number, paint: Paint): string {
  switch (block.kind) {
    case "table":
      return drawTable(block, screen, paint);
    case "fields":
      return drawFields(block.rows, screen, paint);
    case "verbatim":
      return printableLines(block.text);
    default:
      return wrap(block.text, screen)
        .map((line) => paint(line, block.kind === "heading" ? "bold" : block.tone))
        .join("\n");
  }
}

export function toTerminal(document: Document, screen: number, paint: Paint): string {
  const blocks = blocksOf(document);
  const gapAfter = (block: Block, next: Block | undefined): string =>
    !next ? "" : block.kind === "heading" ? "\n" : "\n\n";
  return blocks.map((block, index) => drawBlock(block, screen, paint) + gapAfter(block, blocks[index + 1])).join("");
}

/** A terminal's usual size, less the lines of the command and of the next prompt. */
export const SCREEN = { columns: 80, lines: 22 };

/** Gives `documentWith` the most rows, up to `rows`, with which it fits one screen. */
export function fittingOneScreen(rows: number, documentWith: (rows: number) => Document): Document {
  for (let shown = Math.min(rows, SCREEN.lines); ; shown--) {
    const document = documentWith(shown);
    const lines = toTerminal(document, SCREEN.columns, (text) => text).split("\n").length;
    if (lines <= SCREEN.lines || shown <= 1) return document;
  }
}
