import type { Excerpt } from "./call.ts";
import { type Change, excerptOf } from "./changes.ts";

export const isMarkdown = (file: string): boolean => /\.(md|mdx|markdown)$/i.test(file);

const FENCE = /^[\s>]*(?:[-*+] |\d+\. )?(`{3,}(?!.*`)|~{3,})/;
const LIST_ITEM = /^\s*([-*+]|\d+[.)]) /;

/** What ends the code, comment or front matter that this line opens. */
export function closerOf(line: string, isFirst = false): RegExp | undefined {
  const fence = FENCE.exec(line)?.[1];
  if (fence) return new RegExp(`^[\\s>]*${fence}+\\s*$`);
  if (isFirst && /^(---|\+\+\+)\s*$/.test(line)) return /^(---|\+\+\+)\s*$/;
  return /^\s*<!--/.test(line) && !line.includes("-->") ? /-->/ : undefined;
}

/** All that an edit adds is one text. Whether a new line is code depends on the old lines around it. */
export function markdownIn({ text, added, firstLine }: Change): Excerpt[] {
  let closer: RegExp | undefined;
  let inList = false;
  let previous = "";
  let next = 0;
  const lines = text.split("\n").map((line, index) => {
    const isNew = added.has(next);
    const wasOpen = closer !== undefined;
    next += line.length + 1;
    if (!closer) closer = closerOf(line, index === 0 && firstLine === 1);
    else if (closer.test(line)) closer = undefined;
    if (wasOpen || closer) return "";
    inList = LIST_ITEM.test(line) || (inList && !/^\S/.test(line));
    // Without the lines above it, an indented line of a list would pass for code.
    previous = !isNew ? "" : inList && !previous ? line.trimStart() : line;
    return previous;
  });
  return excerptOf(lines, firstLine);
}
