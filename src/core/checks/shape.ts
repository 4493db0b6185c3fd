import type { Check } from "./check.ts";
import { KINDS } from "./kinds.ts";

// The checks on how long a text is, and on how it opens.

const limitOn = (name: string, measure: "lines" | "words", unit: string): Check<number> => ({
  name,
  takes: { form: "limit" },
  kinds: KINDS,
  coversTurn: false,
  tests: (limit) => [
    { allowed: limit, count: (prose) => prose[measure], fact: (count) => `had ${count} ${unit} (at most ${limit})` },
  ],
  forUser: (limit) => `at most ${limit} ${measure}`,
  forModel: (asked) => [`at most ${Math.min(...asked.map(({ value }) => value))} ${unit}`],
});

export const maxLines = limitOn("max-lines", "lines", "lines outside code blocks");

export const maxWords = limitOn("max-words", "words", "words");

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
