import { literally } from "../text/letters.ts";
import { lineEnd, lineStart } from "../text/lines.ts";

// Reads source code from left to right, and knows only what can hold a comment or hide one.

/** What the scanner does where `pattern` matches. With no other key, it skips the match, as it does a string. */
export interface Rule {
  pattern: RegExp;
  /** The match is a comment, or opens one that lasts until its mode ends. A "docstring" is one only in some places. */
  is?: "comment" | "docstring";
  /** The mode to enter, such as the inside of a string that can hold code. */
  enter?: () => Mode;
  /** The match ends the present mode. */
  leaves?: true;
  /** The lines after this one are text, up to the line that has the pattern's group `tag`. */
  opensHereDocument?: true;
}

/** The rules for one kind of place. Where two match at the same point, the earlier wins. */
export type Mode = Rule[];

/** Where a comment or docstring is, with its marks. */
export interface CommentSpan {
  start: number;
  end: number;
}

/** One expression for all of a mode's rules. An empty group at the end of each tells which one matched. */
interface Compiled {
  expression: RegExp;
  /** The number of each rule's empty group. Named groups would make every match several times as slow. */
  groups: number[];
}

const compiled = new WeakMap<Mode, Compiled>();

const groupsIn = ({ source }: RegExp): number => (new RegExp(`|${source}`).exec("")?.length ?? 1) - 1;

function compile(mode: Mode): Compiled {
  let count = 0;
  const groups = mode.map(({ pattern }) => (count += groupsIn(pattern) + 1));
  const made = { expression: new RegExp(mode.map(({ pattern }) => `(?:${pattern.source})()`).join("|"), "gm"), groups };
  compiled.set(mode, made);
  return made;
}

const HEADER_END = /(?:\)|->.*|\bclass \w+(?:\[.*\])?) ?:[ \t]*(?:#.*)?$/;

/** A string that is the first statement of a Python module, class or function. */
function isDocstring(text: string, { start, end }: CommentSpan): boolean {
  let at = lineStart(text, start);
  if (text.slice(at, start).trim() || !/^\s*(#|$)/.test(text.slice(end, lineEnd(text, end)))) return false;
  while (at > 0) {
    const line = text.slice(lineStart(text, at - 1), at - 1);
    if (!/^\s*(#|$)/.test(line)) return HEADER_END.test(line);
    at -= line.length + 1;
  }
  return true;
}

/** Where a here-document ends. Undefined where no line closes it, as `<<` was then something else. */
function hereDocumentEnd(text: string, start: number, tag: string): number | undefined {
  const closing = new RegExp(`^[ \\t]*${literally(tag)}(?=[ \\t]*(?:$|[);,"]))`, "gm");
  closing.lastIndex = start;
  return closing.test(text) ? closing.lastIndex : undefined;
}

/** It may leave out the comments that start after `wantedUpTo`. */
export function commentSpans(text: string, start: Mode, wantedUpTo = text.length): CommentSpan[] {
  const spans: CommentSpan[] = [];
  const open: { mode: Mode; comment?: CommentSpan }[] = [{ mode: start }];
  let hereDocument: CommentSpan | undefined;
  let at = 0;
  for (let top = open[0]; top; top = open.at(-1)) {
    const { expression, groups } = compiled.get(top.mode) ?? compile(top.mode);
    expression.lastIndex = at;
    const match = expression.exec(text);
    if (hereDocument && (match?.index ?? text.length) >= hereDocument.start) {
      [at, hereDocument] = [Math.max(at, hereDocument.end), undefined];
      continue;
    }
    if (!match) break;
    const rule = top.mode[groups.findIndex((group) => match[group] !== undefined)] as Rule;
    if (match.index > wantedUpTo && !rule.is && open.length === 1) break;
    at = Math.max(expression.lastIndex, match.index + 1);
    const span = { start: match.index, end: rule.enter ? text.length : at };
    if (rule.is === "comment" || (rule.is === "docstring" && isDocstring(text, span))) spans.push(span);
    if (rule.leaves && top.comment) top.comment.end = at;
    if (rule.leaves && open.length > 1) open.pop();
    if (rule.enter) open.push({ mode: rule.enter(), comment: rule.is && span });
    if (rule.opensHereDocument) {
      const body = hereDocument?.end ?? lineEnd(text, at);
      const end = hereDocumentEnd(text, body, match.groups?.tag ?? "");
      if (end) hereDocument = { start: hereDocument?.start ?? body, end };
    }
  }
  return spans;
}
