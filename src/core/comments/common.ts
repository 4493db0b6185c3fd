import type { Mode, Rule } from "./scanner.ts";

// The pieces that many languages share.

export const skip = (pattern: RegExp): Rule => ({ pattern });
export const comment = (pattern: RegExp): Rule => ({ pattern, is: "comment" });
export const enter = (pattern: RegExp, mode: () => Mode): Rule => ({ pattern, enter: mode });
export const leave = (pattern: RegExp): Rule => ({ pattern, leaves: true });
export const hereDocument = (pattern: RegExp): Rule => ({ pattern, opensHereDocument: true });

export const SLASHES = comment(/\/\/.*/);
/** One that is never closed runs to the end, as it may in a part of a file. */
export const STARRED = comment(/\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/);
export const HASH = comment(/#.*/);
/** In some languages a # inside a word is part of the word. */
export const SPACED_HASH = comment(/#(?<!\S#).*/);

const INSIDE_NESTED: Mode = [enter(/\/\*/, () => INSIDE_NESTED), leave(/\*\//)];
export const NESTED_STARRED: Rule = { pattern: /\/\*/, is: "comment", enter: () => INSIDE_NESTED };

export const ESCAPE = skip(/\\[\s\S]/);
/** These end with their line, so a stray quote hides nothing below it. */
export const DOUBLE_QUOTED = skip(/"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"/);
export const SINGLE_QUOTED = skip(/'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'/);
export const LONG_DOUBLE_QUOTED = skip(/"[^"\\]*(?:\\[\s\S][^"\\]*)*"/);
export const LONG_SINGLE_QUOTED = skip(/'[^'\\]*(?:\\[\s\S][^'\\]*)*'/);
export const TRIPLE_QUOTED = skip(/"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"""/);
export const TRIPLE_SINGLE_QUOTED = skip(/'''[^'\\]*(?:(?:\\[\s\S]|'(?!''))[^'\\]*)*'''/);
/** One character, which a lifetime, a symbol or a digit separator is not. */
export const CHARACTER = skip(/'(?:\\.[^'\n]{0,8}|[^'\\\n]|[\ud800-\udbff].)'/);

/** Made on first use, so that modes can name one another. */
export function once(make: () => Mode): () => Mode {
  let mode: Mode | undefined;
  return () => {
    mode ??= make();
    return mode;
  };
}

/** Code up to the bracket that closes it, as inside `${…}`. */
export function upTo(closing: "}" | ")", code: () => Mode): () => Mode {
  const [opens, closes] = closing === "}" ? [/\{/, /\}/] : [/\(/, /\)/];
  const inside: () => Mode = once(() => [...code(), enter(opens, inside), leave(closes)]);
  return inside;
}

/** A string that can hold code, which starts at `opensCode`. */
export function interpolated(
  opens: RegExp,
  closes: RegExp,
  opensCode: RegExp,
  code: () => Mode,
  ...first: Rule[]
): Rule {
  const inside = [...first, enter(opensCode, code), leave(closes)];
  return enter(opens, () => inside);
}
