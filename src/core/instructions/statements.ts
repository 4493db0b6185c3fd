import { plainText } from "../text/letters.ts";
import { newlinesIn } from "../text/lines.ts";
import { tidy } from "../written/changes.ts";
import { fencedLines } from "../written/markdown.ts";

// Cuts a file of instructions into sentences, each with what stands above it.

export interface Statement {
  /** From 1. */
  line: number;
  /** Without the marks of Markdown, but for those of code and quotations. */
  text: string;
  /** The same, with blanks between the marks of each quotation and piece of code. */
  own: string;
  /** The paragraph, item or row that it is part of. */
  paragraph: string;
  /** What it falls under, nearest first: its paragraph's label, the lines that lead to its list, and the headings. */
  above: string[];
  isHeading: boolean;
}

export const QUOTED = /`[^`]+`|"[^"]+"|\u201c[^\u201d]+\u201d|\u300c[^\u300d]+\u300d|(?<![\w'])'\w.{0,200}?'(?!\w)/g;
const HEADING = /^ {0,3}(#{1,6})\s+(.*)/;
const ITEM = /^\s*(?:(?:[-*+\u2022]|\d+[.)])\s+(?:\[[ xX]\]\s+)?|\|)/;
const SENTENCE = /\S.*?(?:(?<!\b(?:e\.g|i\.e|etc|vs|max))[.!?](?=\s)|\u3002|$)/g;
/** No instruction is longer, and a search through one that was would be slow. */
const MAX_PARAGRAPH = 3000;

const withoutMarks = (line: string): string =>
  plainText(line.slice(0, MAX_PARAGRAPH))
    .replace(/<!--.*?-->|~~[^~]+~~/g, "")
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/\*\*|__|(?<!\w)[*_](?=\w)|(?<=\w)[*_](?!\w)/g, "")
    .trim();

const blankingQuotes = (text: string): string =>
  text.replace(QUOTED, (quote) => quote[0] + "_".repeat(quote.length - 2) + quote.at(-1));

interface Paragraph {
  line: number;
  lines: string[];
  /** A heading's is below 0, a paragraph's is 0, and an item's grows with its indent. */
  depth: number;
  isCode?: boolean;
}

function paragraphsIn(markdown: string): Paragraph[] {
  const lines = tidy(markdown).split("\n");
  const fenced = fencedLines(lines, true);
  const paragraphs: Paragraph[] = [];
  let open: Paragraph | undefined;
  let isInFence = false;
  for (const [index, source] of lines.entries()) {
    const line = index + 1;
    const [, hashes, title = ""] = HEADING.exec(source) ?? [];
    const marker = ITEM.exec(source)?.[0];
    const text = withoutMarks(source.slice(marker?.length));
    // Front matter and HTML comments never reach the model.
    isInFence = Boolean(fenced[index]) && (isInFence || /^\s*(```|~~~)/.test(source));
    if (fenced[index] || hashes || !text || /^\s*>/.test(source)) {
      open = undefined;
      if (isInFence)
        paragraphs.push({ line, lines: [`\`${text.replaceAll("`", "")}\``], depth: Infinity, isCode: true });
      else if (hashes && !fenced[index])
        paragraphs.push({ line, lines: [withoutMarks(title)], depth: hashes.length - 7 });
    } else if (open && !marker && !/[.:!]$/.test(open.lines.at(-1) ?? "") && !/^\s*\*\*/.test(source))
      open.lines.push(text);
    else {
      open = { line, lines: [text], depth: source.search(/\S/) + Number(marker !== undefined) };
      paragraphs.push(open);
    }
  }
  return paragraphs;
}

/** A line that opens with a short label, as in "Commits: keep them small", is about that throughout. */
const labelOf = (paragraph: string): string[] => /^[^.:|]{1,40}[:|]/.exec(paragraph)?.slice(0, 1) ?? [];

export function statementsIn(markdown: string): Statement[] {
  const parents: { depth: number; text: string }[] = [];
  return paragraphsIn(markdown).flatMap(({ line, lines, depth, isCode }) => {
    const paragraph = lines.join(" ").slice(0, MAX_PARAGRAPH);
    while ((parents.at(-1)?.depth ?? -Infinity) >= depth) parents.pop();
    const over = parents.map(({ text }) => text).reverse();
    // A paragraph leads to a list only where it ends in a colon or is as short as a title.
    if (!isCode && (depth !== 0 || /:$|^[^.]{1,40}$/.test(paragraph)))
      parents.push({ depth, text: paragraph.split(/(?<=[.!?]) (?=[A-Z])/).at(-1) ?? "" });
    const own = blankingQuotes(paragraph);
    const asLines = lines.join("\n");
    return [...own.matchAll(SENTENCE)].map(({ 0: sentence, index }) => ({
      line: line + newlinesIn(asLines, 0, index),
      text: paragraph.slice(index, index + sentence.length),
      own: sentence,
      paragraph,
      above: [...(index > 0 ? labelOf(own) : []), ...over],
      isHeading: depth < 0,
    }));
  });
}
