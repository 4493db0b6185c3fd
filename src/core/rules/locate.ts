import { checkNamed } from "../checks/table.ts";
import { entryOf } from "../text/maps.ts";
import { excerptOf } from "../written/excerpt.ts";
import { fencedLines } from "../written/markdown.ts";
import type { CheckedText, Checker, RuleTest } from "./checker.ts";
import type { Break } from "./verdict.ts";

// Finds the lines at which a long text breaks a rule, by checking its paragraphs and then their lines.

export interface LocatedBreak extends Break {
  check: string;
  /** The line or paragraph that breaks it, or where the whole text does, that. */
  text: string;
}

/** From `first` up to `end`, among a text's lines. */
type Lines = [first: number, end: number];

const NEW_BLOCK = /^\s*(?:[-*+] |\d+[.)] |#{1,6} )/;

function paragraphsIn(lines: string[]): Lines[] {
  const fenced = fencedLines(lines);
  const ranges: Lines[] = [];
  for (const [at, line] of lines.entries()) {
    if (fenced[at] || !line.trim()) continue;
    const last = ranges.at(-1);
    if (last?.[1] === at && !NEW_BLOCK.test(line)) last[1]++;
    else ranges.push([at, at + 1]);
  }
  return ranges;
}

const linesIn = ([first, end]: Lines): Lines[] =>
  Array.from({ length: end - first }, (_, at) => [first + at, first + at + 1]);

/** The checks that hold for every message of a turn are those on wording. A limit or a subject belongs to no one line. */
const isOnWording = ({ clause }: RuleTest): boolean => Boolean(checkNamed(clause.check)?.coversTurn);

export function locatedBreaks({ text, broken, outcomes }: CheckedText, check: Checker): LocatedBreak[] {
  if (broken.length === 0) return [];
  const lines = text.text.split("\n");
  const old = text.before?.split("\n") ?? [];
  const found = new Map<string, Break[]>();

  function breaksIn(range: Lines): Break[] {
    return entryOf(found, range.join(), () => {
      const { kind, file, path, commit, line } = text;
      const own = lines.slice(...range).map((words) => words.trim());
      return excerptOf(own, line && line + range[0], old).flatMap(
        (piece) => check({ kind, file, path, commit, ...piece }).broken,
      );
    });
  }

  /** The smallest of these parts that still break the clause. */
  const within = (ranges: Lines[], clause: string): [Break, string][] =>
    ranges.flatMap((range): [Break, string][] => {
      const own = breaksIn(range).find((one) => one.clause === clause);
      const smaller = own && range[1] - range[0] > 1 ? within(linesIn(range), clause) : [];
      return own && smaller.length === 0 ? [[own, lines.slice(...range).join("\n")]] : smaller;
    });

  const tests = new Map(outcomes.map(([test]) => [test.clauseName, test]));
  const paragraphs = lines.length > 1 ? paragraphsIn(lines) : [];
  return [...new Map(broken.map((one) => [one.clause, one])).values()].flatMap((whole) => {
    const test = tests.get(whole.clause) as RuleTest;
    const places = isOnWording(test) ? within(paragraphs, whole.clause) : [];
    const all: [Break, string][] = places.length > 0 ? places : [[whole, text.whole ?? text.text]];
    return all.map(([one, words]) => ({ ...one, check: test.clause.check, text: words.trim() }));
  });
}
