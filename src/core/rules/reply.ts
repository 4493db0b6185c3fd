import { type Break, patternIn, type TextRule, TRAIT_NAMES, type Verdict, verdictOf } from "../style/rules.ts";
import { literally, plainText, SPACED_LETTERS } from "../text/letters.ts";
import { quoted } from "../text/printable.ts";
import type { Prose } from "./prose.ts";

/** What a check needs beside the prose. */
export interface Aids {
  /** The languages that the prose may be in, likeliest first. */
  languagesOf(text: string): string[];
  /** Undefined where the pattern ran out of time. */
  test(pattern: RegExp, text: string): boolean | undefined;
}

type Fact = [rule: Break["rule"], fact: string];
export type ProseCheck = (prose: Prose, promptLanguage?: string) => Verdict;

const LETTER = `[${SPACED_LETTERS}]`;

/** "just" is not in "adjust". Scripts without spaces have no word edges to respect. */
function phrasePattern(phrase: string): RegExp {
  const escaped = literally(plainText(phrase))
    .replace(/\s+/g, "\\s+")
    // Turkish pairs its two i's otherwise than the `i` flag does.
    .replace(/[iIİı]/g, (letter) => ("iİ".includes(letter) ? "[iİ]" : "[Iı]"));
  const isLetter = (char = ""): boolean => new RegExp(LETTER, "i").test(char);
  const [before, after] = [isLetter(phrase[0]) ? `(?<!${LETTER})` : "", isLetter(phrase.at(-1)) ? `(?!${LETTER})` : ""];
  return new RegExp(before + escaped + after, "i");
}

function shapeFacts({ maxLines, maxWords, no, first }: TextRule, prose: Prose): Fact[] {
  const used = no.filter((trait) => prose.traits.has(trait));
  const facts = used.map((trait): Fact => [trait, `used ${TRAIT_NAMES[trait] ?? trait}`]);
  if (maxLines && prose.lines > maxLines)
    facts.push(["max-lines", `had ${prose.lines} lines outside code blocks (at most ${maxLines})`]);
  if (maxWords && prose.words > maxWords) facts.push(["max-words", `had ${prose.words} words (at most ${maxWords})`]);
  if (first && prose.delaysCode) facts.push(["first", "did not open with its code"]);
  return facts;
}

export function proseCheck(rules: TextRule[], aids: Aids): ProseCheck {
  const prepared = rules.map((rule) => ({
    rule,
    avoided: rule.avoid.map((entry) => ({ entry, pattern: patternIn(entry), phrase: phrasePattern(entry) })),
  }));
  return (prose, promptLanguage) => {
    const unchecked: string[] = [];
    let languages: string[] | undefined;
    const broken = prepared.flatMap(({ rule, avoided }) => {
      const facts = shapeFacts(rule, prose);
      const wanted = rule.language === "prompt" ? promptLanguage : rule.language;
      if (wanted) languages ??= aids.languagesOf(prose.text);
      const possible = languages ?? [];
      const source = rule.language === "prompt" ? ", which the user wrote in" : "";
      if (wanted && possible.length > 0 && !possible.includes(wanted))
        facts.push(["language", `was not in the language ${quoted(wanted)}${source}`]);
      const text = avoided.length > 0 ? plainText(prose.text) : "";
      for (const { entry, pattern, phrase } of avoided) {
        const isUsed = pattern ? aids.test(pattern, text) : phrase.test(text);
        if (isUsed) facts.push(["avoid", `${pattern ? "matched" : "used"} ${quoted(entry)}`]);
        if (isUsed === undefined)
          unchecked.push(`The pattern ${quoted(entry)} in rule ${rule.number} takes too long. Simplify it.`);
      }
      return facts.map(([name, fact]): Break => ({ rule: name, number: rule.number, fact, message: rule.message }));
    });
    return verdictOf(broken, unchecked);
  };
}
