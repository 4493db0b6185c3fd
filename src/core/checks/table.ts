import type { Check } from "./check.ts";
import { language } from "./language.ts";
import { no } from "./no.ts";
import { avoid, must } from "./phrases.ts";
import { first, maxLines, maxSentence, maxWords } from "./shape.ts";
import { maxSubject, subject } from "./subject.ts";

/**
 * Every check. A new one is an entry here, and the schema, the commands, the hooks and `audit` all take it from there.
 * A rule holds each value under the same key, and stored comparisons hold rules, so a key never changes.
 */
const TABLE = { subject, maxSubject, maxLines, maxWords, maxSentence, language, must, avoid, no, first };

type Key = keyof typeof TABLE;

/** What one rule asks of each check. */
export type CheckValues = { [Own in Key]?: Parameters<(typeof TABLE)[Own]["tests"]>[0] };

/** A check whose value's type is not needed, since the schema has seen to it. */
export interface AnyCheck extends Omit<Check<unknown>, "takes"> {
  key: Key;
  takes: (typeof TABLE)[Key]["takes"];
}

export const CHECKS = Object.entries(TABLE).map(([key, check]): AnyCheck => ({ ...check, key: key as Key }));

export const CHECK_NAMES = CHECKS.map(({ name }) => name);

export const checkNamed = (name: string): AnyCheck | undefined => CHECKS.find((check) => check.name === name);

/** The checks that a rule has, each with its value. An empty list asks nothing. */
export const checksIn = (values: CheckValues): [check: AnyCheck, value: unknown][] =>
  CHECKS.flatMap((check): [AnyCheck, unknown][] => {
    const value = values[check.key];
    return value === undefined || (Array.isArray(value) && value.length === 0) ? [] : [[check, value]];
  });
