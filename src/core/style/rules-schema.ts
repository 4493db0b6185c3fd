import * as z from "zod/mini";
import { messageOf } from "../text/failure.ts";
import { isRecord, type JsonRecord } from "../text/json.ts";
import { LANGUAGES } from "../text/languages.ts";
import { quoted } from "../text/printable.ts";
import { lineOf, rulesMeant, showing } from "./corrections.ts";
import { isPublished, KINDS, type Kind, patternIn, type Rules, TRAITS } from "./rules.ts";

const MAX_RULES = 200;

const text = z.string().check(z.trim(), z.minLength(1), z.maxLength(1000));
const texts = z.union([text, z.array(text).check(z.minLength(1))]);
const needs = z.strictObject({ read: z.optional(texts), approval: z.optional(z.union([z.literal(true), texts])) });
const action = z.optional(z.enum(["deny", "ask", "warn"]));
const writeRule = z.strictObject({
  create: z.optional(texts),
  change: z.optional(texts),
  require: z.union([z.literal("approval"), needs.check(z.refine((value) => Boolean(value.read ?? value.approval)))]),
  action,
  message: z.optional(text),
});
const limit = z.optional(z.int().check(z.positive()));
const textRule = z.strictObject({
  checks: z.strictObject({
    "max-lines": limit,
    "max-words": limit,
    language: z.optional(z.enum(["prompt", ...LANGUAGES.keys()])),
    avoid: z.optional(texts),
    no: z.optional(z.union([z.enum(TRAITS), z.array(z.enum(TRAITS))])),
    first: z.optional(z.literal("code")),
  }),
  action,
  message: z.optional(text),
});

const EXPECTED: Record<string, string> = {
  create: "a glob or a list of globs",
  change: "a glob or a list of globs",
  require: "`approval`, `{ read: FILE }` or `{ approval: [WORDS] }`",
  action: "deny, ask or warn",
  message: "text of up to 1,000 characters",
  checks: "max-lines, max-words, language, avoid, no and first",
  "max-lines": "a whole number above 0",
  "max-words": "a whole number above 0",
  language: `\`prompt\` or one of ${[...LANGUAGES.keys()].sort().join(", ")}`,
  avoid: "a list of phrases and /patterns/",
  no: `a list of ${TRAITS.join(", ")}`,
  first: "`code`",
};

function describe({ issues }: z.core.$ZodError, kind?: Kind): string {
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  const key = (unknown ?? issues[0])?.path.map(String).findLast((step) => Object.hasOwn(EXPECTED, step));
  const expected = key
    ? `${key === "checks" ? kind : key} takes ${EXPECTED[key]}`
    : `a rule takes one of ${KINDS.join(", ")}, create and change, with require, action and message`;
  return unknown ? `has the unknown key ${quoted(unknown.keys[0] ?? "")}; ${expected}` : `is mistyped; ${expected}`;
}

const listOf = <Item>(value: Item | Item[] = []): Item[] => (Array.isArray(value) ? value : [value]);

function isValid(entry: string, number: number, { errors }: Rules): boolean {
  try {
    patternIn(entry);
    return true;
  } catch (error) {
    const cause = messageOf(error)
      .split(": ")
      .at(-1)
      ?.replace(/^[A-Z](?![a-z]+[A-Z])/, (first) => first.toLowerCase());
    errors.push(`the pattern ${quoted(entry)} in rule ${number} is invalid: ${cause}`);
    return false;
  }
}

function addTextRule(rules: Rules, kind: Kind, written: JsonRecord, number: number): string | undefined {
  const { [kind]: checks, ...others } = written;
  const { data, error } = z.safeParse(textRule, { ...others, checks });
  if (error) return describe(error, kind);
  const { action, message } = data;
  if (action && !isPublished(kind)) return `has an action, but a ${kind} rule never blocks`;
  const { "max-lines": maxLines, "max-words": maxWords, language, no, first } = data.checks;
  // In double quotes, YAML reads `\b` as a backspace.
  const avoid = listOf(data.checks.avoid)
    .map((entry) => entry.replaceAll("\b", "\\b"))
    .filter((entry) => isValid(entry, number, rules));
  const rule = { number, maxLines, maxWords, language, avoid, no: listOf(no), first, message };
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
