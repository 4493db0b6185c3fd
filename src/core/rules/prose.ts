import { Lexer, type MarkedToken, type Token } from "marked";
import type { Trait } from "../style/rules.ts";
import { countWords } from "../text/languages.ts";
import { JOINED_LETTERS } from "../text/letters.ts";

/** What a reply says in its own words: code, URLs and quoted material are left out. */
export interface Prose {
  /** Without markup. GAP marks the place of what was left out. */
  text: string;
  lines: number;
  words: number;
  traits: Set<Trait>;
  /** It has a code block, and opens with something other than code. */
  delaysCode: boolean;
}

export const GAP = "\ufffc";
/** Marks bold text until quotations are out. */
const BOLD = "\ufff9";

const URL = /\b(?:[a-z]{2,10}:\/\/|www\.)[^\s<>\u3000-\u9fff\uff00-\uffef]+/gi;
const QUOTATION =
  /(?<![\w"])"[^\s"][^"\n]{0,999}"|“[^“”\n]{1,999}”|„[^„“”\n]{1,999}[“”]|”[^\s”][^“”\n]{0,999}”|»[^\s«»][^«»\n]{0,999}«|『[^『』\n]{1,999}』|«[^«»\n]{1,999}»|「[^「」\n]{1,999}」/g;
const MARKUP = /[`*_[<~\\]/;
/** `__init__` and a path with two double stars are not meant as bold. */
const NAME_OR_GLOB = /^__[a-z]\w*__$|^\*\*\/.*\/\*\*$/;
const JOINED = new RegExp(`[${JOINED_LETTERS}]`);

/** Markdown wants a space beside bold that starts or ends in punctuation. Writers of a script without spaces give none. */
const withBoldClosed = (source: string): string =>
  JOINED.test(source) ? source.replace(/\*\*(?![\s*])([^*\n]{1,999})(?<!\s)\*\*/g, `**${BOLD}$1${BOLD}**`) : source;

const MAYBE_EMOJI = /[\u231a-\u2b55\ud83c-\ud83e]|\u20e3|\ufe0f/;
const EMOJI = String.raw`\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f|[\u20e3\u26a0\u2714\u2764]`;

function spanText(token: MarkedToken): string {
  const inner = (tokens: Token[]): string => (tokens as MarkedToken[]).map(spanText).join("");
  switch (token.type) {
    case "text":
    case "escape":
      return token.text;
    case "strong":
      return NAME_OR_GLOB.test(token.raw) ? token.raw : BOLD + inner(token.tokens);
    case "em":
    case "del":
      return inner(token.tokens);
    case "link":
      return token.raw.startsWith("[") ? inner(token.tokens) : GAP;
    case "br":
      return "\n";
    default:
      return GAP;
  }
}

export function readProse(reply: string): Prose {
  const source = reply.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const lexer = new Lexer({ gfm: true });
  const traits = new Set<Trait>();
  let hasCode = false;
  // The inline lexer is most of the cost, and most blocks give it nothing to find.
  const inline = (source: string): string =>
    MARKUP.test(source) ? (lexer.inlineTokens(withBoldClosed(source)) as MarkedToken[]).map(spanText).join("") : source;
  const blocks = (tokens: Token[]): string => (tokens as MarkedToken[]).flatMap(block).join("\n");

  function block(token: MarkedToken): string | string[] {
    switch (token.type) {
      case "heading":
        traits.add("headings");
        return inline(token.text);
      case "list":
        if (!token.ordered) traits.add("bullets");
        return token.items.map((item) => `- ${blocks(item.tokens)}`);
      case "table":
        traits.add("tables");
        return [token.header, [], ...token.rows].map((row) => `| ${row.map(({ text }) => inline(text)).join(" | ")}`);
      case "paragraph":
      case "text":
      case "html":
        return inline(token.text);
      case "hr":
        return "---";
      case "code":
        hasCode = true;
        return GAP;
      case "blockquote":
        return GAP;
      default:
        return [];
    }
  }

  const tokens = lexer.blockTokens(source);
  const marked = blocks(tokens).replace(URL, GAP).replace(QUOTATION, GAP);
  const text = marked.replaceAll(BOLD, "");
  if (text !== marked) traits.add("bold");
  // Property classes are slow to compile, so the pattern is built only for a text that may need it.
  if (MAYBE_EMOJI.test(text) && new RegExp(EMOJI, "u").test(text)) traits.add("emoji");
  if (/\u2014|&mdash;/.test(text)) traits.add("em-dash");
  if (/^(\u2022 |\u30fb)/m.test(text)) traits.add("bullets");
  const opening = tokens.find(({ type }) => type !== "space");
  return {
    text,
    lines: text.match(/[^\s\ufffc][^\n]*/g)?.length ?? 0,
    words: countWords(text),
    traits,
    delaysCode: hasCode && opening?.type !== "code" && !opening?.raw.startsWith("`"),
  };
}
