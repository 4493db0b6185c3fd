import { isMessage, type Kind, type TextKind } from "./kinds.ts";

/** One way of showing a habit. */
export interface Wording {
  /** Is searched for in a text's prose, in which each paragraph or list item is one line. It needs the flag `g`. */
  pattern: RegExp;
  /** Where people use these words as a matter of course in other kinds of text, the kinds in which they show the habit. */
  only?: (kind: TextKind) => boolean;
}

/** A family of wordings. To ban one of them would only move the habit to the next. */
export interface Habit {
  /** Follows "it", as in "it announced a step". */
  fact: string;
  /** The one sentence that the model is told. */
  instead: string;
  knowsOnlyEnglish: boolean;
  /** It is also looked for in a commit's or pull request's trailers. */
  readsTrailers?: boolean;
  /** The kinds that it is saved for where the user names none. */
  usualKinds?: Kind[];
  /** What the user should know when they ban it. */
  note?: string;
  /** Made on first use, since most hooks need only the sentence. */
  wordings(): Wording[];
  /** Each of these has the habit in a message before a tool call, and none of the counter-examples has. */
  examples: string[];
  counterExamples: string[];
}

const SENTENCE_START = String.raw`(?<=^(?:- )?|[.!?:;] |[\u2014\u2013] ?)`;

/** A pattern's alternatives, written over several lines. */
export const anyOf = (lines: string): string => `(?:${lines.trim().replace(/\s*\n\s*/g, "|")})`;

export const anywhere = (lines: string, only?: Wording["only"]): Wording => ({
  pattern: new RegExp(String.raw`\b${anyOf(lines)}(?!\w)`, "gim"),
  only,
});

export const openingASentence = (lines: string, only?: Wording["only"]): Wording => ({
  pattern: new RegExp(String.raw`${SENTENCE_START}${anyOf(lines)}(?!\w)`, "gim"),
  only,
});

/** What is said to someone, as against what is written down. */
export const isConversation = (kind: TextKind): boolean => isMessage(kind) || kind === "review";
