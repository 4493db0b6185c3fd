import * as z from "zod/mini";
import { ALL, isInFile, isPublished, RULE_KINDS, type RuleKind } from "../checks/kinds.ts";
import { PROMPTS_LANGUAGE } from "../checks/language.ts";
import { asksForMarkup, isPattern, patternIn } from "../checks/patterns.ts";
import { type AnyCheck, CHECK_NAMES, CHECKS, type CheckValues, checksIn } from "../checks/table.ts";
import { messageOf } from "../text/failure.ts";
import { isRecord, type JsonRecord } from "../text/json.ts";
import { LANGUAGES } from "../text/languages.ts";
import { quoted } from "../text/printable.ts";
import { lineOf, rulesMeant, showing } from "./corrections.ts";
import { ACTIONS, kindsUnder, type Rules, type TextRule } from "./rules.ts";

const MAX_RULES = 200;

const text = z.string().check(z.trim(), z.minLength(1), z.maxLength(1000));
const texts = z.union([text, z.array(text).check(z.minLength(1))]);
const needs = z.strictObject({ read: z.optional(texts), approval: z.optional(z.union([z.literal(true), texts])) });
const action = z.optional(z.enum(ACTIONS));
const writeRule = z.strictObject({
  create: z.optional(texts),
  change: z.optional(texts),
  require: z.union([z.literal("approval"), needs.check(z.refine((value) => Boolean(value.read ?? value.approval)))]),
  action,
  message: z.optional(text),
});
const listOf = <Item>(value: Item | Item[] = []): Item[] => (Array.isArray(value) ? value : [value]);

/** The schema of a check's value, and how an error names it. */
function formOf({ takes }: AnyCheck): [schema: z.ZodMiniType, expected: string] {
  switch (takes.form) {
    case "limit":
      return [
        z.int().check(z.minimum(takes.least)),
        `a whole number${takes.least > 0 ? " above 0" : ", or 0 for none at all"}`,
      ];
    case "language": {
      const codes = [...LANGUAGES.keys()].sort();
      return [z.enum([PROMPTS_LANGUAGE, ...codes]), `\`${PROMPTS_LANGUAGE}\` or one of ${codes.join(", ")}`];
    }
    case "word":
      return [z.enum(takes.of), takes.of.map((word) => `\`${word}\``).join(" or ")];
    case "words": {
      const isKnown = (word: string): boolean =>
        takes.of.includes(word) || (takes.orPatterns === true && isPattern(word));
      const word = text.check(z.refine(isKnown));
      const expected = `a list of ${takes.of.join(", ")}${takes.orPatterns ? " and /patterns/" : ""}`;
      return [z.pipe(z.union([word, z.array(word)]), z.transform(listOf)), expected];
    }
    case "phrases":
      return [z.pipe(texts, z.transform(listOf)), "a list of phrases and /patterns/"];
  }
}

const textRule = z.strictObject({
  checks: z.strictObject(Object.fromEntries(CHECKS.map((check) => [check.name, z.optional(formOf(check)[0])]))),
  files: z.optional(texts),
  action,
  message: z.optional(text),
});

const EXPECTED: Record<string, string> = {
  create: "a glob or a list of globs",
  change: "a glob or a list of globs",
  files: "a glob or a list of globs",
  require: "`approval`, `{ read: FILE }` or `{ approval: [WORDS] }`",
  action: "deny, ask or warn",
  message: "text of up to 1,000 characters",
  checks: `${CHECK_NAMES.slice(0, -1).join(", ")} and ${CHECK_NAMES.at(-1)}`,
  ...Object.fromEntries(CHECKS.map((check) => [check.name, formOf(check)[1]])),
};

function describe({ issues }: z.core.$ZodError, kind?: RuleKind): string {
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  const key = (unknown ?? issues[0])?.path.map(String).findLast((step) => Object.hasOwn(EXPECTED, step));
  const expected = key
    ? `${key === "checks" ? kind : key} takes ${EXPECTED[key]}`
    : `a rule takes one of ${RULE_KINDS.join(", ")}, create and change, with files, require, action and message`;
  return unknown ? `has the unknown key ${quoted(unknown.keys[0] ?? "")}; ${expected}` : `is mistyped; ${expected}`;
}

function faultIn(entry: string, { takes }: AnyCheck, kind: RuleKind): string | undefined {
  try {
    patternIn(entry);
  } catch (error) {
    const cause = messageOf(error).split(": ").at(-1);
    return `is invalid: ${cause?.replace(/^[A-Z](?![a-z]+[A-Z])/, (first) => first.toLowerCase())}`;
  }
  const isBlind = takes.form === "phrases" && !takes.seesMarkup && asksForMarkup(entry, kind === ALL ? "commit" : kind);
  const advice = "rules see no Markdown marks, code, links or quotations. Give the plain words, or use the check `no`";
  return isBlind ? `can never match, as ${advice}` : undefined;
}

