import type { Aids, Doubt, Test } from "../checks/check.ts";
import { isUnreadable, type Location, nounFor, type Text, type TextKind } from "../checks/kinds.ts";
import type { Prose } from "../checks/prose.ts";
import type { Clause } from "../style/clauses.ts";
import { checkOf, clausesOf, nameOfClause, valueInRule } from "../style/clauses.ts";
import { checksFor, type TextRule } from "../style/rules.ts";
import { entryOf } from "../text/maps.ts";
import { printable } from "../text/printable.ts";
import type { Break, Findings } from "./verdict.ts";

// Holds a text to the rules that are for its kind.

export interface CheckedText extends Findings {
  text: Text;
  /** Undefined where none of it could be read. */
  prose?: Prose;
  hasRules: boolean;
  /** For each test that it was held to, whether it passed. Null where that cannot be told. */
  outcomes: [RuleTest, boolean | null][];
}

/** `promptLanguage` is the language that the user last wrote in. */
export type Checker = (text: Text, promptLanguage?: string) => CheckedText;

export interface Tools extends Omit<Aids, "promptLanguage"> {
  /** Undefined for a text that cannot be read in time. */
  proseOf(text: string, trailers?: string): Prose | undefined;
  /** Whether a path from the project's root is among a rule's files. */
  covers(rule: TextRule, path: string): boolean;
}

export interface RuleTest extends Test {
  name: string;
  rule: TextRule;
  clause: Clause;
  clauseName: string;
  /** Among the tests for its kind of text, from 0. */
  place: number;
}

export const testsFor = (kind: TextKind, rules: TextRule[]): RuleTest[] =>
  rules
    .flatMap((rule) =>
      clausesOf(rule, checksFor(kind, rule)).flatMap((clause) =>
        checkOf(clause)
          .tests(valueInRule(clause))
          .map((test) => ({ name: clause.check, ...test, rule, clause, clauseName: nameOfClause(clause) })),
      ),
    )
    .map((test, place) => ({ ...test, place }));

function doubtAbout(text: Text, prose: Prose | undefined): Doubt[] {
  const name = `the ${nounFor(text.kind)}${text.file ? ` in ${printable(text.file)}` : ""}`;
  if (text.isPartial) return [{ why: `${isUnreadable(text) ? "None" : "Only part"} of ${name} can be read.` }];
  return prose
    ? []
    : [{ why: `The ${name.slice(4)} is too long or too deeply nested to read in time.`, isFault: true }];
}

/** What one test found. Undefined where the text passed. */
type Finding = Break | Doubt | undefined;

const isBreak = (finding: Finding): finding is Break => finding !== undefined && "fact" in finding;

export function breakOf(
  test: RuleTest,
  { kind, file, line, commit }: Location & { kind: TextKind },
  fact: string,
): Break {
  const { number, message, action } = test.rule;
  return {
    rule: test.name,
    number,
    clause: test.clauseName,
    in: kind,
    value: test.value,
    fact,
    message: [test.advice, message].filter(Boolean).join(" ") || undefined,
    action,
    file,
    line,
    commit,
  };
}

function findingsIn(text: Text, prose: Prose, tests: RuleTest[], aids: Aids, tools: Tools): Finding[] {
  const { kind } = text;
  let before: Prose | undefined;
  return tests.map((test): Finding => {
    const { allowed, count, fact } = test;
    const found = count(prose, aids, text);
    if (typeof found !== "number") return found;
    if (found <= allowed) return undefined;
    if (text.before) before ??= tools.proseOf(text.before);
    const inherited = before && count(before, aids, { kind, text: text.before ?? "" });
    const added = found - (typeof inherited === "number" ? inherited : 0);
    if (added <= allowed) return undefined;
    if (text.isInDoubt) return { why: `Nothing shows whether the ${nounFor(kind)} was left.` };
    return breakOf(test, text, fact(added));
  });
}

export function checkerWith(rules: TextRule[], tools: Tools): Checker {
  const byKind = new Map<TextKind, RuleTest[]>();
  return (text, promptLanguage) => {
    const { kind, path } = text;
    const forKind = entryOf(byKind, kind, () => testsFor(kind, rules));
    const tests = path === undefined ? forKind : forKind.filter(({ rule }) => !rule.files || tools.covers(rule, path));
    const prose = isUnreadable(text) ? undefined : tools.proseOf(text.text, text.trailers);
    const hasRules = tests.length > 0;
    const findings = prose ? findingsIn(text, prose, tests, { ...tools, promptLanguage }, tools) : [];
    const unread = hasRules ? doubtAbout(text, prose) : [];
    const outcomeOf = (finding: Finding): boolean | null =>
      isBreak(finding) ? false : finding || unread.length > 0 ? null : true;
    return {
      text,
      prose,
      hasRules,
      outcomes: tests.map((test, at) => [test, outcomeOf(findings[at])]),
      broken: findings.filter(isBreak),
      doubts: [...unread, ...findings.flatMap((finding) => (finding && !isBreak(finding) ? finding : []))],
    };
  };
}
