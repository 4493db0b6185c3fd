import { type CommentSpan, commentSpans } from "../comments/scanner.ts";
import type { Syntax } from "../comments/syntax.ts";
import { UNSEEN } from "../shell/words.ts";
import { lineEnd, lineStart, newlinesIn } from "../text/lines.ts";
import type { Change } from "./changes.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import { fencedLines } from "./markdown.ts";

const BLOCK_OPENING = /^(?:\/\*+!?|<!--|<#|--\[=*\[|=begin|(?:@\w*doc\s+(?:~[sS])?|[rRuU]?)(?:"""|'''|"|'))/;
const BLOCK_CLOSING = /(?:\*+\/|-->|#>|\]=*\]|^=end|"""|'''|"|')$/;
const LINE_OPENING = /^(?:\/\/[/!]*|#+'?|--+)/;
/** A letter or an emoji, which a line of dashes lacks. */
const HAS_LETTER = /[A-Za-z\u00c0-\u1fff\u2600-\u27bf\u3040-\ud83e]/;

const LICENCE =
  /SPDX-(License|FileCopyright)|\bcopyright:? +(\(c\)|©|\d{4})|©\s*\d{4}|@(license|copyright)\b|\blicensed (under|to) |all rights reserved|permission is hereby granted|(general|mozilla) public\s+licen[sc]e|source code is governed by/i;

/** Lines that are addressed to a tool. */
const DIRECTIVE = new RegExp(
  `^(?:${[
    String.raw`!\s?/|-\*-|vim?:|(?:en)?coding[:=]|frozen_string_literal:|typed:|syntax=|\$schema|<reference |<amd-`,
    String.raw`eslint(?:-\w| [\w@/-]+:)|(?:biome|prettier|deno-lint|deno-fmt|dprint|svelte|tfsec)-ignore|(?:ox|style)lint-`,
    String.raw`@(?:ts-|flow\b|jsx|vite-|vitest-|jest-|type \{|formatter:|phpstan-|psalm-)|[@#]__\w+__|webpack[A-Z]\w+:`,
    String.raw`(?:istanbul|[cv]8) ignore|globals? [\w$]+(?:[,:]|$)|[#@] ?source(?:Mapping)?URL=|#?(?:end)?region(?:$| [A-Z])`,
    String.raw`noqa\b|nosec\b|#nosec\b|nolint|NOLINT|NOSONAR|nosemgrep|noinspection |type: ?ignore|pragma[: ]|fmt: ?(?:on|off|skip)`,
    "(?:[tj]slint|pylint|pyright|mypy|ruff|flake8|isort|rubocop|swiftlint|phpcs|cspell|checkov|revive|lint|credo|luacheck|ignore|ignore_for_file|yaml-language-server|renovate|CHECKSTYLE):",
    String.raw`go:[a-z]|\+build |\+kubebuilder:|shellcheck \w+=|hadolint ignore|yamllint (?:dis|en)able|clang-format o|ktlint-|ReSharper (?:disable|restore)|@diagnostic |Requires -`,
  ].join("|")})`,
);

interface Comment extends CommentSpan {
  isBlock: boolean;
  /** No code comes before it on its line. */
  isAlone: boolean;
}

/** Line comments that follow one another are one comment. */
function joined(text: string, spans: CommentSpan[]): Comment[] {
  const comments: Comment[] = [];
  for (const { start, end } of spans) {
    const isBlock = BLOCK_OPENING.test(text.slice(start, end));
    const isAlone = !text.slice(lineStart(text, start), start).trim();
    const last = comments.at(-1);
    if (last?.isAlone && !last.isBlock && !isBlock && /^\n[ \t]*$/.test(text.slice(last.end, start))) last.end = end;
    else comments.push({ start, end, isBlock, isAlone });
  }
  return comments;
}

/** Each line keeps its indent. */
function withoutMarks(source: string, isBlock: boolean): string[] {
  if (!isBlock) return source.split("\n").map((line) => line.trim().replace(LINE_OPENING, ""));
  const lines = source.replace(BLOCK_OPENING, "").split("\n");
  lines.push((lines.pop() ?? "").replace(BLOCK_CLOSING, ""));
  return lines.map((line) => (source.startsWith("/*") ? line.replace(/^\s*\*+(?!\S)/, "") : line));
}

/** The first line after the example that this line opens: JSDoc's, a doctest, or reStructuredText's indented block. */
function afterExample(line: string): RegExp | undefined {
  if (/^\s*@example\b/.test(line)) return /^\s*@\w/;
  if (/^\s*(>>>|iex>) /.test(line)) return /^\s*$/;
  return line.endsWith("::") ? new RegExp(`^\\s{0,${line.search(/\S/)}}\\S`) : undefined;
}

/** Blanks the lines of code. Go sets them off with a tab. */
function withoutExamples(lines: string[], isBlock: boolean): string[] {
  const fenced = fencedLines(lines);
  let exampleEnd: RegExp | undefined;
  return lines.map((line, index) => {
    if (fenced[index] || (exampleEnd && !exampleEnd.test(line))) return "";
    exampleEnd = afterExample(line);
    const isCode = exampleEnd ? !line.endsWith("::") : !isBlock && line.startsWith("\t");
    return isCode ? "" : line.trim();
  });
}

/** A part of a file that begins inside a starred comment. */
const startsInComment = ({ text, firstLine }: Change, { mark }: Syntax): boolean =>
  firstLine !== 1 && mark.test("/*") && /^\s+\*(\s|\/)|^\* /.test(text);

/** What a line that was taken out may have said in a comment. Inside a long comment it has no mark. */
const wordsOfRemoved = (line: string, { mark }: Syntax): string =>
  line
    .slice(Math.max(line.search(mark), 0))
    .replace(BLOCK_OPENING, "")
    .replace(LINE_OPENING, "")
    .replace(/^\*+/, "")
    .trim();

/** The new lines of each comment and docstring, without licences, directives and examples. */
export function commentsIn(change: Change, syntax: Syntax): Excerpt[] {
  const lead = startsInComment(change, syntax) ? "/*\n" : "";
  const text = lead + change.text;
  const old = change.removed.join("\n");
  let oldWords: string[] | undefined;
  const places = [...change.added.keys()];
  const [first, last] = [(places[0] ?? 0) + lead.length, lineEnd(text, (places.at(-1) ?? 0) + lead.length)];
  let line = change.firstLine;
  let counted = 0;
  const comments = joined(text, commentSpans(text, syntax.mode, last)).filter(({ end }) => end >= first);
  return comments.flatMap(({ start, end, isBlock, isAlone }) => {
    const source = text.slice(start, end);
    const starts = [lineStart(text, start)];
    for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) starts.push(start + at + 1);
    const isNew = starts.map((at) => change.added.has(at - lead.length));
    // The code on its line may be all that changed.
    const wasThere = (): boolean => (!isAlone || isBlock) && old.includes(source);
    if (!isNew.includes(true) || wasThere() || LICENCE.test(source)) return [];
    line &&= line + newlinesIn(text, counted, start);
    counted = start;
    const isProse = (words: string, index: number): boolean =>
      isNew[index] === true && (HAS_LETTER.test(words) || words.includes(UNSEEN)) && !DIRECTIVE.test(words);
    const lines = withoutExamples(withoutMarks(source, isBlock), isBlock);
    oldWords ??= change.removed.map((line) => wordsOfRemoved(line, syntax));
    return excerptOf(
      lines.map((words, index) => (isProse(words, index) ? words : "")),
      line,
      oldWords,
    );
  });
}
