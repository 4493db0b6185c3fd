import type { Grammar, Token, TokenStream } from "prismjs";
import { entryOf } from "../text/maps.ts";
import { lineEnd, lineStart } from "./changes.ts";
import { Prism } from "./grammars.ts";

/** Where a comment or docstring is, with its marks. */
export interface Span {
  start: number;
  end: number;
}

const COMMENT = /^(comment|doc|doc-comment)$/;
/** In these a `#` inside a word is part of the word. */
const NEEDS_SPACE = new Set(["yaml", "bash", "docker", "makefile"]);
/** Prism's ends at a blank line, and knows no `|-`. */
const YAML_BLOCK = /[-:][ \t]+(?:[!&]\S+[ \t]+)*[|>][-+\d]*\s*?(\n[ \t]+)\S.*(?:(?:\n[ \t]*$)*\1.*)*/m;
const AROUND_PHP = /(?:^(?=\s*<(?!\?))|\?>)[\s\S]*?(?=<\?|$)/g;

/** Prism takes the slashes of an unquoted URL for a comment's start, and those of a glob in JSX's text. */
function startsComment(text: string, at: number, grammar: string): boolean {
  const around = text.charAt(at - 1) + text.slice(at, at + 2);
  if (NEEDS_SPACE.has(grammar)) return !text.charAt(at - 1).trim();
  return around !== "://" && !(grammar.endsWith("sx") && /^\w\/\*/.test(around));
}

const isComment = ({ type, alias }: Token): boolean => COMMENT.test(type) || alias === "comment";

const grammars = new Map<string, Grammar>();

/** Prism tries its rules in order, and only a greedy one can undo an earlier match. The rest cannot change a comment. */
function commentRules(name: string): Grammar {
  // Kotlin's strings are not greedy, so a `//` in one would start a comment.
  const whole = { ...Prism.languages[name], ...(name === "yaml" && { scalar: YAML_BLOCK }) };
  const rules = Object.entries(whole).map(([type, rule]): [string, unknown] => [
    type,
    type === "string-literal" ? [rule].flat().map((one) => ({ ...one, greedy: true })) : rule,
  ]);
  const last = rules.findLastIndex(([type]) => COMMENT.test(type));
  const isGreedy = (rule: unknown): boolean => [rule].flat().some((one) => (one as { greedy?: boolean })?.greedy);
  return Object.fromEntries(rules.filter(([, rule], index) => index <= last || isGreedy(rule))) as Grammar;
}

const HEADER_END = /(?:\)|->.*|\bclass \w+(?:\[.*\])?) ?:[ \t]*(?:#.*)?$/;

/** A string that is the first statement of a Python module, class or function. */
function isDocstring(text: string, { start, end }: Span): boolean {
  let at = lineStart(text, start);
  if (text.slice(at, start).trim() || !/^\s*(#|$)/.test(text.slice(end, lineEnd(text, end)))) return false;
  while (at > 0) {
    const line = text.slice(lineStart(text, at - 1), at - 1);
    if (!/^\s*(#|$)/.test(line)) return HEADER_END.test(line);
    at -= line.length + 1;
  }
  return true;
}

/** Its grammar must be loaded. */
export function commentSpans(text: string, grammar: string): Span[] {
  const spans: Span[] = [];
  let at = 0;
  function walk(stream: TokenStream): void {
    if (typeof stream === "string") at += stream.length;
    else if (Array.isArray(stream)) for (const token of stream) walk(token);
    else {
      const span = { start: at, end: at + stream.length };
      const isFound = isComment(stream)
        ? startsComment(text, at, grammar)
        : grammar === "python" && /^(triple-quoted-)?string$/.test(stream.type) && isDocstring(text, span);
      if (isFound) spans.push(span);
      else walk(stream.content);
      at = span.end;
    }
  }
  walk(
    Prism.tokenize(
      grammar === "php" ? text.replace(AROUND_PHP, (html) => " ".repeat(html.length)) : text,
      entryOf(grammars, grammar, () => commentRules(grammar)),
    ),
  );
  return spans;
}
