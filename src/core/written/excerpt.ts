import type { Text } from "../checks/kinds.ts";
import { entryOf } from "../text/maps.ts";

/** A part of a file that is prose. */
export type Excerpt = Pick<Text, "text" | "line" | "before">;

/** A word, or one character of a script without spaces, or one symbol. */
const TOKEN = /[A-Za-z0-9\u00c0-\u1fff]+|[^\s!-~]/g;

/** The old lines that were reworded, and not replaced: some new line has at least half of each one's words. */
function reworded(oldLines: string[], newLines: string[]): string[] {
  if (oldLines.length === 0) return [];
  const holders = new Map<string, number[]>();
  for (const [index, line] of newLines.entries())
    for (const token of new Set(line.match(TOKEN))) entryOf(holders, token, () => []).push(index);
  return oldLines.filter((line) => {
    const tokens = new Set(line.match(TOKEN));
    const shared = new Map<number, number>();
    for (const token of tokens)
      for (const index of holders.get(token) ?? []) shared.set(index, (shared.get(index) ?? 0) + 1);
    return [...shared.values()].some((count) => count * 2 >= tokens.size);
  });
}

/** `lines` are those of a passage that starts at `firstLine`, with what is not new or not prose left blank. */
export function excerptOf(lines: string[], firstLine: number | undefined, removed: string[]): Excerpt[] {
  const first = lines.findIndex((line) => line.trim());
  if (first < 0) return [];
  const before = reworded(removed, lines).join("\n") || undefined;
  return [{ text: lines.slice(first).join("\n").trimEnd(), line: firstLine && firstLine + first, before }];
}
