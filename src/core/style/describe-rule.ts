import { KIND_WORDS } from "../checks/kinds.ts";
import { language } from "../checks/language.ts";
import { checksIn } from "../checks/table.ts";
import { printable, quoted } from "../text/printable.ts";
import { allRulesOf, kindOf, type Rules, type TextRule, type WriteRule } from "./rules.ts";

// A rule in words, for the user.

function describeTextRule(rule: TextRule): string {
  const parts = checksIn(rule).map(([check, value]) => check.forUser(value));
  if (rule.replacedLanguage) parts.push(`${language.forUser(rule.replacedLanguage)} (a later rule replaces it)`);
  const files = rule.files ? ` in ${printable(rule.files.join(", "))}` : "";
  return `${KIND_WORDS[kindOf(rule)].title}${files}: ${parts.join("; ")}${rule.action ? `, else ${rule.action}` : ""}`;
}

function describeWriteRule({ on, globs, read, approval, action }: WriteRule): string {
  const words = Array.isArray(approval) ? ` (${approval.map(quoted).join(", ")})` : "";
  const needs = [...read.map((file) => `a read of ${file}`), ...(approval ? [`approval${words}`] : [])];
  return printable(`${on} ${globs.join(", ")} needs ${needs.join(" and ")}, else ${action}`);
}

export const describeRule = (rule: WriteRule | TextRule): string =>
  "on" in rule ? describeWriteRule(rule) : describeTextRule(rule);

export const describeRules = (rules: Rules): string[] => [
  ...allRulesOf(rules).map((rule) => `${rule.number}. ${describeRule(rule)}`),
  ...rules.errors.map((error) => `Off: ${error}.`),
];
