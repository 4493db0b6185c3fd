import { tidy } from "../written/changes.ts";
import { fencedLines } from "../written/markdown.ts";

const IMPORT = /(?<=^|[\s*])@((?:\\ |[^\s\\*#])+)/g;

/** The paths that a file imports with `@`, as they are written. As in Claude Code, one in code or in a comment is none. */
export function importsIn(markdown: string): string[] {
  const lines = tidy(markdown).split("\n");
  const fenced = fencedLines(lines, true);
  return lines
    .filter((line, index) => !fenced[index] && line.includes("@"))
    .flatMap((line) => [...line.replace(/`[^`]*`|<!--.{0,2000}?-->/g, "").matchAll(IMPORT)])
    .map(([, path = ""]) => path.replaceAll("\\ ", " ").replace(/[.,;:!?)]{1,3}$/, ""));
}
