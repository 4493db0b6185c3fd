import { CHECK_NAMES } from "../../core/checks/table.ts";
import { overlayMistakes } from "../../core/style/overlay.ts";
import { oneLine } from "../../core/style/problem.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { ruleListOf } from "../../core/style/rule-list.ts";
import { folded, type Style } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";

export const RULES_USAGE =
  "/style avoid Let me, /style language French, /style max-words 150 or /style no emoji saves a rule; /style rules lists them.";

/** `word` is a check, or `rules`. */
export interface RuleRequest {
  word: string;
  value: string;
}

/** What follows /style, where it is about rules. A style of that very name comes first. */
export function ruleRequestIn(typed: string, styles: Style[] = []): RuleRequest | undefined {
  const [, first = "", rest = ""] = /^(\S+)\s*(.*)$/s.exec(typed) ?? [];
  const word = [...CHECK_NAMES, "rules"].find((name) => name === first.toLowerCase());
  if (!word || styles.some(({ name }) => folded(name) === folded(typed))) return undefined;
  return { word, value: rest };
}

export async function answerOnRules(
  context: Context,
  { word, value }: RuleRequest,
  settings: Resolution,
  style: Style | undefined,
): Promise<string> {
  const listed = ruleListOf(style, settings.overlays);
  if (word === "rules" && /^(list)?$/.test(value)) {
    const lines = listed.map(
      (one) => `${one.number}. ${one.rule}${one.inForce ? "" : ` (only under ${quoted(one.style)})`}`,
    );
    const next = lines.length > 0 ? "/style rules remove N takes one away." : `There are no rules yet. ${RULES_USAGE}`;
    return [...lines, ...overlayMistakes(context, settings.overlays).map(oneLine), next].join("\n");
  }
  const number = /^remove\s+(\d+)$/.exec(value)?.[1];
  if (word === "rules" ? !number : !value) throw new Failure(RULES_USAGE);
  if (/\s--(in|style|scope)\b/.test(value))
    throw new Failure(
      `/style takes no options, so nothing was saved. In a shell, run: onstyle rules add ${word} ${value}`,
    );
  const { addRules, removeRule } = await import("../../system/rules/edit.ts");
  return (
    word === "rules" ? removeRule(context, listed, Number(number)) : addRules(context, settings, style, word, [value])
  ).summary;
}
