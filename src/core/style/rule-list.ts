import type { RuleKind } from "../checks/kinds.ts";
import { checksIn } from "../checks/table.ts";
import { describeRule } from "./describe-rule.ts";
import { entriesFor, type Overlay } from "./overlay.ts";
import { allRulesOf, kindOf, type TextRule, type WriteRule } from "./rules.ts";
import { NO_STYLE, type Style } from "./style.ts";

export interface ListedRule {
  number: number;
  rule: string;
  kind: RuleKind | WriteRule["on"];
  /** As its file names it. */
  style: string;
  file: string | null;
  /** Its number under that name in an onstyle.yaml. Null in a style's own file. */
  position: number | null;
  inForce: boolean;
  /** Its phrases and habits, by which `rules remove` can name it. */
  entries: string[];
}

/** The rules in force, numbered as everywhere else, and after them those that onstyle.yaml gives other styles. */
export function ruleListOf(inForce: Style | undefined, overlays: Overlay[]): ListedRule[] {
  const style = inForce ?? NO_STYLE;
  const rowOf = (rule: WriteRule | TextRule) => ({
    rule: describeRule(rule),
    kind: "on" in rule ? rule.on : kindOf(rule),
    entries: "on" in rule ? [] : checksIn(rule).flatMap(([, value]) => (Array.isArray(value) ? value : [])),
  });
  const rowsOf = (file: string, entries: Overlay["entries"]) =>
    entries.flatMap(([name, { rules }]) =>
      allRulesOf(rules).map((rule) => ({ ...rowOf(rule), style: name, file, position: rule.number })),
    );
  const merged = allRulesOf(style.rules);
  const added = overlays.flatMap((overlay) => rowsOf(overlay.file, entriesFor(style, overlay)));
  const own = merged
    .slice(0, Math.max(merged.length - added.length, 0))
    .map((rule) => ({ ...rowOf(rule), style: style.name, file: style.file, position: null }));
  const others = overlays.flatMap((overlay) => {
    const applied = entriesFor(style, overlay);
    return rowsOf(
      overlay.file,
      overlay.entries.filter((entry) => !applied.includes(entry)),
    );
  });
  let number = 0;
  return [...own, ...added, ...others].map((row, index) => {
    number = merged[index]?.number ?? number + 1;
    const inForce = index < own.length + added.length;
    return { number, ...row, ...(inForce && merged[index] && rowOf(merged[index])), inForce };
  });
}
