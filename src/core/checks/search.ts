import { GAP } from "../text/letters.ts";
import type { Aids, Doubt, Span } from "./check.ts";
import { tooSlow } from "./check.ts";
import { patternIn, phraseFinder } from "./patterns.ts";
import type { Prose } from "./prose.ts";

// Finds a phrase or a pattern in what a text says in its own words.

type Find = (text: string) => Span[] | undefined;

const WORD_AROUND = /[\w./\\@:()<>=#$~-]/;
const LONGEST_NAME = 200;
/** snake_case, a call, a dotted name, an option, a variable, a package, or a path that is more than "this/that". */
const NAME = /\w_\w|\w\(|[a-z\d]\.[a-z]|\w::\w|^--?[a-z]|^[@$]\w|^[.~]*[/\\]\w|[/\\].*[/\\]|[/\\]$/i;

/** Whether these words are only a part of a name or a path, which cannot be reworded. */
function isInName(text: string, [start, end]: Span): boolean {
  if (!/^[a-z]+([ -][a-z]+)*$/i.test(text.slice(start, end))) return false;
  let [from, to] = [start, end];
  while (start - from < LONGEST_NAME && WORD_AROUND.test(text.charAt(from - 1))) from--;
  while (to - end < LONGEST_NAME && WORD_AROUND.test(text.charAt(to))) to++;
  // A phrase of several words is prose, even where a name stands at one end of it.
  return !text.slice(start, end).includes(" ") && NAME.test(text.slice(from, to).replace(/^\(+/, ""));
}

function countIn(text: string, find: Find): number | undefined {
  const count = (searched: string): number | undefined =>
    find(searched)?.filter((span) => !isInName(searched, span)).length;
  const found = count(text);
  if (!found || !text.includes(GAP)) return found;
  // A pattern such as /[^\x00-\x7f]/ matches our own mark. A true match is also there with a letter in its place.
  const again = count(text.replace(/(?<=\w)\ufffc|\ufffc(?=\w)/g, " ").replaceAll(GAP, "x"));
  return again && Math.min(found, again);
}

/** Counts an entry in a text and its trailers. */
export function counterOf(
  entry: string,
): (prose: Pick<Prose, "plain" | "trailers">, aids: Pick<Aids, "find">) => number | Doubt {
  const pattern = patternIn(entry);
  const findPhrase = phraseFinder(entry);
  return ({ plain, trailers }, aids) => {
    const find: Find = (text) => (pattern ? aids.find(pattern, text) : findPhrase(text));
    const counts = [plain, ...(trailers ? [`${plain}\n\n${trailers}`] : [])].map((text) => countIn(text, find));
    return counts.every((count) => count !== undefined) ? Math.max(...counts) : tooSlow(entry);
  };
}
