import { bothRules, type Overlay, type OwnKeys } from "./overlay.ts";
import { allRulesOf, changeRules, ruleKey } from "./rules.ts";
import type { StyleFacts } from "./style.ts";

// An edit that brings a mistake must switch nothing off. What can be read of the file holds, and so does its last good version.

/** The version to fall back on, where there are mistakes that it did not have. */
function lastGoodOf<Version>(
  now: Version,
  good: Version | undefined,
  mistakesIn: (version: Version) => string[],
): Version | undefined {
  return good && mistakesIn(now).some((mistake) => !mistakesIn(good).includes(mistake)) ? good : undefined;
}

function keptKeys(now: OwnKeys, good: OwnKeys): OwnKeys {
  const held = new Set(allRulesOf(now.rules).map(ruleKey));
  const lost =
    good.rules &&
    changeRules({ ...good.rules, errors: [] }, (rules) => rules.filter((rule) => !held.has(ruleKey(rule))));
  return {
    reminder: now.reminder ?? good.reminder,
    subagents: now.subagents ?? good.subagents,
    rules: bothRules(now.rules, lost),
  };
}

export function overlayKeeping(now: Overlay, before: Overlay | undefined): Overlay {
  const lastGood = lastGoodOf<Overlay>(now, before?.lastGood ?? before, ({ errors }) => errors);
  if (!lastGood) return now;
  const entries = new Map(now.entries);
  for (const [name, good] of lastGood.entries) {
    const keys = Object.entries(keptKeys(entries.get(name) ?? {}, good));
    entries.set(name, Object.fromEntries(keys.filter(([, value]) => value !== undefined)));
  }
  return { ...now, entries: [...entries], voices: { ...lastGood.voices, ...now.voices }, lastGood };
}

const mistakesInStyle = ({ damage, lookAlikes = [], rules }: StyleFacts): string[] => [
  ...(damage ? ["the frontmatter cannot be read"] : []),
  ...lookAlikes.flatMap(([written, real]) => (real === "rules" ? `the key "${written}" must be "rules"` : [])),
  ...(rules?.errors ?? []),
];

export function styleKeeping<Facts extends StyleFacts>(now: Facts, before: StyleFacts | undefined): Facts {
  const lastGood = lastGoodOf<StyleFacts>(now, before?.lastGood ?? before, mistakesInStyle);
  if (!lastGood?.rules) return now;
  const keys = keptKeys(now, lastGood);
  return { ...now, ...keys, rules: keys.rules && { ...keys.rules, errors: mistakesInStyle(now) }, lastGood };
}
