import type { Change } from "./changes.ts";

/** Enough of a language to tell, without its lexer, that an edit adds no comment. */
export interface Syntax {
  /** Prism's name for the language. */
  grammar: string;
  /** Is found in any line on which a comment starts. */
  mark: RegExp;
  /** What opens and closes a comment of several lines. */
  blocks: [open: string, close: string][];
}

type Family = [marks: Omit<Syntax, "grammar">, languages: string];

const STARRED: [string, string] = ["/*", "*/"];
const TRIPLE: [string, string] = ['"""', '"""'];

/** Each language is its grammar's name, and then its files' endings. */
const FAMILIES: Family[] = [
  [
    { mark: /(?<!:)\/\/|\/\*/, blocks: [STARRED] },
    `javascript:js,mjs,cjs jsx:jsx typescript:ts,mts,cts tsx:tsx go:go rust:rs java:java kotlin:kt,kts scala:scala,sc
     swift:swift c:c cpp:h,cc,cpp,cxx,hh,hpp,hxx csharp:cs objectivec:m,mm dart:dart css:css scss:scss,less`,
  ],
  [{ mark: /(?<!:)\/\/|\/\*|#/, blocks: [STARRED] }, "php:php hcl:tf,tfvars,hcl"],
  [{ mark: /#/, blocks: [] }, "bash:sh,bash,zsh yaml:yaml,yml toml:toml r:r docker:dockerfile makefile:makefile,mk"],
  [{ mark: /#|"""|'''|^\s*["'].*["']$|doc "/, blocks: [TRIPLE, ["'''", "'''"]] }, "python:py,pyi elixir:ex,exs"],
  [{ mark: /#|^=\w/, blocks: [["\n=begin", "\n=end"]] }, "ruby:rb,rake"],
  [{ mark: /#/, blocks: [["<#", "#>"]] }, "powershell:ps1,psm1"],
  [{ mark: /--|\/\*/, blocks: [STARRED] }, "sql:sql"],
  [{ mark: /--/, blocks: [["--[[", "]]"]] }, "lua:lua"],
  [{ mark: /<!--|(?<!:)\/\/|\/\*/, blocks: [["<!--", "-->"], STARRED] }, "markup:html,htm,xml,vue,svelte"],
];

const BY_ENDING = new Map(
  FAMILIES.flatMap(([marks, languages]) =>
    languages.split(/\s+/).flatMap((language) => {
      const [grammar = "", ...endings] = language.split(/[:,]/);
      return endings.map((ending): [string, Syntax] => [ending, { grammar, ...marks }]);
    }),
  ),
);

export const syntaxOf = (file: string): Syntax | undefined =>
  BY_ENDING.get(/(?:\.|[\\/](?=dockerfile$|makefile$))(\w+)$/i.exec(file)?.[1]?.toLowerCase() ?? "");

/** A part of a file that begins inside a starred comment. */
export const startsInComment = ({ text, firstLine }: Change, { blocks }: Syntax): boolean =>
  firstLine !== 1 && blocks.includes(STARRED) && /^\s+\*(\s|\/)|^\* /.test(text);

function mayBeInside(before: string, [open, close]: [string, string]): boolean {
  return open === close ? before.split(open).length % 2 === 0 : before.lastIndexOf(open) > before.lastIndexOf(close);
}

/** It errs towards yes, and the lexer decides. */
export function mayAddComment(change: Change, syntax: Syntax): boolean {
  const { text, added } = change;
  if (startsInComment(change, syntax) || [...added.values()].some((line) => syntax.mark.test(line))) return true;
  const starts = [...added.keys()];
  const [before, span] = [text.slice(0, starts[0]), text.slice(starts[0], starts.at(-1))];
  return syntax.blocks.some((block) => span.includes(block[0]) || mayBeInside(before, block));
}
