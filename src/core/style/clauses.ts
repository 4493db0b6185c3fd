import type { RuleKind } from "../checks/kinds.ts";
import { type AnyCheck, checkNamed, checksIn } from "../checks/table.ts";
import { describeRule } from "./describe-rule.ts";
import { kindOf, type TextRule } from "./rules.ts";

/** One thing that a rule asks: one check, with one limit, phrase or habit. Scores are kept for each. */
export interface Clause {
  in: RuleKind;
  check: string;
  value: string | number;
  files?: string[];
}

export const checkOf = ({ check }: Clause): AnyCheck => checkNamed(check) as AnyCheck;

/** A rule can have many phrases or habits, and only one limit or language. */
export const takesList = (clause: Clause): boolean => ["words", "phrases"].includes(checkOf(clause).takes.form);

export const valueInRule = (clause: Clause): unknown => (takesList(clause) ? [clause.value] : clause.value);

/** A rule that asks only this. */
export const ruleWith = (clause: Clause): TextRule => ({
  number: 0,
  kind: clause.in,
  files: clause.files,
  [checkOf(clause).key]: valueInRule(clause),
});

/** In words, as in "replies: no emoji". Two clauses with the same name ask the same. */
export const nameOfClause = (clause: Clause): string => describeRule(ruleWith(clause));

export const clausesOf = (rule: TextRule, checks = checksIn(rule)): Clause[] =>
  checks.flatMap(([{ name }, values]) =>
    [values as Clause["value"]].flat().map((value) => ({ in: kindOf(rule), check: name, value, files: rule.files })),
  );
