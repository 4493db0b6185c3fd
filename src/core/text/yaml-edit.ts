import { isMap, isNode, isPair, isSeq, Lexer, type Node, stringify, type YAMLMap, type YAMLSeq } from "yaml";
import { asRecord } from "./json.ts";
import { lineEnd, lineStart } from "./lines.ts";

// Changes to the text of a YAML file that leave every other line as it was. The nodes come from parsing that text.

export type Collection = YAMLMap | YAMLSeq;

const rangeOf = (node: unknown): [start: number, end: number] => {
  if (isPair(node)) return [rangeOf(node.key)[0], rangeOf(node.value ?? node.key)[1]];
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  // A block's own range also takes in the comments after it.
  const last = (isMap(node) || isSeq(node)) && !node.flow ? node.items.at(-1) : undefined;
  return [start, last ? rangeOf(last)[1] : end];
};

const spliced = (text: string, start: number, end: number, added = ""): string =>
  text.slice(0, start) + added + text.slice(end);

/** The start of the line after the one on which a node ends. */
const afterLineOf = (text: string, end: number): number =>
  text[end - 1] === "\n" ? end : Math.min(lineEnd(text, end) + 1, text.length);

const columnOf = (text: string, at: number): number =>
  at - lineStart(text, at) - Number(lineStart(text, at) === 0 && text[0] === "\ufeff");

/** A value on one line. Phrases get single quotes, in which a backslash means itself. */
export const inline = (value: unknown): string =>
  stringify(value, {
    collectionStyle: "flow",
    lineWidth: 0,
    singleQuote: true,
    flowCollectionPadding: false,
    blockQuote: false,
    doubleQuotedAsJSON: true,
  }).trimEnd();

/** The lines of a map's entries, or of a list's items. Each item of a list has a line for each of its keys. */
function blockLines(value: unknown): string[] {
  if (!Array.isArray(value))
    return Object.entries(asRecord(value)).flatMap(([key, inner]) => [
      `${inline(key)}:`,
      ...blockLines(inner).map((line) => `  ${line}`),
    ]);
  return value.flatMap((item) =>
    Object.entries(asRecord(item))
      .filter(([, inner]) => inner !== undefined)
      .map(([key, inner], index) => `${index === 0 ? "-" : " "} ${key}: ${inline(inner)}`),
  );
}

function withLines(text: string, at: number, indent: number, value: unknown): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = blockLines(value).map((line) => " ".repeat(indent) + line + newline);
  const endsMidLine = /[^\n\ufeff]$/.test(text.slice(0, at));
  return spliced(text, at, at, (endsMidLine ? newline : "") + lines.join(""));
}

/** Adds the entries of a map, or the items of a list, at the end of a collection of the same sort. */
export function appended(text: string, collection: Collection, value: unknown): string {
  const [start, end] = rangeOf(collection);
  if (!collection.flow) return withLines(text, afterLineOf(text, end), columnOf(text, start), value);
  const last = collection.items.at(-1);
  const at = last ? rangeOf(last)[1] : start + 1;
  return spliced(text, at, at, (last ? ", " : "") + inline(value).slice(1, -1));
}

/** Gives a value to a key that has none, or with no key, to an empty file. */
export function filledIn(
  text: string,
  parent: YAMLMap | undefined,
  key: unknown,
  empty: unknown,
  value: unknown,
): string {
  const [start, end] = isNode(empty) ? rangeOf(empty) : [text.length, text.length];
  const rest = spliced(text, start, end);
  if (!parent) return withLines(rest, rest.length, 0, value);
  if (parent.flow) return spliced(text, start, end, ` ${inline(value)}`);
  const [keyStart, keyEnd] = rangeOf(key);
  return withLines(rest, afterLineOf(rest, keyEnd), columnOf(text, keyStart) + 2, value);
}

export const withValue = (text: string, node: Node, value: unknown): string =>
  spliced(text, ...rangeOf(node), inline(value));

/** The comments on its lines stay, as they may be about its neighbours too. */
export function withoutItem(text: string, { items, flow }: Collection, index: number): string {
  const [start, end] = rangeOf(items[index]);
  if (flow) {
    const rest = text.slice(end);
    const between = /^(?:\s|#.*\n|#.*\r\n)*/.exec(rest)?.[0] ?? "";
    const commaAfter = /^,[ \t]*/.exec(rest.slice(between.length))?.[0] ?? "";
    if (commaAfter)
      return spliced(text, start, end + between.length + commaAfter.length, between.includes("#") ? between : "");
    const commaBefore = /,[ \t]*$/.exec(text.slice(lineStart(text, start), start))?.[0] ?? "";
    return spliced(text, start - commaBefore.length, end);
  }
  // A list's dash may stand on a line of its own, above its item.
  let from = lineStart(text, start);
  if (!isPair(items[index]))
    while (from > 0 && !/^[ \t]*-/.test(text.slice(from, start))) from = lineStart(text, from - 1);
  const to = afterLineOf(text, end);
  const lines = text.slice(from, to);
  const [indent, newline] = [/^ */.exec(lines)?.[0], lines.includes("\r\n") ? "\r\n" : "\n"];
  const comments = [...new Lexer().lex(lines)].filter((token) => token.startsWith("#"));
  return spliced(text, from, to, comments.map((comment) => indent + comment.trimEnd() + newline).join(""));
}
