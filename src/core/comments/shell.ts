import { comment, ESCAPE, enter, hereDocument, leave, skip } from "./common.ts";
import type { Mode } from "./scanner.ts";

// A shell's quotes nest without end: a string holds a command, which holds a string.

const EXPANSIONS: Mode = [
  ESCAPE,
  enter(/\$\(\((?!\s*(?:cd|exec) )/, () => ARITHMETIC),
  enter(/\$\(/, () => IN_SUBSTITUTION),
  enter(/\$\{/, () => IN_PARAMETER),
];

const QUOTES: Mode = [skip(/\$'[^'\\]*(?:\\[\s\S][^'\\]*)*'|'[^']*'/), enter(/"/, () => IN_STRING)];

const IN_STRING: Mode = [...EXPANSIONS, skip(/`[^`\\]*(?:\\[\s\S][^`\\]*)*`/), leave(/"/)];

/** Here a lone apostrophe may be just that, as in "${name:-it's}". */
const IN_PARAMETER: Mode = [
  ...EXPANSIONS,
  skip(/\$'(?:[^'\\\n]|\\.)*'|'[^'\n]*'(?=.*\})/),
  enter(/"/, () => IN_STRING),
  leave(/\}/),
];

const IN_PARENTHESES: Mode = [enter(/\(/, () => IN_PARENTHESES), leave(/\)/)];
/** Here << is a shift, and # a base. */
const ARITHMETIC: Mode = [enter(/\(/, () => IN_PARENTHESES), leave(/\)\)?/)];

export const SHELL: Mode = [
  ...EXPANSIONS,
  ...QUOTES,
  comment(/#(?<![^\s;&|(]#).*/),
  enter(/\(\((?=.*\)\))/, () => ARITHMETIC),
  skip(/<<</),
  hereDocument(/<<-?[ \t]*["'\\]?(?<tag>[^\s"'\\;&|<>()]+)["']?/),
];

/** The patterns of a `case` end in a parenthesis that closes nothing. */
const CASE = enter(/\bcase(?= +(?:"[^"\n]*"|\S+) +in\b)/, () => IN_CASE);
const IN_CASE: Mode = [...SHELL, CASE, leave(/\besac\b/)];
const IN_SUBSTITUTION: Mode = [...SHELL, CASE, enter(/\(/, () => IN_SUBSTITUTION), leave(/\)/)];
