import { figureOf, isAsked, type Suggestion, type Suggestions } from "../core/suggest/suggestion.ts";
import { fullCount } from "../core/text/numbers.ts";
import { printable } from "../core/text/printable.ts";
import { truncate, truncateStart, widthOf } from "../core/text/width.ts";
import { type Document, paragraph, verbatim } from "./document.ts";
import { fittingOneScreen } from "./terminal.ts";

const STARTER = "For a ready set of rules, run: onstyle use plain --scope user";
const HOW_TO_SAVE = "Nothing was saved. Run this on a terminal to tick rows, or add --yes for all.";

export interface Section {
  title: string;
  rows: { line: string; suggestion: Suggestion }[];
}

const padded = (text: string, columns: number): string => text + " ".repeat(Math.max(0, columns - widthOf(text)));
const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);

/** The rows, laid out in `columns`. The screen and the picker show the same lines. */
export function sectionsOf(suggestions: Suggestion[], columns: number): Section[] {
  const room = Math.max(10, columns - 2 - widest(suggestions.map(figureOf)));
  const asked = suggestions.filter(isAsked);
  const placeColumns = Math.min(
    widest(asked.map(({ from }) => from)),
    Math.max(room >> 1, room - 2 - widest(asked.map(({ says }) => says))),
  );
  const wordsOf = (one: Suggestion): string =>
    printable(isAsked(one) ? `${padded(truncateStart(one.from, placeColumns), placeColumns)}  ${one.says}` : one.says);
  const left = Math.min(room, widest(suggestions.map(wordsOf)));
  const lineOf = (words: string, figure: string): string => `${padded(truncate(words, left), left)}  ${figure}`;
  const section = (title: string, figure: string, own: Suggestion[]): Section => ({
    title: lineOf(title, figure),
    rows: own.map((suggestion) => ({ suggestion, line: lineOf(wordsOf(suggestion), figureOf(suggestion)) })),
  });
  return [
    section("You asked", "Broken", asked),
    section(
      "Claude does",
      "Share",
      suggestions.filter((one) => !isAsked(one)),
    ),
  ].filter(({ rows }) => rows.length > 0);
}

/** What there was not to go on, and what could not be read. */
export const noticesOf = ({ lacking, gaps }: Suggestions): Document => [
  lacking.length > 0 && verbatim([...lacking, STARTER].join("\n")),
  gaps.length > 0 &&
    paragraph(
      `${gaps[0]}${gaps.length > 1 ? ` --json lists ${fullCount(gaps.length - 1)} more such problems.` : ""}`,
      "yellow",
    ),
];

/** `saved` says what was saved, where that was asked for. */
export function suggestDocument(found: Suggestions, columns: number, saved?: string): Document {
  const sections = sectionsOf(found.suggestions, columns);
  return fittingOneScreen(found.suggestions.length, (shown) => [
    ...sections.map(({ title, rows }) => {
      const more = rows.length > shown ? [`and ${fullCount(rows.length - shown)} more, which --json lists`] : [];
      return verbatim([title, ...rows.slice(0, shown).map(({ line }) => line), ...more].join("\n"));
    }),
    ...noticesOf(found),
    sections.length > 0 && paragraph(saved ?? HOW_TO_SAVE),
  ]);
}
