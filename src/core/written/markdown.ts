import { ALERT } from "../text/alert.ts";
import { GAP } from "../text/letters.ts";
import { placedLines } from "../text/lines.ts";
import type { Change } from "./changes.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";

export const isMarkdown = (file: string): boolean => /\.(md|mdx|markdown)$/i.test(file);

const FENCE = /^[\s>]*(?:[-*+] |\d+\. )?(`{3,}(?!.*`)|~{3,})/;
const LIST_ITEM = /^\s*([-*+]|\d+[.)]) /;

/** What ends the code, comment or front matter that this line opens. */
function closerOf(line: string, isFirst: boolean): RegExp | undefined {
  const fence = FENCE.exec(line)?.[1];
  if (fence) return new RegExp(`^[\\s>]*${fence}+\\s*$`);
  if (isFirst && /^(---|\+\+\+)\s*$/.test(line)) return /^(---|\+\+\+)\s*$/;
  if (/^\s*\{\/\*/.test(line) && !line.includes("*/}")) return /\*\/\}/;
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

/** MkDocs sets off a note's text by its indent. */
const ADMONITION = /^\s*(?:!!!|\?\?\?\+?|===) (?:\w+ ?)*(?:"(.*)")?\s*$/;
/** The fence around a note in Docusaurus, VitePress and their kin. */
const CONTAINER = /^\s*:{3,}\s*\w*\[?(.*?)\]?\s*$/;

/** Shows the prose inside alerts and admonitions, which would pass for a quotation or for code. */
function withNotesOpened(lines: string[], fenced: boolean[]): string[] {
  let note: "alert" | "admonition" | undefined;
  return lines.map((line, index) => {
    if (fenced[index]) return line;
    const title = ADMONITION.exec(line) ?? CONTAINER.exec(line);
    if (title || ALERT.test(line)) {
      note = ALERT.test(line) ? "alert" : ADMONITION.test(line) ? "admonition" : note;
      return title?.[1] ?? line.replace(/^[^\]]*\]/, "").trim();
    }
    if (note === "alert" ? !/^\s*>/.test(line) : /^\S/.test(line)) note = undefined;
    return note ? line.replace(note === "alert" ? /^\s*> ?/ : /^\s+/, "") : line;
  });
}

/** MDX has no indented code. It has imports, exports, expressions and tags of several lines, which are no prose. */
function withoutScript(lines: string[], fenced: boolean[]): string[] {
  let closer: RegExp | undefined;
  return lines.map((line, index) => {
    if (fenced[index]) return line;
    if (/^(import|export) /.test(line) && !lines[index - 1]?.trim()) closer ??= /^\s*$/;
    else if (/^\s*<[A-Za-z][^>]*$/.test(line)) closer ??= />\s*$/;
    const isScript = closer !== undefined;
    if (closer?.test(line)) closer = undefined;
    return isScript ? "" : line.replace(/\{[^{}]*\}/g, GAP).trimStart();
  });
}

/** All that an edit adds is one text. Whether a new line is code depends on the old lines around it. */
export function markdownIn({ file, text, added, firstLine, removed }: Change): Excerpt[] {
  const placed = placedLines(text);
  const source = placed.map(([, line]) => line);
  const fenced = fencedLines(source, firstLine === 1);
  const opened = withNotesOpened(source, fenced);
  let inList = false;
  let previous = "";
  const lines = (/\.mdx$/i.test(file) ? withoutScript(opened, fenced) : opened).map((line, index) => {
    if (fenced[index]) return "";
    inList = LIST_ITEM.test(line) || (inList && !/^\S/.test(line));
    const isNew = added.has(placed[index]?.[0] ?? -1);
    // Without the lines above it, an indented line of a list would pass for code.
    previous = !isNew ? "" : inList && !previous ? line.trimStart() : line;
    return previous;
  });
  return excerptOf(
    lines,
    firstLine,
    removed.map((line) => line.replace(/^> ?/, "")),
  );
}
