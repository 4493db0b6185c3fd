import picomatch from "picomatch/posix.js";
import type { Word, WordPart } from "unbash";
import { listFolder } from "../disk/read.ts";

/** What the shell knows at some point in a command. */
export interface Shell {
  /** Undefined after a `cd` to somewhere that we cannot see. */
  cwd: string | undefined;
  previous: (string | undefined)[];
  variables: Map<string, string[]>;
}

/** Stands for the part of a word that only running the command would tell. */
export const UNSEEN = "\u2026";

const MAX_VALUES = 1000;
// Marks the glob characters that were not quoted.
const WILD = "\0";

const product = (lists: string[][]): string[] =>
  lists.reduce((heads, tails) => heads.flatMap((head) => tails.map((tail) => head + tail)).slice(0, MAX_VALUES), [""]);

function expandBraces(text: string): string[] {
  let values = [text];
  for (let round = 0; round < 8; round++) {
    values = values
      .flatMap((value) => {
        const group = /\{([^{}]*)\}/.exec(value);
        if (!group) return value;
        const choices = (group[1] ?? "").split(/,|\.\./);
        return choices.map(
          (choice) => value.slice(0, group.index) + choice + value.slice(group.index + group[0].length),
        );
      })
      .slice(0, MAX_VALUES);
  }
  return values.map((value) => value.replace(/["']/g, ""));
}

const variable = (name: string, shell: Shell): string[] =>
  name === "PWD" ? [shell.cwd ?? UNSEEN] : (shell.variables.get(name) ?? [UNSEEN]);

function partValues(part: WordPart, shell: Shell): string[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [part.value];
    case "Glob":
      return [WILD + part.text];
    case "DoubleQuoted":
    case "LocaleString":
      return product(part.parts.map((child) => partValues(child, shell)));
    case "SimpleExpansion":
      return variable(part.text.slice(1), shell);
    case "ParameterExpansion":
      return part.operation || part.prefix || part.index ? [UNSEEN] : variable(part.parameter, shell);
    case "BraceExpansion":
      return expandBraces(part.text);
    default:
      return part.text === "$(pwd)" || part.text === "`pwd`" ? variable("PWD", shell) : [UNSEEN];
  }
}

/** A pattern that matches nothing stays as written, as in the shell. */
function expandGlob(pattern: string, cwd: string | undefined): string[] {
  const plain = pattern.replaceAll(WILD, "");
  if (plain === pattern || plain.length > 4096) return [plain];
  let matches = [pattern.startsWith("/") ? "" : (cwd ?? UNSEEN)];
  for (const segment of pattern.split("/").filter(Boolean)) {
    const isMatch = /\0[^\0]/.test(segment) && picomatch(segment.replaceAll(WILD, ""));
    const namesIn = (dir: string): string[] =>
      isMatch
        ? listFolder(`${dir}/`)
            .map(({ name }) => name)
            .filter((name) => isMatch(name))
        : [segment];
    matches = matches.flatMap((dir) => namesIn(dir).map((name) => `${dir}/${name}`)).slice(0, MAX_VALUES);
  }
  return matches.length > 0 ? matches : [plain];
}

/** The arguments that a word becomes. */
export function expand(word: Word, shell: Shell): string[] {
  const values = word.parts ? product(word.parts.map((part) => partValues(part, shell))) : [word.value];
  const home = /^~(\/|$)/.test(word.text) ? variable("HOME", shell)[0] : undefined;
  return values.flatMap((value) => expandGlob(home ? home + value.slice(1) : value, shell.cwd));
}
