import { francAll } from "franc-min";
import { countWords, LANGUAGES } from "../text/languages.ts";

/** With fewer words than this, franc is often wrong. */
const MIN_WORDS = 10;
const SAMPLE_CHARACTERS = 600;
/** A language that scores within this of the best is still possible. franc's scores draw together as a text grows. */
const marginFor = (characters: number): number => 0.7 / Math.sqrt(characters);
/** Technical prose in another script is full of English terms, and English prose has next to none of that script. */
const OTHER_SCRIPT_SHARE = 0.25;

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

/** The languages that some prose may be in, likeliest first. None where it is too short to tell. */
export function possibleLanguages(prose: string): string[] {
  const text = prose.slice(0, SAMPLE_CHARACTERS).normalize().replace(NOT_A_WORD, " ").replace(/\s+/g, " ");
  const words = countWords(text);
  if (words < MIN_WORDS) return [];
  const otherScript = text.replace(LATIN, "").replace(/ +/g, " ");
  const sample = countWords(otherScript) >= words * OTHER_SCRIPT_SHARE ? otherScript : text;
  const only = [...codes.keys()].filter((language) => ALPHABETS[language]?.test(sample) ?? true);
  return francAll(sample, { only, minLength: 0 }).flatMap(
    ([language, score]) => (score >= 1 - marginFor(sample.length) && codes.get(language)) || [],
  );
}
