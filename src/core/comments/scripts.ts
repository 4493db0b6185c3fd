import {
  comment,
  DOUBLE_QUOTED,
  ESCAPE,
  HASH,
  hereDocument,
  interpolated,
  LONG_DOUBLE_QUOTED,
  LONG_SINGLE_QUOTED,
  SINGLE_QUOTED,
  SPACED_HASH,
  STARRED,
  skip,
  TRIPLE_QUOTED,
  TRIPLE_SINGLE_QUOTED,
  upTo,
} from "./common.ts";
import type { Mode, Rule } from "./scanner.ts";

// The other scripting and configuration languages.

const PYTHON_STRINGS = [TRIPLE_QUOTED, TRIPLE_SINGLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED];

export const PYTHON: Mode = [
  HASH,
  ...PYTHON_STRINGS.map(
    ({ pattern }): Rule => ({ pattern: new RegExp(`(?:\\b[rRuU])?${pattern.source}`), is: "docstring" }),
  ),
];

const RUBY_CODE = upTo("}", () => RUBY);

export const RUBY: Mode = [
  skip(/\$["'`#]|\?(?<![\w)\]]\?)["'#`]/),
  HASH,
  comment(/^=begin[\s\S]*?^=end/),
  skip(/^__END__$[\s\S]*/),
  hereDocument(/<<(?=[~-]|["'A-Z])[~-]?["'`]?(?<tag>\w+)["'`]?/),
  skip(
    /%(?<![\w)\]]%)[qQwWiIrx]?(?:\((?:[^()]|\([^()]*\))*\)|\{(?:[^{}]|\{[^{}]*\})*\}|\[[^\]]*\]|(?<mark>[|!/])(?<=\w.).*?\k<mark>)/,
  ),
  skip(/\/(?<=(?:[=(,~|&!{[]|^|\b(?:when|if|unless|split|match|scan|gsub|sub))[ \t]*\/)(?:[^/\\\n]|\\.)+\//),
  interpolated(/"/, /"/, /#\{/, RUBY_CODE, ESCAPE),
  skip(/`[^`\n]*`/),
  LONG_SINGLE_QUOTED,
];

export const ELIXIR: Mode = [
  comment(/@(?:module|type)?doc\s+(?:~[sS])?(?:"""[\s\S]*?"""|"(?:[^"\\]|\\[\s\S])*")/),
  skip(/\?(?<!\w\?)\\?.|~[a-zA-Z](?:\/(?:[^/\\]|\\.)*\/|\([^)]*\)|\[[^\]]*\]|\{[^}]*\}|\|[^|]*\|)/),
  HASH,
  TRIPLE_QUOTED,
  interpolated(
    /"/,
    /"/,
    /#\{/,
    upTo("}", () => ELIXIR),
    ESCAPE,
  ),
  SINGLE_QUOTED,
];

export const R: Mode = [HASH, LONG_DOUBLE_QUOTED, LONG_SINGLE_QUOTED];

export const TOML: Mode = [HASH, TRIPLE_QUOTED, skip(/'''[\s\S]*?'''|'[^'\n]*'/), DOUBLE_QUOTED];

export const YAML: Mode = [
  SPACED_HASH,
  // A block of text, which goes on for as long as its lines keep the indent of the first.
  skip(/[-:][ \t]+(?:[!&]\S+[ \t]+)*[|>][-+\d]*\s*?(?<indent>\n[ \t]+)\S.*(?:(?:\n[ \t]*$)*\k<indent>.*)*/),
  // A quote opens a string only at the start of a value.
  skip(/"(?<=(?:^|[-:?][ \t]|[[{,])[ \t]*")[^"\\]*(?:\\[\s\S][^"\\]*)*"/),
  skip(/'(?<=(?:^|[-:?][ \t]|[[{,])[ \t]*')[^']*(?:''[^']*)*'/),
];

export const MAKE: Mode = [SPACED_HASH, DOUBLE_QUOTED, SINGLE_QUOTED];

/** Only a line that starts with # is a comment, as in a Dockerfile or a .gitignore. */
export const WHOLE_LINES: Mode = [comment(/#(?<=^[ \t]*#).*/)];

export const POWERSHELL: Mode = [
  comment(/<#[\s\S]*?#>/),
  SPACED_HASH,
  skip(/@"$[\s\S]*?^"@|@'$[\s\S]*?^'@|'[^']*'|`[\s\S]/),
  interpolated(
    /"/,
    /"/,
    /\$\(/,
    upTo(")", () => POWERSHELL),
    skip(/`[\s\S]/),
  ),
];

export const SQL: Mode = [comment(/--.*/), STARRED, skip(/'[^']*'|"[^"\n]*"|`[^`\n]*`/)];

export const LUA: Mode = [
  comment(/--\[(?<level>=*)\[[\s\S]*?\]\k<level>\]/),
  comment(/--.*/),
  skip(/\[(?<depth>=*)\[[\s\S]*?\]\k<depth>\]/),
  DOUBLE_QUOTED,
  SINGLE_QUOTED,
];
