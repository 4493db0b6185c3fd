import { francAll } from "franc-min";
import { countWords, LANGUAGES } from "../text/languages.ts";
import { unique } from "./check.ts";

/** With fewer words than this, franc is often wrong. */
const MIN_WORDS = 10;
const SAMPLE_CHARACTERS = 600;
/** A language that scores within this of the best is still possible. franc's scores draw together as a text grows. */
const marginFor = (characters: number): number => 0.7 / Math.sqrt(characters);
/** Technical prose in another script is full of English terms, and English prose has next to none of that script. */
const OTHER_SCRIPT_SHARE = 0.25;

/** A short text is known by its script alone, where this much of it is in one. */
const CLEAR_SCRIPT_SHARE = 0.66;

/** As in "fix(auth): ", which is English whatever follows. */
const COMMIT_TYPE = /^[a-z]+(\([^)\n]*\))?!?: /;
const LATIN = /[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+/g;
/** Numbers, paths and identifiers belong to no language. */
const NOT_A_WORD = /[\w./\\-]*(?:[\d_/\\]|[a-z][A-Z]|\w\.\w)[\w./\\-]*|[^\s\w\u00c0-\u1fff\u3040-\ud7af'\u2019]+/g;

/** franc takes technical Russian for its neighbours, which their alphabets tell apart. */
const ALPHABETS: Record<string, RegExp> = {
  ukr: /[іїє]/i,
  bel: /ў/i,
  kaz: /[әғқңөұү]/i,
  srp: /[јљњћђčćđšž]/i,
  bul: /ъ[^еёюя]|(^| )(се|ще|е|са) /i,
};

const codes = new Map([...LANGUAGES].map(([code, francCode]) => [francCode, code]));

/** franc tells a script that only one language uses by itself. These are shared, and a few words cannot tell which it is. */
const SHARED_SCRIPTS: [letters: RegExp, languages: string][] = [
  [/[\u3400-\u9fff]/, "zh ja"],
  [/[\u0400-\u04ff]/, "ru uk be bg sr kk"],
  [/[\u0600-\u06ff]/, "ar fa ur"],
  [/[\u0900-\u097f]/, "hi mr ne"],
];

/** Common short words of the other languages in Latin letters, less those that English or its abbreviations have too. */
const FOREIGN_WORDS = new Set(
  `le la les des du de et est une un que qui pour dans pas sur avec au aux ce il ne si lors par el los las del en con por para una se
   es al lo da dos das em um uma com na nao ao der die und ist nicht mit den dem ein eine von zu bei im auf wird wenn beim di che
   della dei gli non nel il het een van voor niet bij te wordt och att som av med till inte det ett nie jest dla jak oraz przy od po
   ze pro je jako nebo cu pe din sau az egy nem hogy meg za su ili bir ve ile bu yang dan untuk dengan dari tidak ini ke pada saat
   ang ng sa mga ay ya wa kwa ni katika`.split(/\s+/),
);
const FOREIGN_SHARE = 0.08;

/** Terse English has few of the words that franc knows it by. So it is ruled out only by words of another language. */
function mayBeEnglish(text: string): boolean {
  const words = text.toLowerCase().split(" ").filter(Boolean);
  const foreign = words.filter((word) => FOREIGN_WORDS.has(word) || /[^ -~\u2019]/.test(word));
  return foreign.length < words.length * FOREIGN_SHARE;
}

function guessesFor(sample: string): string[] {
  const only = [...codes.keys()].filter((language) => ALPHABETS[language]?.test(sample) ?? true);
  const guesses = francAll(sample, { only, minLength: 0 }).flatMap(
    ([language, score]) => (score >= 1 - marginFor(sample.length) && codes.get(language)) || [],
  );
  // franc takes any kana for Japanese. Japanese grammar is written in hiragana, which a borrowed label lacks.
  const count = (letters: RegExp): number => sample.match(letters)?.length ?? 0;
  const mayBeChinese = count(/[\u3400-\u9fff]/g) > count(/[\u3041-\u3096]/g) * 8 + count(/[\u30a1-\u30ff]/g);
  return mayBeChinese && guesses.includes("ja") ? unique([...guesses, "zh"]) : guesses;
}

/** The languages that some prose may be in, likeliest first. None where it is too short to tell. */
export function possibleLanguages(prose: string): string[] {
  const opening = prose.slice(0, SAMPLE_CHARACTERS).normalize().replace(COMMIT_TYPE, "");
  const text = opening.replace(NOT_A_WORD, " ").replace(/\s+/g, " ");
  const otherScript = text.replace(LATIN, "").replace(/ +/g, " ");
  const [words, otherWords] = [countWords(text), countWords(otherScript)];
  if (words < MIN_WORDS) {
    if (otherWords < Math.max(words * CLEAR_SCRIPT_SHARE, 2)) return [];
    const sharing = SHARED_SCRIPTS.find(([letters]) => letters.test(otherScript))?.[1].split(" ") ?? [];
    return unique([...guessesFor(otherScript), ...sharing]);
  }
  if (otherWords >= words * OTHER_SCRIPT_SHARE) return guessesFor(otherScript);
  return unique([...guessesFor(text), ...(mayBeEnglish(text) ? ["en"] : [])]);
}
