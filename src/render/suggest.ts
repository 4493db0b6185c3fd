import { figureOf, isAsked, type Suggestion, type Suggestions, titleOver } from "../core/suggest/suggestion.ts";
import { groupBy } from "../core/text/maps.ts";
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

/** In fewer columns than this, a row has only its rule and a short figure. */
const NARROW = 50;
const LEAST_PLACE_COLUMNS = 14;

/** The rows, laid out in `columns`. The screen and the picker show the same lines. */
export function sectionsOf(suggestions: Suggestion[], columns: number): Section[] {
  const isNarrow = columns < NARROW;
  const figure = (one: Suggestion): string =>
    isNarrow
      ? figureOf(one)
          .replace(/(?<=%) .*|^limit of | yet$/, "")
          .replace(" of ", "/")
      : figureOf(one);
  const room = Math.max(10, columns - 2 - widest(suggestions.map(figure)));
  const asked = suggestions.filter(isAsked);
  // The place gives way before the rule does.
  const placeColumns = Math.min(
    widest(asked.map(({ from }) => from)),
    Math.max(LEAST_PLACE_COLUMNS, room - 2 - widest(asked.map(({ says }) => says))),
  );
  const wordsOf = (one: Suggestion): string =>
    printable(
      isAsked(one) && !isNarrow
        ? `${padded(truncateStart(one.from, placeColumns), placeColumns)}  ${one.says}`
        : one.says,
    );
  const left = Math.min(room, widest(suggestions.map(wordsOf)));
  const lineOf = (words: string, last: string): string => `${padded(truncate(words, left), left)}  ${last}`;
  return [...groupBy(suggestions, titleOver)].map(([title, own]) => ({
    title: lineOf(title, own.some(isAsked) ? "Broken" : "Share"),
    rows: own.map((suggestion) => ({ suggestion, line: lineOf(wordsOf(suggestion), figure(suggestion)) })),
  }));
}

/** What there was not to go on, and what could not be read. */
const noticesOf = ({ lacking, gaps }: Suggestions): Document => [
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
    (saved !== undefined || sections.length > 0) && paragraph(saved ?? HOW_TO_SAVE),
  ]);
}
