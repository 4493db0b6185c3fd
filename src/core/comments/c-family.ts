import {
  CHARACTER,
  DOUBLE_QUOTED,
  ESCAPE,
  HASH,
  hereDocument,
  interpolated,
  LONG_DOUBLE_QUOTED,
  NESTED_STARRED,
  SINGLE_QUOTED,
  SLASHES,
  STARRED,
  skip,
  TRIPLE_QUOTED,
  TRIPLE_SINGLE_QUOTED,
  upTo,
} from "./common.ts";
import type { Mode } from "./scanner.ts";

// The languages whose comments are // and /* */. They differ in their strings.

export const C: Mode = [
  SLASHES,
  STARRED,
  skip(/R"(?<delimiter>[^\s()\\]{0,16})\([\s\S]*?\)\k<delimiter>"/),
  DOUBLE_QUOTED,
  CHARACTER,
];

export const GO: Mode = [SLASHES, STARRED, skip(/`[^`]*`/), DOUBLE_QUOTED, CHARACTER];

export const RUST: Mode = [
  SLASHES,
  NESTED_STARRED,
  skip(/\b[bc]?r(?<hashes>#*)"[\s\S]*?"\k<hashes>/),
  LONG_DOUBLE_QUOTED,
  CHARACTER,
];

export const JAVA: Mode = [SLASHES, STARRED, TRIPLE_QUOTED, TRIPLE_SINGLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED];

const CSHARP_CODE = upTo("}", () => CSHARP);

export const CSHARP: Mode = [
  SLASHES,
  STARRED,
  skip(/#(?:region|error|warning)\b.*/),
  skip(/(?<quotes>"{3,})[\s\S]*?\k<quotes>/),
  interpolated(/(?:\$@|@\$)"/, /"/, /\{/, CSHARP_CODE, skip(/""|\{\{/)),
  interpolated(/\$"(?!"")/, /"|$/, /\{/, CSHARP_CODE, ESCAPE, skip(/\{\{/)),
  skip(/@"[^"]*(?:""[^"]*)*"/),
  DOUBLE_QUOTED,
  CHARACTER,
];

/** Scala's strings are near enough. */
export const KOTLIN: Mode = [
  SLASHES,
  NESTED_STARRED,
  skip(/"""[\s\S]*?"{3,}|`[^`\n]*`/),
  interpolated(
    /"/,
    /"|$/,
    /\$\{/,
    upTo("}", () => KOTLIN),
    ESCAPE,
  ),
  CHARACTER,
];

export const SWIFT: Mode = [
  SLASHES,
  NESTED_STARRED,
  skip(/(?<hashes>#+)"[\s\S]*?"\k<hashes>/),
  TRIPLE_QUOTED,
  interpolated(
    /"/,
    /"|$/,
    /\\\(/,
    upTo(")", () => SWIFT),
    skip(/\\[^(]/),
  ),
];

const DART_CODE = upTo("}", () => DART);

export const DART: Mode = [
  SLASHES,
  NESTED_STARRED,
  skip(/\br(?<quotes>"""|'''|"|')[\s\S]*?\k<quotes>/),
  TRIPLE_QUOTED,
  TRIPLE_SINGLE_QUOTED,
  interpolated(/"/, /"|$/, /\$\{/, DART_CODE, ESCAPE),
  interpolated(/'/, /'|$/, /\$\{/, DART_CODE, ESCAPE),
];

export const CSS: Mode = [STARRED, DOUBLE_QUOTED, SINGLE_QUOTED, skip(/url\([^)"'\n]*\)/)];

export const SCSS: Mode = [...CSS, SLASHES];

export const HCL: Mode = [
  HASH,
  SLASHES,
  STARRED,
  hereDocument(/<<-?(?<tag>\w+)/),
  interpolated(
    /"/,
    /"|$/,
    /\$\{/,
    upTo("}", () => HCL),
    ESCAPE,
    skip(/\$\$\{/),
  ),
];
