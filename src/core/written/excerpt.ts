import type { Text } from "../checks/kinds.ts";
import { entryOf } from "../text/maps.ts";

/** A part of a file that is prose. */
export type Excerpt = Pick<Text, "text" | "line" | "before">;

/** A word, or one character of a script without spaces, or one symbol. */
const TOKEN = /[A-Za-z0-9\u00c0-\u1fff]+|[^\s!-~]/g;

/** A common word is in most lines, and a rarer one finds the match. */
const LINES_FOR_A_WORD = 20;

/** The old lines that were reworded, and not replaced: some new line has at least half of each one's words. */
function reworded(oldLines: string[], newLines: string[]): string[] {
  if (oldLines.length === 0) return [];
  const holders = new Map<string, Set<string>[]>();
  for (const line of newLines) {
    const tokens = new Set(line.match(TOKEN));
    for (const token of tokens) entryOf(holders, token, () => []).push(tokens);
  }
  return oldLines.filter((line) => {
    const tokens = [...new Set(line.match(TOKEN))];
    const hasHalf = (other: Set<string>): boolean =>
      tokens.filter((token) => other.has(token)).length * 2 >= tokens.length;
    return tokens.some((token) => holders.get(token)?.slice(0, LINES_FOR_A_WORD).some(hasHalf));
  });
}

/** `lines` are those of a passage that starts at `firstLine`, with what is not new or not prose left blank. */
export function excerptOf(lines: string[], firstLine: number | undefined, removed: string[]): Excerpt[] {
  const first = lines.findIndex((line) => line.trim());
  if (first < 0) return [];
  const before = reworded(removed, lines).join("\n") || undefined;
  return [{ text: lines.slice(first).join("\n").trimEnd(), line: firstLine && firstLine + first, before }];
}
