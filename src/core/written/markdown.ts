import type { Excerpt } from "./call.ts";
import { type Change, excerptOf } from "./changes.ts";

export const isMarkdown = (file: string): boolean => /\.(md|mdx|markdown)$/i.test(file);

const FENCE = /^[\s>]*(?:[-*+] |\d+\. )?(`{3,}(?!.*`)|~{3,})/;
const LIST_ITEM = /^\s*([-*+]|\d+[.)]) /;

/** What ends the code, comment or front matter that this line opens. */
function closerOf(line: string, isFirst: boolean): RegExp | undefined {
  const fence = FENCE.exec(line)?.[1];
  if (fence) return new RegExp(`^[\\s>]*${fence}+\\s*$`);
  if (isFirst && /^(---|\+\+\+)\s*$/.test(line)) return /^(---|\+\+\+)\s*$/;
  return /^\s*<!--/.test(line) && !line.includes("-->") ? /-->/ : undefined;
}

/** For each line, whether it is part of such a block, its marks included. */
export function fencedLines(lines: string[], startsFile = false): boolean[] {
  let closer: RegExp | undefined;
  return lines.map((line, index) => {
    const wasOpen = closer !== undefined;
    if (!closer) closer = closerOf(line, index === 0 && startsFile);
    else if (closer.test(line)) closer = undefined;
    return wasOpen || closer !== undefined;
  });
}

/** All that an edit adds is one text. Whether a new line is code depends on the old lines around it. */
export function markdownIn({ text, added, firstLine }: Change): Excerpt[] {
  const all = text.split("\n");
  const fenced = fencedLines(all, firstLine === 1);
  let inList = false;
  let previous = "";
  let next = 0;
  const lines = all.map((line, index) => {
    const isNew = added.has(next);
    next += line.length + 1;
    if (fenced[index]) return "";
    inList = LIST_ITEM.test(line) || (inList && !/^\S/.test(line));
    // Without the lines above it, an indented line of a list would pass for code.
    previous = !isNew ? "" : inList && !previous ? line.trimStart() : line;
    return previous;
  });
  return excerptOf(lines, firstLine);
}
