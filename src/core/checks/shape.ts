import { countWords } from "../text/languages.ts";
import type { Check } from "./check.ts";
import { strictest, type Test } from "./check.ts";
import { KINDS } from "./kinds.ts";

// The checks on how long a text is, and on how it opens.

export const maxLines: Check<number> = {
  name: "max-lines",
  takes: { form: "limit", least: 1 },
  kinds: KINDS,
  coversTurn: false,
  tests: (limit) => [
    {
      allowed: limit,
      count: ({ lines }) => lines,
      fact: (count) => `had ${count} lines outside code blocks (at most ${limit})`,
    },
  ],
  forUser: (limit) => `at most ${limit} ${limit === 1 ? "line" : "lines"}`,
  forModel: (asked) => [`at most ${strictest(asked)} lines outside code blocks`],
};

/** A limit of 0 allows no such text at all, not even one that is only code or an emoji. */
const NONE_AT_ALL: Test = {
  allowed: 0,
  count: ({ words }, _, { text }) => words || Number(text.trim() !== ""),
  fact: () => "was written, where the rule allows none",
};

export const maxWords: Check<number> = {
  name: "max-words",
  takes: { form: "limit", least: 0 },
  kinds: KINDS,
  coversTurn: false,
  tests: (limit) => [
    limit === 0
      ? NONE_AT_ALL
      : { allowed: limit, count: ({ words }) => words, fact: (count) => `had ${count} words (at most ${limit})` },
  ],
  forUser: (limit) => (limit === 0 ? "none at all" : `at most ${limit} words`),
  forModel: (asked) => [strictest(asked) === 0 ? "write none at all" : `at most ${strictest(asked)} words`],
};

/** A stop that is no abbreviation's, the end of a paragraph, or the edge of a table's cell. */
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|cf|Mrs?|Dr))[.!?\u2026][)'\]]* |[\n\u3002\uff01\uff1f\u0964\u061f]| \| /;

export const maxSentence: Check<number> = {
  name: "max-sentence",
  takes: { form: "limit", least: 1 },
  kinds: KINDS,
  coversTurn: true,
  tests: (limit) => [
    {
      allowed: limit,
      count: ({ paragraphs, words }) =>
        words <= limit
          ? words
          : paragraphs.split(SENTENCE_END).reduce((most, sentence) => Math.max(most, countWords(sentence)), 0),
      fact: (count) => `had a sentence of ${count} words (at most ${limit})`,
    },
  ],
  forUser: (limit) => `at most ${limit} words a sentence`,
  forModel: (asked) => [`at most ${strictest(asked)} words in a sentence`],
};

export const first: Check<"code"> = {
  name: "first",
  takes: { form: "word", of: ["code"] },
  // The code in a comment or a document is taken out before the checks see it.
  kinds: KINDS.filter((kind) => kind !== "comment" && kind !== "markdown"),
  coversTurn: false,
  tests: () => [
    { allowed: 0, count: ({ delaysCode }) => Number(delaysCode), fact: () => "did not open with its code" },
  ],
  forUser: () => "code first",
  forModel: () => ["any code block comes first"],
};
