import type { Aids, Doubt, Test } from "../checks/check.ts";
import { isUnreadable, nounFor, type Text, type TextKind } from "../checks/kinds.ts";
import type { Prose } from "../checks/prose.ts";
import { checksFor, type TextRule } from "../style/rules.ts";
import { entryOf } from "../text/maps.ts";
import { printable } from "../text/printable.ts";
import type { Findings } from "./verdict.ts";

// Holds a text to the rules that are for its kind.

export interface CheckedText extends Findings {
  text: Text;
  /** Undefined where none of it could be read. */
  prose?: Prose;
  hasRules: boolean;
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
}

export const testsFor = (kind: TextKind, rules: TextRule[]): RuleTest[] =>
  rules.flatMap((rule) =>
    checksFor(kind, rule).flatMap(([check, value]) =>
      check.tests(value).map((test) => ({ name: check.name, ...test, rule })),
    ),
  );

function doubtAbout(text: Text, prose: Prose | undefined): Doubt[] {
  const name = `the ${nounFor(text.kind)}${text.file ? ` in ${printable(text.file)}` : ""}`;
  if (text.isPartial) return [{ why: `${isUnreadable(text) ? "None" : "Only part"} of ${name} can be read.` }];
  return prose
    ? []
    : [{ why: `The ${name.slice(4)} is too long or too deeply nested to read in time.`, isFault: true }];
}

function findingsIn(text: Text, prose: Prose, tests: RuleTest[], aids: Aids, tools: Tools): Findings {
  const findings: Findings = { broken: [], doubts: [] };
  const { kind, file, line, commit } = text;
  let before: Prose | undefined;
  for (const { name, value, allowed, count, fact, advice, rule } of tests) {
    const found = count(prose, aids, text);
    if (typeof found !== "number") findings.doubts.push(found);
    if (typeof found !== "number" || found <= allowed) continue;
    if (text.before) before ??= tools.proseOf(text.before);
    const inherited = before && count(before, aids, { kind, text: text.before ?? "" });
    const added = found - (typeof inherited === "number" ? inherited : 0);
    if (added <= allowed) continue;
    const { number, message, action } = rule;
    findings.broken.push({
      rule: name,
      number,
      in: kind,
      value,
      fact: fact(added),
      message: [advice, message].filter(Boolean).join(" ") || undefined,
      action,
      file,
      line,
      commit,
    });
  }
  return findings;
}

export function checkerWith(rules: TextRule[], tools: Tools): Checker {
  const byKind = new Map<TextKind, RuleTest[]>();
  return (text, promptLanguage) => {
    const { kind, path } = text;
    const forKind = entryOf(byKind, kind, () => testsFor(kind, rules));
    const tests = path === undefined ? forKind : forKind.filter(({ rule }) => !rule.files || tools.covers(rule, path));
    const prose = isUnreadable(text) ? undefined : tools.proseOf(text.text, text.trailers);
    const hasRules = tests.length > 0;
    const { broken = [], doubts = [] } = prose
      ? findingsIn(text, prose, tests, { ...tools, promptLanguage }, tools)
      : {};
    if (text.isInDoubt && broken.length > 0)
      return {
        text,
        prose,
        hasRules,
        broken: [],
        doubts: [{ why: `Nothing shows whether the ${nounFor(kind)} was left.` }],
      };
    return { text, prose, hasRules, broken, doubts: hasRules ? [...doubtAbout(text, prose), ...doubts] : [] };
  };
}
