import { KIND_WORDS, type Location, nounFor, type TextKind } from "../core/checks/kinds.ts";
import { fileAndLine } from "../core/rules/feedback.ts";
import { fullCount, plural } from "../core/text/numbers.ts";
import { printable } from "../core/text/printable.ts";
import type { CheckResult } from "../features/check/check.ts";

// One line for each finding, which an editor can jump from, and which is never wrapped.

interface Finding extends Location {
  level: "error" | "warning";
  words: string;
}

const placeOfText = (one: Location & { in: TextKind }): string =>
  one.file ? fileAndLine(one) : one.commit ? `commit ${one.commit}` : nounFor(one.in);

function findingsOf({ breaks, unchecked }: CheckResult): Finding[] {
  return [
    ...breaks.map((one): Finding => {
      const words = `${placeOfText(one)}: ${one.fact}.${one.message ? ` ${one.message}` : ""}`;
      return { ...one, level: "error", words: printable(words) };
    }),
    ...unchecked.map(
      (one): Finding => ({ ...one, level: "warning", words: printable(`${placeOfText(one)}: unchecked. ${one.why}`) }),
    ),
  ];
}

function summaryOf({ range, breaks, checked, unchecked, unruled }: CheckResult): string {
  if (unruled.length > 0)
    return `Checked 0 texts, as no rule is about ${unruled.map((kind) => KIND_WORDS[kind].title).join(" or ")}.`;
  const found = breaks.length > 0 ? plural(breaks.length, "break") : "no break";
  return printable(
    `Checked ${plural(checked, "text")}${range ? ` in ${range}` : ""}, and found ${found}. ${fullCount(unchecked.length)} could not be checked.`,
  );
}

export const checkLines = (result: CheckResult): string[] => [
  ...findingsOf(result).map(({ words }) => words),
  summaryOf(result),
];

const escaped = (text: string, characters: RegExp): string => text.replace(characters, encodeURIComponent);

/** As commands to GitHub Actions. `pathOf` gives a file as the repository names it. */
export function annotationLines(result: CheckResult, pathOf: (file: string) => string): string[] {
  const annotations = findingsOf(result).map(({ level, file, line, words }) => {
    const place = file ? `,file=${escaped(printable(pathOf(file)), /[%:,]/g)}${line ? `,line=${line}` : ""}` : "";
    return `::${level} ${`${place},title=onstyle`.slice(1)}::${escaped(words, /%/g)}`;
  });
  return [...annotations, summaryOf(result)];
}
