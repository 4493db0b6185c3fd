import { UNSEEN } from "../shell/words.ts";
import type { Replacement } from "./changes.ts";

// What a script of sed or Perl puts into a file, as far as it is plain.

const ADDRESS = String.raw`(?:(?:\d+|\$|\/(?:\\.|[^/\n])*\/)(?:,(?:\+?\d+|\$|\/(?:\\.|[^/\n])*\/))?\s*)?`;
const SUBSTITUTION = String.raw`s(?<mark>[^\w\s\\])(?<old>(?:\\.|(?!\k<mark>)[^\\])*)\k<mark>(?<fresh>(?:\\[\s\S]|(?!\k<mark>)[^\\])*)\k<mark>(?<flags>\w*)`;
const INSERTION = String.raw`[ai](?:\\\n?|\s+)(?<line>(?:\\[\s\S]|[^\\\n])*)`;
const STEP = new RegExp(String.raw`[\s;]*(?<address>${ADDRESS})(?:${SUBSTITUTION}|${INSERTION})[\s;]*`, "gy");

/** `&` and `\1` stand for what the file held, which is no text of Claude's. */
const textOf = (written: string): string =>
  written.replace(/\\([\s\S])|&|\$\d/g, (_, letter?: string) => {
    if (letter === undefined || /\d/.test(letter)) return " ";
    return { n: "\n", t: "\t" }[letter] ?? letter;
  });

export interface SedStep extends Replacement {
  /** It replaces these very words, wherever they stand. */
  isLiteral: boolean;
  isGlobal: boolean;
}

/** Undefined for a script that does more than substitute and insert. */
export function sedSteps(script: string): SedStep[] | undefined {
  const steps = [...script.matchAll(STEP)];
  if (steps.map(([whole]) => whole).join("") !== script || script.includes(UNSEEN)) return undefined;
  return steps.map(({ groups: { address, old = "", fresh, flags = "", line } = {} }) => ({
    old: old.replace(/\\(\W)/g, "$1"),
    fresh: textOf(fresh ?? line ?? ""),
    isEverywhere: true,
    isGlobal: flags === "g",
    isLiteral: line !== undefined || (!address && /^g?$/.test(flags) && !/[*[^$]|\\[\w({|+?]|&/.test(old)),
  }));
}
