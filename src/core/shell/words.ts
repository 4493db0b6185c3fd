import picomatch from "picomatch/posix.js";
import type { Word, WordPart } from "unbash";
import { isWindowsPath, speltAmong } from "../text/path.ts";

// What the words of a command become. The marks are code points that no text holds.

/** Stands for what only running the command would tell. */
export const UNSEEN = "\uffff";
/** Stands on both sides of the text of a file that the command reads. */
export const FROM_DISK = "\ufffe";
export const NOT_TYPED = /[\ufffe\uffff]/;
/** A file's text is never taken for a path or a command. It may have changed, and a refusal would quote it. */
export const withoutFileText = (text: string): string => text.replace(/\ufffe[^\ufffe]*\ufffe?/g, UNSEEN);
/** Marks the glob characters that were not quoted. */
const WILD = "\0";

/** A word with more values than this, or a folder with more entries, is unseen from that point on. */
export const MAX_PATHS = 5000;

/** What expanding a word needs of the shell. */
export interface Expander {
  variables: Map<string, string>;
  /** Follows the commands inside a part, and gives what they stand for. */
  substitute(part: WordPart): string;
}

export function partValues(part: WordPart, expander: Expander): string[] {
  const { variables } = expander;
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [part.value];
    case "Glob":
      return [WILD + part.text];
    case "DoubleQuoted":
      return [part.parts.flatMap((child) => partValues(child, expander)).join("")];
    case "SimpleExpansion":
      return [variables.get(part.text.slice(1)) ?? UNSEEN];
    case "ParameterExpansion": {
      expander.substitute(part);
      const value = variables.get(part.parameter);
      // With its ending taken off, a file's name is still in the same folder.
      if (value && /^\$\{\w+%\.[\w*]+\}$/.test(part.text))
        return [value.replace(/[^/]*$/, `${value.includes("/") ? "" : "./"}${UNSEEN}`)];
      const [isPlain, fallback] = /^\$\{\w+(?::?-([\w/.-]+)|:?\?.*)?\}$/.exec(part.text) ?? [];
      return [(isPlain && value) || fallback || UNSEEN];
    }
    case "BraceExpansion":
      if (/^\{[\w./-]*(,[\w./-]*)+\}$/.test(part.text)) return part.text.slice(1, -1).split(",");
      return [expander.substitute(part)];
    default:
      return [expander.substitute(part)];
  }
}

/** The arguments that a word becomes, with its globs still to be matched. An assignment's value is never split. */
export function expand({ parts, text, value }: Word, expander: Expander, splits = true): string[] {
  let values = parts ? [""] : [value];
  for (const part of parts ?? []) {
    const tails = partValues(part, expander);
    // The shell splits and matches what an unquoted variable or command gives.
    const isSplit = splits && /^(Simple|Parameter|Command)Expansion$/.test(part.type) && /[\s*?[]/.test(tails.join());
    const isSeen = !isSplit && values.length * tails.length <= MAX_PATHS;
    values = values.flatMap((head) => (isSeen ? tails : [UNSEEN]).map((tail) => head + tail));
  }
  const home = /^~(\/|$)/.test(text) ? expander.variables.get("HOME") : undefined;
  return text.startsWith("~") ? values.map((path) => (home ?? UNSEEN) + path.slice(1)) : values;
}

export const unmatched = (pattern: string): string => pattern.replaceAll(WILD, "");

/** PowerShell's commands read a path themselves, so quotes hide nothing from them. A list has a path on each line. */
export function pathsInPowerShell(word: string, cwds: string[], home = UNSEEN): string[] {
  const drive = /^\w:/.exec(cwds[0] ?? "")?.[0] ?? "";
  return unmatched(word)
    .split("\n")
    .map((path) =>
      speltAmong(
        cwds,
        path.replace(/^~(?=[\\/]|$)/, () => home),
      ),
    )
    .map((path) => (/^nul$/i.test(path) ? "/dev/null" : path.replace(/^\/(?!\/|dev\/)/, `${drive}/`)))
    .map((path) => path.replace(/[*?]/g, `${WILD}$&`));
}

/** A pattern that matches nothing stays as written, as in the shell. */
export function matchGlob(given: string, cwds: string[], namesIn: (folder: string) => string[]): string[] {
  if (!given.includes(WILD)) return [given];
  const spelt = speltAmong(cwds, given);
  const unseen = [unmatched(spelt.replace(WILD, UNSEEN))];
  const [, root, pattern = ""] = /^(?:(\w:|)\/)?(.*)/s.exec(spelt) ?? [];
  const [cwd = UNSEEN] = root !== undefined ? [root] : cwds.length === 1 ? cwds : [];
  if (NOT_TYPED.test(cwd + pattern) || unmatched(pattern).includes("**")) return unseen;
  let matches = [cwd];
  for (const segment of pattern.split("/").filter(Boolean)) {
    const isMatch =
      /\0[^\0]/.test(segment) &&
      picomatch(unmatched(segment), { nocase: isWindowsPath(`${cwd}/`), dot: isWindowsPath(`${cwd}/`) });
    const named = (folder: string): string[] =>
      isMatch ? namesIn(`${folder}/`).filter((name) => isMatch(name)) : [segment];
    matches = matches.flatMap((folder) => named(folder).map((name) => `${folder}/${name}`));
    if (matches.length > MAX_PATHS) return unseen;
  }
  return matches.length > 0
    ? matches.map((path) => path.slice(root === undefined ? cwd.length + 1 : 0))
    : [unmatched(spelt)];
}
