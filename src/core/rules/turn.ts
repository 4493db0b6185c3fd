import { type Break, type Kind, kindOf, type TextRule, type Verdict, verdictOf } from "../style/rules.ts";

// Which rules hold for which text, and what a turn's messages come to together.

/** An aside is a message that is neither narration nor the reply: a Stop hook followed it, or it was cut off. */
export type TextKind = Kind | "aside";

const PLACES: Partial<Record<TextKind, string>> = { narration: " before a tool call", aside: " in an earlier message" };

/** A reply's `avoid`, `no` and `language` hold for every message of its turn. No other rule leaves its kind. */
export const rulesFor = (kind: TextKind, rules: TextRule[]): TextRule[] =>
  rules.flatMap((rule) => {
    if (kindOf(rule) === kind) return rule;
    const { maxLines, maxWords, first, ...rest } = rule;
    const reaches = kindOf(rule) === "reply" && kind in PLACES;
    return reaches && (rest.language || rest.avoid.length > 0 || rest.no.length > 0) ? rest : [];
  });

/** Each break is named once, in the latest message that has it. */
export function turnVerdict(messages: { kind: TextKind; verdict?: Verdict }[]): Verdict {
  const broken = new Map<string, Break>();
  for (const { kind, verdict } of messages.toReversed()) {
    for (const one of verdict?.broken ?? []) {
      const key = `${one.number} ${one.rule === "avoid" ? one.fact : one.rule}`;
      if (!broken.has(key)) broken.set(key, { ...one, fact: one.fact + (PLACES[kind] ?? "") });
    }
  }
  return verdictOf([...broken.values()], [...new Set(messages.flatMap(({ verdict }) => verdict?.unchecked ?? []))]);
}
