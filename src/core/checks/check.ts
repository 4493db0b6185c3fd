import { quoted } from "../text/printable.ts";
import type { Kind, Text } from "./kinds.ts";
import type { Prose } from "./prose.ts";

// What a check must say about itself. table.ts lists them all.

/** Why something cannot be checked. A fault is one that the user should hear of, such as a pattern that runs away. */
export interface Doubt {
  why: string;
  isFault?: boolean;
}

export type Span = [start: number, end: number];

/** What a test needs beside the prose. */
export interface Aids {
  /** The language that the user last wrote in, where that could be told. */
  promptLanguage?: string;
  /** The languages that a text may be in. None where it is too short to tell. */
  languagesOf(text: string): string[];
  /** Every match of a user's pattern. Undefined where it ran out of time. */
  find(pattern: RegExp, text: string): Span[] | undefined;
}

/** One thing that a check counts in a text. The text breaks it where the count is above `allowed`. */
export interface Test {
  /** What `audit` lists its breaks under. By default it is the check's name. */
  name?: string;
  /** Tells it from the check's other tests, as a banned phrase does. */
  value?: string;
  allowed: number;
  count(prose: Prose, aids: Aids, text: Text): number | Doubt;
  /** Follows "it", as in "it used emoji". It holds none of the text. */
  fact(count: number): string;
  /** A sentence on what to write instead, for after a break. */
  advice?: string;
}

/** The form of a check's value. The schema, its error and the guess at a mistyped value all follow from it. */
export type Takes<Value> = [Value] extends [number]
  ? { form: "limit"; least: 0 | 1 }
  : [Value] extends [string]
    ? { form: "word"; of: readonly Value[] } | { form: "language" }
    : { form: "words"; of: readonly string[]; orPatterns?: true } | { form: "phrases"; seesMarkup?: true };

/** A rule's value for one check, and that rule's own words for the model. */
export interface Asked<Value> {
  value: Value;
  message?: string;
}

export interface Check<Value> {
  /** Its key in a rule. */
  name: string;
  takes: Takes<Value>;
  /** The kinds of text in which it can find anything. */
  kinds: readonly Kind[];
  /** Whether a reply's rule holds it for every message of the turn, and not just the last. */
  coversTurn: boolean;
  tests(value: Value): Test[];
  /** As `rules list` words it. */
  forUser(value: Value): string;
  /** What the model is told, given every rule that has this check for one kind of text. */
  forModel(asked: Asked<Value>[]): string[];
  /** Where `forModel` joins several values in one part: the words that stand for this one. */
  toldAs?(asked: Asked<Value>): string[];
  /** Whole sentences that the model is told after those parts. */
  advice?(value: Value): string[];
}

export const unique = <Item>(items: Item[]): Item[] => [...new Set(items)];

export const strictest = (asked: Asked<number>[]): number => Math.min(...asked.map(({ value }) => value));

export const tooSlow = (pattern: string): Doubt => ({
  why: `The pattern ${quoted(pattern)} takes too long. Simplify it.`,
  isFault: true,
});
