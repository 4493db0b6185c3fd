import { GAP, plainText } from "../text/letters.ts";
import { printable, quoted } from "../text/printable.ts";
import { type Check, strictest, type Test, tooSlow, unique } from "./check.ts";
import { anyOf } from "./habit.ts";
import type { Kind, Text } from "./kinds.ts";
import { patternIn } from "./patterns.ts";

// The checks on a commit's first line, or a pull request's title.

const WITH_SUBJECT: Kind[] = ["commit", "pull-request"];

/** Tools write these, and commitlint passes them too. */
const AUTOMATIC =
  /^(Merge (pull request #|((remote-tracking )?branch(es)?|tag|commit) (['"]|\S+$|\S+ (into|of) )|\S+ into \S+$)|Merged (PR\b|in \S+|\S+ in(to)? \S+$)|(Revert|Reapply) ["']|(fixup|squash|amend)! |Auto(matic merge|-merged))/;

export const isAutomatic = (subject: string): boolean => AUTOMATIC.test(subject);

/** The types that commitlint's conventional preset knows. */
const TYPES = ["feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert"];
const CONVENTIONAL = new RegExp(String.raw`^(${TYPES.join("|")})(\([^()\n]+\))?!?: \S`);

/** What comes before the description: a type, an area, a ticket or an emoji. */
const PREFIX =
  /^(?:(?:[\w./@,-]+(?:\([^()]*\))?!?:|\[[^\]]*\]:?|[A-Z]+-\d+|:\w+:|[^\s!-~\u00c0-\u1fff\u3040-\ud7af]+) +)*/;

const VERBS = anyOf(`
  add|adjust|allow|appl(?=ies)|avoid|bump|change|clean|convert|correct|create|delete|disable|drop|enable|ensure|extract|fix
  handle|implement|improve|introduce|keep|make|merge|migrate|move|prevent|reduce|refactor|remove|rename|replace|resolve|restore|revert
  rewrite|set|show|simplif(?=ies)|skip|stop|support|switch|update|upgrade|use`);

/** Only a form that is plainly something else counts, so a noun or another language passes. */
const NOT_IMPERATIVE = new RegExp(
  String.raw`^(?!(?:[\w-]*(?:eed|embed)|shed|shred|(?:br|p|r|s|spr|str|sw)ing)\b)(?:[a-z-]{2,}(?:ed|ing)|${VERBS}(?:s|es|ies)|made|built|(?:re)?wrote|got|did|took|kept|ran|this|the|i|we)(?![\w./(-])`,
  "i",
);

interface Form {
  isKeptBy(subject: string, description: string): boolean;
  /** Follows "a subject that". */
  fault: string;
  forModel: string;
}

const FORMS: Record<string, Form> = {
  conventional: {
    isKeptBy: (subject) => CONVENTIONAL.test(subject),
    fault: "is not a Conventional Commit",
    forModel: `write the subject as "type(optional scope): description", where the type is one of ${TYPES.join(", ")}`,
  },
  imperative: {
    isKeptBy: (_, description) => !NOT_IMPERATIVE.test(description),
    fault: "is not in the imperative",
    forModel: 'write the subject in the imperative, as in "add"',
  },
  "lower-case": {
    // A name such as API or GitHub keeps its capitals.
    isKeptBy: (subject, description) =>
      [subject, description].every((part) => !/^\p{Lu}(?!\S*[\p{Lu}\d])/u.test(part)) &&
      /\p{Ll}|^\P{Lu}*$/u.test(description),
    fault: "starts with a capital",
    forModel: "start the subject in lower case",
  },
};

/** Undefined where there is none to check. One that is only partly known is left unchecked. */
const subjectOf = ({ subject }: Text): string | undefined => (subject && !isAutomatic(subject) ? subject : undefined);

function subjectTest(entry: string): Test {
  const [form, pattern] = [FORMS[entry], patternIn(entry)];
  return {
    value: entry,
    allowed: 0,
    count(_, { find }, text) {
      const subject = subjectOf(text);
      if (!subject || subject.includes(GAP)) return 0;
      if (!pattern) return Number(!form?.isKeptBy(subject, subject.replace(PREFIX, "")));
      const spans = find(pattern, plainText(subject));
      return spans ? Number(spans.length === 0) : tooSlow(entry);
    },
    fact: () => `had a subject that ${form?.fault ?? `does not match ${quoted(entry)}`}`,
  };
}

export const subject: Check<string[]> = {
  name: "subject",
  takes: { form: "words", of: Object.keys(FORMS), orPatterns: true },
  kinds: WITH_SUBJECT,
  coversTurn: false,
  tests: (entries) => entries.map(subjectTest),
  forUser: (entries) => `subject ${printable(entries.join(", "))}`,
  forModel: (asked) =>
    unique(
      asked.flatMap(({ value, message }) =>
        value.flatMap(
          (entry) => FORMS[entry]?.forModel ?? (message ? [] : `the subject must match ${printable(entry)}`),
        ),
      ),
    ),
};

export const maxSubject: Check<number> = {
  name: "max-subject",
  takes: { form: "limit", least: 1 },
  kinds: WITH_SUBJECT,
  coversTurn: false,
  tests: (limit) => [
    {
      allowed: limit,
      count: (_, __, text) => [...(subjectOf(text) ?? "").normalize().replaceAll(GAP, "")].length,
      fact: (count) => `had a subject of ${count} characters (at most ${limit})`,
    },
  ],
  forUser: (limit) => `a subject of at most ${limit} characters`,
  forModel: (asked) => [`at most ${strictest(asked)} characters in the subject`],
};
