import { SCSS } from "./c-family.ts";
import {
  comment,
  DOUBLE_QUOTED,
  ESCAPE,
  enter,
  hereDocument,
  interpolated,
  LONG_DOUBLE_QUOTED,
  LONG_SINGLE_QUOTED,
  leave,
  SINGLE_QUOTED,
  SLASHES,
  STARRED,
  skip,
  upTo,
} from "./common.ts";
import type { Mode } from "./scanner.ts";

// JavaScript, and the pages that hold it.

/** Where a value can start. Only there is a slash a regular expression, and a < an element. */
const BEFORE_VALUE = String.raw`(?:[=(,:;&|?{}\[+*%~-]|=>|[^\w)\]]!|(?<![\s\S])|\b(?:return|typeof|case|yield|await|default|in|of))\s*`;

const REGULAR_EXPRESSION = skip(
  new RegExp(String.raw`\/(?<=(?:${BEFORE_VALUE}|^[ \t]*)\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/`),
);

const scriptWith = (code: () => Mode): Mode => [
  SLASHES,
  STARRED,
  DOUBLE_QUOTED,
  SINGLE_QUOTED,
  interpolated(/`/, /`/, /\$\{/, code, ESCAPE),
  REGULAR_EXPRESSION,
];

export const TYPESCRIPT: Mode = scriptWith(upTo("}", () => TYPESCRIPT));

const JSX_CODE = upTo("}", () => JSX);
const CHILDREN: Mode = [enter(/\{/, JSX_CODE), leave(/<\/[^>]*>/), enter(/</, () => TAG)];
const TAG: Mode = [
  SLASHES,
  STARRED,
  skip(/"[^"]*"|'[^']*'|<[^<>]*>/),
  enter(/\{/, JSX_CODE),
  leave(/\/>/),
  { pattern: />/, leaves: true, enter: () => CHILDREN },
];

/** `<T,>`, `<T extends U>` and `<T>(` open a generic function. */
const ELEMENT = new RegExp(
  String.raw`<(?<=(?:${BEFORE_VALUE}|\*\/\s*|\/\/.*\n\s*)<)(?=>|[A-Za-z_](?!\w*(?:\s*[,=]|\s+extends\s|>\(.*(?:[:)]|$))))`,
);

export const JSX: Mode = [...scriptWith(JSX_CODE), enter(ELEMENT, () => TAG)];

const IN_SCRIPT = [leave(/<\/script\b/), ...TYPESCRIPT];
const IN_STYLE = [leave(/<\/style\b/), ...SCSS];

export const MARKUP: Mode = [
  comment(/<!--[\s\S]*?(?:-->|(?![\s\S]))/),
  skip(/<!\[CDATA\[[\s\S]*?\]\]>/),
  enter(/<script\b[^>]*(?<!\/)>/, () => IN_SCRIPT),
  enter(/<style\b[^>]*(?<!\/)>/, () => IN_STYLE),
];

const AROUND_PHP = /(?:(?<![\s\S])(?=\s*<(?!\?))|\?>)[\s\S]*?(?=<\?|(?![\s\S]))/;

export const PHP: Mode = [
  skip(AROUND_PHP),
  comment(/(?:\/\/|#(?!\[))(?:(?!\?>).)*/),
  STARRED,
  hereDocument(/<<<\s*["']?(?<tag>\w+)["']?/),
  LONG_DOUBLE_QUOTED,
  LONG_SINGLE_QUOTED,
];
