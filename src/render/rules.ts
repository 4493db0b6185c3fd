import type { Verdict } from "../core/rules/verdict.ts";
import { describeRule } from "../core/style/describe-rule.ts";
import type { ListedRule } from "../core/style/rule-list.ts";
import type { TextRule } from "../core/style/rules.ts";
import { displayName } from "../core/style/style.ts";
import { UNKNOWN } from "../core/text/numbers.ts";
import { type Places, placeOf } from "../core/text/path.ts";
import { type Block, type Cell, type Document, fields, paragraph, table } from "./document.ts";

interface TriedCall {
  kind: string;
  decision: string;
  reason: string | null;
  writes: { path: string; isNew: boolean }[];
  texts: { kind: string; followed: boolean | null }[];
  rules: { number: number; rule: string; state: string }[];
}

const toldRows = (text: string | null): [Cell, string][] =>
  text?.split("\n").map((line, index) => [index === 0 ? "Claude is told" : "", line]) ?? [];

export function callFields(style: string, call: TriedCall, hasRules: boolean): Block | undefined {
  const { kind, decision, reason, writes, rules, texts } = call;
  const matching = rules.length + texts.length > 0 ? "no rule that matches is broken" : "no rule matches";
  const whyPassed = hasRules ? matching : "the style has no create or change rules";
  const written = writes.map(({ path, isNew }) => `${isNew ? "creates" : "changes"} ${path}`).join(", ");
  return fields([
    ["Decision", decision === "pass" ? `pass, as ${whyPassed}; the usual permissions still apply` : decision],
    ["Style", displayName(style)],
    [`As a ${kind}`, written || "no visible write inside the project"],
    ...rules.map(({ number, rule, state }): [Cell, string] => [`Rule ${number}`, `${state}: ${rule}`]),
    ...texts.map(({ kind, followed }): [Cell, string] => [
      `Its ${kind}`,
      followed === null ? "not checked" : followed ? "follows the rules" : "breaks a rule",
    ]),
    ...toldRows(reason),
  ]);
}

export function textFields(
  style: string,
  kind: string,
  rules: TextRule[],
  verdict: Verdict,
  feedback: string | null,
): Block | undefined {
  const { broken, followed, doubts } = verdict;
  const stateOf = ({ number }: TextRule): string => {
    const names = new Set(broken.flatMap((one) => (one.number === number ? one.rule : [])));
    return names.size > 0 ? `broken (${[...names].join(", ")})` : "not broken";
  };
  const answer = followed === null ? UNKNOWN : followed ? "yes" : "no";
  return fields([
    ["Followed", rules.length > 0 ? answer : `the style has no ${kind} rules`],
    ["Style", displayName(style)],
    ...rules.map((rule): [Cell, string] => [`Rule ${rule.number}`, `${stateOf(rule)}; ${describeRule(rule)}`]),
    ...doubts.map(({ why }): [Cell, string] => ["Not checked", why]),
    ...toldRows(feedback),
  ]);
}

export function ruleListDocument(places: Places, rules: ListedRule[]): Document {
  if (rules.length === 0) return [paragraph('There are no rules yet. To add one: onstyle rules add avoid "Let me"')];
  const rows = rules.map(({ number, rule, style, file, inForce }): Cell[] => [
    String(number),
    rule,
    inForce ? displayName(style) : { text: `${displayName(style)} (not active)`, tone: "dim" },
    placeOf(places, file),
  ]);
  return [
    table(
      [
        { title: "N" },
        { title: "Rule", flexible: true },
        { title: "Style" },
        { title: "File", flexible: true, least: "~/.claude/onstyle.yaml".length, keepEnd: true },
      ],
      rows,
    ),
  ];
}
