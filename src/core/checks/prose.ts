import { Lexer, type MarkedToken, type Token } from "marked";
import { ALERT } from "../text/alert.ts";
import { countWords } from "../text/languages.ts";
import { GAP, JOINED_LETTERS, plainText } from "../text/letters.ts";
import type { Trait } from "./no.ts";

/** What a text says in its own words: code, URLs and quoted material are left out. */
export interface Prose {
  /** Without markup. GAP marks the place of what was left out. */
  text: string;
  /** The same, with one encoding of each accent and apostrophe, to search in. */
  plain: string;
  /** The same again, with one line for each paragraph, list item or row, however the writer wrapped it. */
  paragraphs: string;
  trailers?: string;
  lines: number;
  words: number;
  /** How often it has each trait that it has. */
  traits: Map<Trait, number>;
  /** It has a code block, and opens with something other than code. */
  delaysCode: boolean;
}

/** Parts blocks, until the wrapped lines inside them have been joined. */
const BLOCK_END = "\n\ufffa";
/** Marks bold text until quotations are out. */
const BOLD = "\ufff9";

const URL = /\b(?:[a-z]{2,10}:\/\/|www\.)[^\s<>\u3000-\u9fff\uff00-\uffef]+(?<![.,;:!?])/gi;
const QUOTATION =
  /(?<![\w"])"[^\s"][^"\n]{0,999}"|“[^“”\n]{1,999}”|„[^„“”\n]{1,999}[“”]|”[^\s”][^“”\n]{0,999}”|»[^\s«»][^«»\n]{0,999}«|『[^『』\n]{1,999}』|«[^«»\n]{1,999}»|「[^「」\n]{1,999}」/g;
/** A quotation may hold the stop that ends its sentence. */
const gapFor = (quotation: string, at: number, text: string): string =>
  /[.!?]. [A-Z]$/.test(text.slice(at + quotation.length - 2, at + quotation.length + 2)) ? `${GAP}.` : GAP;
const MARKUP = /[`*_[<~\\]/;
const SIMPLE_CODE = /(?<!`)`[^`\n]+`(?!`)/g;
/** Emphasis, a link, a tag, an escape or a hard break. An underscore inside a name is none of these. */
const MORE_THAN_CODE = /[`*[<~\\@]|(?<![a-z\d])_|_(?![a-z\d])|:\/\/|www\.| \n/i;
/** A line that starts with a letter opens no list, heading, table or other block. */
const ONE_PARAGRAPH = /^[a-z](?![\s\S]*(?:\n(?![a-z])|[\u2028\u2029]))/i;
const MAYBE_URL = /:\/\/|www\./i;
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

export function readProse(markdown: string, trailers?: string): Prose {
  const source = markdown.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const lexer = new Lexer({ gfm: true });
  const traits = new Map<Trait, number>();
  const note = (trait: Trait, times = 1): unknown => times > 0 && traits.set(trait, (traits.get(trait) ?? 0) + times);
  let hasCode = false;
  // The lexer is most of the cost, and most texts give it nothing to find.
  function inline(source: string): string {
    if (!MARKUP.test(source)) return source;
    const withoutCode = source.replace(SIMPLE_CODE, GAP);
    if (!MORE_THAN_CODE.test(withoutCode)) return withoutCode;
    return (lexer.inlineTokens(withBoldClosed(source)) as MarkedToken[]).map(spanText).join("");
  }
  const blocks = (tokens: Token[]): string => (tokens as MarkedToken[]).flatMap(block).join(BLOCK_END);

  function block(token: MarkedToken): string | string[] {
    switch (token.type) {
      case "heading":
        note("headings");
        return inline(token.text);
      case "list":
        if (!token.ordered) note("bullets", token.items.length);
        return token.items.map((item) => `- ${blocks(item.tokens)}`);
      case "table":
        note("tables");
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
        return ALERT.test(token.raw) ? blocks(token.tokens).replace(/^\s*\[!\w+\]\s*/, "") : GAP;
      default:
        return [];
    }
  }

  const tokens = ONE_PARAGRAPH.test(source)
    ? [{ type: "paragraph", raw: source, text: source }]
    : lexer.blockTokens(source);
  const unmarked = blocks(tokens);
  const marked = (MAYBE_URL.test(unmarked) ? unmarked.replace(URL, GAP) : unmarked).replace(QUOTATION, gapFor);
  const inBlocks = marked.replaceAll(BOLD, "");
  const text = inBlocks.replaceAll(BLOCK_END, "\n");
  const times = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  note("bold", marked.length - inBlocks.length);
  // Property classes are slow to compile, so the pattern is built only for a text that may need it.
  if (MAYBE_EMOJI.test(text)) note("emoji", times(new RegExp(EMOJI, "gu")));
  note("em-dash", times(/\u2014|&mdash;/g));
  note("bullets", times(/^(\u2022 |\u30fb)/gm));
  const opening = tokens.find(({ type }) => type !== "space");
  const plain = plainText(text);
  // A line of a comment that opens with a tag, such as @param, is a paragraph too.
  const unwrapped = (): string => inBlocks.replace(/(?<![:.!? ]) *\n(?![\ufffa@]) */g, " ").replaceAll(BLOCK_END, "\n");
  return {
    text,
    plain,
    paragraphs: /\n(?!\ufffa)/.test(inBlocks) ? plainText(unwrapped()) : plain,
    trailers: trailers && plainText(trailers),
    lines: times(/[^\s\ufffc][^\n]*/g),
    words: countWords(text),
    traits,
    delaysCode: hasCode && opening?.type !== "code" && !opening?.raw.startsWith("`"),
  };
}
