import { patternIn } from "../checks/patterns.ts";
import { GAP, literally } from "../text/letters.ts";
import { entryOf, groupBy } from "../text/maps.ts";
import { quoted } from "../text/printable.ts";
import { isCommon } from "./habits.ts";
import { HISTORY, type Suggestion } from "./suggestion.ts";

// The commonest openings of messages. They show a habit in any language, where the habits' own checks know only English.

const OFFERED = 3;
/** Two words that open a few messages may be no more than their topic. */
const MIN_SESSIONS = 2;

/** The start of one message. */
export interface Head {
  text: string;
  session: string;
  /** It has a habit that is offered by its own name. */
  hasHabit: boolean;
}

/** Its first two words, or its first where that stands alone, as "Parfait !" does. */
function openingOf(text: string, segmenter: Intl.Segmenter): string {
  const words: Intl.SegmentData[] = [];
  for (const piece of segmenter.segment(text)) if (piece.isWordLike && words.push(piece) === 2) break;
  const [first, second] = words;
  if (first?.index !== 0 || /\d/.test(first.segment)) return "";
  const between = text.slice(first.segment.length, second?.index);
  if (!second || !/^ ?$/.test(between)) return between.includes(GAP) || between === "-" ? "" : first.segment;
  return text.slice(0, second.index + second.segment.length);
}

const patternFor = (opening: string): string => `/^${literally(opening)}\\b/`;

/** By the very pattern that would be saved, so that the count is the one that `audit` then gives. */
function opensWith(opening: string): (text: string) => boolean {
  const pattern = patternIn(patternFor(opening)) as RegExp;
  return (text) => text.search(pattern) >= 0;
}

const suggestionOn = (opening: string, heads: Head[]): Suggestion => ({
  in: "reply",
  check: "avoid",
  value: patternFor(opening),
  from: HISTORY,
  says: `opens with ${quoted(opening)}`,
  scope: "user",
  message: `Do not open a message with ${quoted(opening)}.`,
  texts: heads.length,
  broken: heads.map(({ text }) => text).filter(opensWith(opening)).length,
});

export function openingSuggestions(heads: Head[]): Suggestion[] {
  const segmenter = new Intl.Segmenter("en", { granularity: "word" });
  // The segmenter is slow, and most heads come many times.
  const known = new Map<string, string>();
  const openingIn = ({ text }: Head): string => entryOf(known, text, () => openingOf(text, segmenter));
  const isOwnHabit = (some: Head[]): boolean =>
    isCommon({ texts: heads.length, broken: some.length }) &&
    new Set(some.map(({ session }) => session)).size >= MIN_SESSIONS &&
    some.filter(({ hasHabit }) => hasHabit).length * 2 < some.length;
  const openings = [...groupBy(heads, (head) => openingIn(head).toLowerCase()).values()]
    .filter(isOwnHabit)
    .flatMap(([first]) => (first && openingIn(first)) || []);
  // A ban on "Now" would take in "Now for" too.
  return openings
    .filter((opening) => !openings.some((other) => other.length < opening.length && opensWith(other)(opening)))
    .map((opening) => suggestionOn(opening, heads))
    .sort((a, b) => b.broken - a.broken)
    .slice(0, OFFERED);
}
