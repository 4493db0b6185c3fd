import { RULE_KINDS } from "../checks/kinds.ts";
import { PROMPTS_LANGUAGE } from "../checks/language.ts";
import { isPattern } from "../checks/patterns.ts";
import { CHECK_NAMES, checkNamed } from "../checks/table.ts";
import { isRecord, type JsonRecord } from "../text/json.ts";
import { languageName } from "../text/language-names.ts";
import { LANGUAGES } from "../text/languages.ts";
import { printable } from "../text/printable.ts";
import { nearestNames } from "./look-alike.ts";

// What a person meant by a rule, typed as a command or mistyped in a file. The schema has the last word on each guess.

const OTHER_KEYS = ["create", "change", "require", "files", "action", "message"];
const SYNONYMS = new Map(
  Object.entries({
    replies: "reply",
    pr: "pull-request",
    prs: "pull-request",
    docs: "markdown",
    lowercase: "lower-case",
    ban: "avoid",
    lang: "language",
  }),
);
const MAX_SHOWN = 400;

const bare = (word: string): string =>
  word
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\s_-]|\p{M}/gu, "");

/** The name that a word is, apart from its case, its hyphens or a plural. */
export function sameName<Name extends string>(word: string, names: readonly Name[]): Name | undefined {
  const singular = (name: string): string => bare(name).replace(/e?s?$/, "");
  return names.find((name) => singular(name) === singular(SYNONYMS.get(word.toLowerCase()) ?? word));
}

const spelt = (word: string, names: readonly string[]): string =>
  sameName(word, names) ?? (word.length > 3 ? nearestNames(word, [...names])[0] : undefined) ?? word;

/** How a word is matched to a list of names. In a file the nearest is guessed and shown, and a command refuses it. */
type Spelling = typeof spelt;

/** By its code, its locale, its English name or its own. */
function languageMeant(word: string, spell: Spelling): string {
  const ownName = (code: string): string => new Intl.DisplayNames(code, { type: "language" }).of(code) ?? code;
  const codes = [...LANGUAGES.keys()];
  const wanted = bare(word.replace(/^(\w\w)[-_]\w+$/, "$1"));
  const named = (nameOf: (code: string) => string) => codes.find((code) => bare(nameOf(code)) === wanted);
  // The engines disagree on what Tagalog calls itself.
  const code = wanted === "filipino" ? "tl" : (named(String) ?? named(languageName) ?? named(ownName));
  if (code) return code;
  const name = spell(word, [PROMPTS_LANGUAGE, ...codes.map(languageName)]);
  return codes.find((one) => languageName(one) === name) ?? name;
}

const QUOTED = /"([^"]+)"|\u201c([^\u201d]+)\u201d|(?<!\w)'(.+?)'(?!\w)/gs;

/** What stands between quotes, where nothing else was typed but a list's joints. */
export function phrasesIn(typed: string): string[] {
  const phrases = [...typed.matchAll(QUOTED)].map(([, ...groups]) => groups.join(""));
  return phrases.length > 0 && /^(\s|,|or|and)*$/.test(typed.replace(QUOTED, " ")) ? phrases : [typed];
}

function wordsMeant(typed: string, names: readonly string[], spell: Spelling): string[] | string {
  if (isPattern(typed)) return [typed];
  const words = typed
    .replace(/\b(em|lower) (dash|case)/gi, "$1-$2")
    .replace(/(?<=bullet|bold) (lists?|points?|text)\b/gi, "");
  return words.match(/[^\s,]+/g)?.map((word) => (isPattern(word) ? word : spell(word, names))) ?? typed;
}

/** A check's value as the schema wants it. */
export function valueMeant(check: string, value: unknown, spell: Spelling = spelt): unknown {
  const takes = checkNamed(check)?.takes;
  if (takes?.form === "words" && Array.isArray(value))
    return value.flatMap((word) => wordsMeant(String(word), takes.of, spell));
  if (typeof value !== "string") return value;
  const words = phrasesIn(value).join(" ");
  switch (takes?.form) {
    case "phrases":
      return phrasesIn(value);
    case "words":
      return phrasesIn(value).flatMap((part) => wordsMeant(part, takes.of, spell));
    case "language":
      return languageMeant(words, spell);
    case "limit":
      return /^\d+( [a-z]+)?$/.test(words) ? Number.parseInt(words, 10) : words;
    default:
      return takes ? spell(words, takes.of) : words;
  }
}

const isOneOf = (names: readonly string[], key: string): boolean => names.includes(key);

/** One rule for each kind that is named. Checks under no kind are a reply's. */
export function rulesMeant(written: unknown): unknown[] {
  if (Array.isArray(written)) return written.flatMap(rulesMeant);
  if (!isRecord(written)) return [written];
  const byKind = new Map<string, JsonRecord>();
  const others: JsonRecord = {};
  const place = (keys: JsonRecord, kind: string): void => {
    for (const [typed, value] of Object.entries(keys)) {
      const key = spelt(typed, [...CHECK_NAMES, ...RULE_KINDS, ...OTHER_KEYS]);
      const parts = [value].flat();
      if (isOneOf(CHECK_NAMES, key)) byKind.set(kind, { ...byKind.get(kind), [key]: valueMeant(key, value) });
      else if (isOneOf(RULE_KINDS, key) && parts.every(isRecord)) for (const part of parts) place(part, key);
      else if (value !== null || !isOneOf(RULE_KINDS, key)) others[key] = value;
    }
  };
  // Checks that lack their indent stand beside their kind.
  place(written, RULE_KINDS.find((kind) => written[kind] === null) ?? "reply");
  return byKind.size > 0 ? [...byKind].map(([kind, checks]) => ({ [kind]: checks, ...others })) : [others];
}

function flowOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flowOf).join(", ")}]`;
  if (isRecord(value)) return `{ ${pairsOf(value)} }`;
  const isPlain = typeof value === "string" && /^(?!(true|false|null)$)[a-z][a-z-]*$/.test(value);
  return isPlain ? value : JSON.stringify(value);
}

const pairsOf = (record: JsonRecord): string =>
  Object.entries(record)
    .map(([key, value]) => `${flowOf(key)}: ${flowOf(value)}`)
    .join(", ");

/** A key and its value, or an item of a list, as one line of YAML. */
export const lineOf = (record: JsonRecord): string =>
  Object.keys(record).length > 1 ? flowOf(record) : pairsOf(record);

/** The end of an error that shows the corrected lines. */
export function showing(lines: string[]): string {
  const shown = printable(lines.map((line) => `\`${line}\``).join(" and "));
  return lines.length > 0 && shown.length <= MAX_SHOWN ? `; write ${shown}` : "";
}