/** What can be used of a check's value. A part that is at fault is named and left out, and the rest holds. */
function usableValue(check: AnyCheck, value: unknown, kind: RuleKind, number: number, { errors }: Rules): unknown {
  if (kind !== ALL && !check.kinds.includes(kind)) {
    errors.push(
      `the check ${check.name} in rule ${number} can never fire on a ${kind}, as it is for ${check.kinds.join(", ")}`,
    );
    return undefined;
  }
  if (!Array.isArray(value)) return value;
  // In double quotes, YAML reads `\b` as a backspace.
  return value
    .map((entry: string) => entry.replaceAll("\b", "\\b"))
    .filter((entry) => {
      const fault = faultIn(entry, check, kind);
      if (fault)
        errors.push(`the ${isPattern(entry) ? "pattern" : "phrase"} ${quoted(entry)} in rule ${number} ${fault}`);
      return !fault;
    });
}

const leavesTheRoot = (globs: string[]): boolean => globs.some((glob) => /^!?(\/|~\/|\.\.\/)/.test(glob));
const NOT_FROM_ROOT = "has a glob that is not relative to the repository root";

function addTextRule(rules: Rules, kind: RuleKind, written: JsonRecord, number: number): string | undefined {
  const { [kind]: checks, ...others } = written;
  const { data, error } = z.safeParse(textRule, { ...others, checks });
  if (error) return describe(error, kind);
  const { action, message } = data;
  const files = data.files === undefined ? undefined : listOf(data.files);
  const canBlock = kind === ALL ? !files : isPublished(kind);
  if (action && !canBlock) return `has an action, but only a commit, pull-request or review rule can block`;
  if (files && kind !== ALL && !isInFile(kind)) return "has files, but only a comment or markdown rule is about files";
  if (leavesTheRoot(files ?? [])) return NOT_FROM_ROOT;
  const given: CheckValues = Object.fromEntries(CHECKS.map(({ key, name }) => [key, data.checks[name]]));
  if (checksIn(given).length === 0) return `has no check; ${kind} takes ${EXPECTED.checks}`;
  const values = checksIn(given).map(([check, value]) => [check.key, usableValue(check, value, kind, number, rules)]);
  const rule: TextRule = { number, ...Object.fromEntries(values), message, files, action };
  if (checksIn(rule).length === 0) return undefined;
  if (kindsUnder([{ ...rule, kind }]).length === 0)
    return "has files, but none of its checks is for comments or Markdown";
  if (kind === "reply") rules.reply.push(rule);
  else if (kind === "narration" || kind === ALL) rules.reply.push({ ...rule, kind });
  else rules.written = [...(rules.written ?? []), { ...rule, kind }];
  return undefined;
}

function add(rules: Rules, written: unknown, number: number): string | undefined {
  const kind = isRecord(written) && RULE_KINDS.find((name) => name in written);
  if (kind) return addTextRule(rules, kind, written, number);
  const { data, error } = z.safeParse(writeRule, written);
  if (error) return describe(error);
  if (Boolean(data.create) === Boolean(data.change)) return "needs exactly one of create and change";
  const globs = listOf(data.create ?? data.change);
  if (leavesTheRoot(globs.filter((glob) => !glob.startsWith("!")))) return NOT_FROM_ROOT;
  const { read, approval } = data.require === "approval" ? { read: undefined, approval: true as const } : data.require;
  rules.write.push({
    number,
    on: data.create ? "create" : "change",
    globs,
    read: listOf(read),
    approval: typeof approval === "string" ? [approval] : approval,
    action: data.action ?? "deny",
    message: data.message,
  });
  return undefined;
}

/** The rules that were meant, or none where a guess does not parse. */
export function correctedRules(written: unknown): JsonRecord[] {
  const [meant, rules] = [rulesMeant(written), { write: [], reply: [], errors: [] }];
  const isRight = meant.every((rule) => !add(rules, rule, 1)) && rules.errors.length === 0;
  return isRight ? meant.filter(isRecord) : [];
}

const correction = (written: unknown): string => showing(correctedRules(written).map((rule) => `- ${lineOf(rule)}`));

/** A mistyped rule is left out, and the others hold. */
export function parseRules(written: unknown): Rules {
  const rules: Rules = { write: [], reply: [], errors: [] };
  if (!Array.isArray(written))
    return {
      ...rules,
      errors: [`\`rules\` must be a list, each rule on a line that opens with \`- \`${correction(written)}`],
    };
  if (written.length > MAX_RULES) rules.errors.push(`the rules after the first ${MAX_RULES} are over the limit`);
  written.slice(0, MAX_RULES).forEach((rule, index) => {
    const error = add(rules, rule, index + 1);
    if (error) rules.errors.push(`rule ${index + 1} ${error}${correction(rule)}`);
  });
  return rules;
}
