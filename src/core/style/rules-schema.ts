import * as z from "zod/mini";
import { isPublished, KINDS, type Kind } from "../checks/kinds.ts";
import { PROMPTS_LANGUAGE } from "../checks/language.ts";
import { asksForMarkup, isPattern, patternIn } from "../checks/patterns.ts";
import { type AnyCheck, CHECK_NAMES, CHECKS, type CheckValues, checksIn } from "../checks/table.ts";
import { messageOf } from "../text/failure.ts";
import { isRecord, type JsonRecord } from "../text/json.ts";
import { LANGUAGES } from "../text/languages.ts";
import { quoted } from "../text/printable.ts";
import { lineOf, rulesMeant, showing } from "./corrections.ts";
import { ACTIONS, type Rules, type TextRule } from "./rules.ts";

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
      return [z.int().check(z.positive()), "a whole number above 0"];
    case "language": {
      const codes = [...LANGUAGES.keys()].sort();
      return [z.enum([PROMPTS_LANGUAGE, ...codes]), `\`${PROMPTS_LANGUAGE}\` or one of ${codes.join(", ")}`];
    }
    case "word":
      return [z.enum(takes.of), takes.of.map((word) => `\`${word}\``).join(" or ")];
    case "words": {
      const words = z.union([z.enum(takes.of), z.array(z.enum(takes.of))]);
      return [z.pipe(words, z.transform(listOf)), `a list of ${takes.of.join(", ")}`];
    }
    case "phrases":
      return [z.pipe(texts, z.transform(listOf)), "a list of phrases and /patterns/"];
  }
}

const textRule = z.strictObject({
  checks: z.strictObject(Object.fromEntries(CHECKS.map((check) => [check.name, z.optional(formOf(check)[0])]))),
  action,
  message: z.optional(text),
});

const EXPECTED: Record<string, string> = {
  create: "a glob or a list of globs",
  change: "a glob or a list of globs",
  require: "`approval`, `{ read: FILE }` or `{ approval: [WORDS] }`",
  action: "deny, ask or warn",
  message: "text of up to 1,000 characters",
  checks: `${CHECK_NAMES.slice(0, -1).join(", ")} and ${CHECK_NAMES.at(-1)}`,
  ...Object.fromEntries(CHECKS.map((check) => [check.name, formOf(check)[1]])),
};

function describe({ issues }: z.core.$ZodError, kind?: Kind): string {
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  const key = (unknown ?? issues[0])?.path.map(String).findLast((step) => Object.hasOwn(EXPECTED, step));
  const expected = key
    ? `${key === "checks" ? kind : key} takes ${EXPECTED[key]}`
    : `a rule takes one of ${KINDS.join(", ")}, create and change, with require, action and message`;
  return unknown ? `has the unknown key ${quoted(unknown.keys[0] ?? "")}; ${expected}` : `is mistyped; ${expected}`;
}

function faultIn(entry: string, kind: Kind): string | undefined {
  try {
    patternIn(entry);
  } catch (error) {
    const cause = messageOf(error).split(": ").at(-1);
    return `is invalid: ${cause?.replace(/^[A-Z](?![a-z]+[A-Z])/, (first) => first.toLowerCase())}`;
  }
  const advice = "rules see no Markdown marks, code, links or quotations. Give the plain words, or use the check `no`";
  return asksForMarkup(entry, kind) ? `can never match, as ${advice}` : undefined;
}

/** An entry that is at fault is named and left out, and the others hold. */
const usablePhrases = (entries: string[], kind: Kind, number: number, { errors }: Rules): string[] =>
  entries
    // In double quotes, YAML reads `\b` as a backspace.
    .map((entry) => entry.replaceAll("\b", "\\b"))
    .filter((entry) => {
      const fault = faultIn(entry, kind);
      if (fault)
        errors.push(`the ${isPattern(entry) ? "pattern" : "phrase"} ${quoted(entry)} in rule ${number} ${fault}`);
      return !fault;
    });

function addTextRule(rules: Rules, kind: Kind, written: JsonRecord, number: number): string | undefined {
  const { [kind]: checks, ...others } = written;
  const { data, error } = z.safeParse(textRule, { ...others, checks });
  if (error) return describe(error, kind);
  const { action, message } = data;
  if (action && !isPublished(kind)) return `has an action, but a ${kind} rule never blocks`;
  const given: CheckValues = Object.fromEntries(CHECKS.map(({ key, name }) => [key, data.checks[name]]));
  if (checksIn(given).length === 0) return `has no check; ${kind} takes ${EXPECTED.checks}`;
  const values = checksIn(given).flatMap(([{ key, name, takes, kinds }, value]) => {
    if (kinds.includes(kind))
      return [[key, takes.form === "phrases" ? usablePhrases(value as string[], kind, number, rules) : value]];
    rules.errors.push(`the check ${name} in rule ${number} can never fire; it holds for ${kinds.join(", ")}`);
    return [];
  });
  const rule: TextRule = { number, ...Object.fromEntries(values), message };
  if (checksIn(rule).length === 0) return undefined;
  if (kind === "reply") rules.reply.push(rule);
  else if (kind === "narration") rules.reply.push({ ...rule, kind });
  else rules.written = [...(rules.written ?? []), { ...rule, kind, action }];
  return undefined;
}

function add(rules: Rules, written: unknown, number: number): string | undefined {
  const kind = isRecord(written) && KINDS.find((name) => name in written);
  if (kind) return addTextRule(rules, kind, written, number);
  const { data, error } = z.safeParse(writeRule, written);
  if (error) return describe(error);
  if (Boolean(data.create) === Boolean(data.change)) return "needs exactly one of create and change";
  const globs = listOf(data.create ?? data.change);
  if (globs.some((glob) => /^(\/|~\/|\.\.\/)/.test(glob)))
    return "has a glob that is not relative to the repository root";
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
