import { JOINED_LETTERS, literally, plainText, SPACED_LETTERS } from "../text/letters.ts";
import type { Span } from "./check.ts";
import { isPublished, type Kind } from "./kinds.ts";

// How a user's phrases and /patterns/ become regular expressions.

/** JavaScript's `\b` and `\w` know only ASCII. These stand in for them, in every script. */
function inAnyScript(source: string): string {
  const [word, joined] = [`[_${SPACED_LETTERS}]`, `[${JOINED_LETTERS}]`];
  const letters = `_${SPACED_LETTERS}${JOINED_LETTERS}`;
  const edge = `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word})|(?<=${joined})|(?=${joined}))`;
  const meanings: Record<string, string> = { b: edge, B: `(?!${edge})`, w: `[${letters}]`, W: `[^${letters}]` };
  return source.replace(/\[(?:\\.|[^\\\]])*\]|\\(.)/gs, (part, letter: string | undefined) => {
    // Other dialects have these, and here they would stand for plain letters.
    const foreign = /^\\[AZzh]$|(?!^)\[:\w+:\]/.exec(part)?.[0];
    if (foreign) throw new Error(`JavaScript has no ${foreign}`);
    if (letter) return meanings[letter] ?? part;
    return part.replace(/\\./gs, (pair) => (pair === "\\w" ? letters : pair));
  });
}

const BETWEEN_SLASHES = /^\/(.+)\/([gimsu]*)$/s;

export const isPattern = (entry: string): boolean => BETWEEN_SLASHES.test(entry);

/** The pattern that an entry stands for, if it is between slashes. Throws where it is invalid. */
export function patternIn(entry: string): RegExp | undefined {
  const [, written, flags = ""] = BETWEEN_SLASHES.exec(entry) ?? [];
  if (written === undefined) return undefined;
  const needsUnicode = /\\[pPu]\{|[\ud800-\udbff]/.test(written);
  const source = inAnyScript(plainText(written));
  return new RegExp(source, [...new Set(`gi${flags}${needsUnicode ? "u" : ""}`)].join(""));
}

const LETTER = `[${SPACED_LETTERS}]`;
const IS_LETTER = new RegExp(LETTER, "i");

/** "just" is not in "adjust". Scripts without spaces have no word edges to respect. */
export function phraseFinder(phrase: string): (text: string) => Span[] {
  const escaped = literally(plainText(phrase))
    .replace(/\s+/g, "\\s+")
    // Turkish pairs its two i's otherwise than the `i` flag does.
    .replace(/[iIİı]/g, (letter) => ("iİ".includes(letter) ? "[iİ]" : "[Iı]"));
  const before = IS_LETTER.test(phrase.charAt(0)) ? `(?<!${LETTER})` : "";
  const after = IS_LETTER.test(phrase.slice(-1)) ? `(?!${LETTER})` : "";
  const [anywhere, asWords] = [new RegExp(escaped, "i"), new RegExp(before + escaped + after, "gi")];
  // The class of letters takes a millisecond to compile, and most phrases are in no text.
  return (text) => (anywhere.test(text) ? spansOf(asWords, text) : []);
}

export const spansOf = (pattern: RegExp, text: string): Span[] =>
  // Most texts have no match, and a search costs less than an iterator.
  text.search(pattern) < 0
    ? []
    : [...text.matchAll(pattern)].map(({ 0: found, index }) => [index, index + found.length]);

const MARKUP_IN_PHRASE = /`.+`|^```|^(#{1,6}|>|[*+]) |\*\*.+\*\*|^".+"$/;
const LINK_IN_PHRASE = /\w:\/\/|^www\.|\[.+\]\(.+\)/;
const MARKUP_IN_PATTERN = /```|^\/\^(#|\\#)+(\{[\d,]+\}|\+)?( |\\s)|\\\*\\\*.+\\\*\\\*/;
const LINK_IN_PATTERN = /:\\?\/\\?\//;

/** Whether an entry asks for what is taken out of a text before it is searched. Trailers keep their links. */
export function asksForMarkup(entry: string, kind: Kind): boolean {
  // Another branch of the pattern, or what it looks ahead for, may still match.
  if (isPattern(entry) && /\||\(\?/.test(entry)) return false;
  const [markup, link] = isPattern(entry) ? [MARKUP_IN_PATTERN, LINK_IN_PATTERN] : [MARKUP_IN_PHRASE, LINK_IN_PHRASE];
  return markup.test(entry) || (link.test(entry) && !isPublished(kind));
}
