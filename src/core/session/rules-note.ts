import { unique } from "../checks/check.ts";
import { ALL, KIND_WORDS, RULE_KINDS } from "../checks/kinds.ts";
import { type AnyCheck, CHECKS, checksIn } from "../checks/table.ts";
import { RULES_OPENING } from "../host/context-marks.ts";
import { kindOf, ruleKey, type TextRule } from "../style/rules.ts";
import { groupBy } from "../text/maps.ts";
import { printable } from "../text/printable.ts";

// The paragraph that tells the model its rules on writing, before it can break them.

/** What is left of a hook's 10,000 characters beside a usual reminder. */
const MAX_CHARACTERS = 8000;

/** Opens the passage on a reply's checks that hold for its whole turn. */
export const EVERY_MESSAGE = "Every message to the user";
/** Opens the passage on a rule for all text that is kept to some files. */
export const IN_SOME_FILES = "Comments and Markdown";

function partsOf(rules: TextRule[], checks: AnyCheck[]): string[] {
  const all = rules.flatMap((rule) =>
    checksIn(rule).map(([check, value]) => ({ check, value, message: rule.message })),
  );
  return checks.flatMap((check) => {
    const asked = all.filter((one) => one.check === check);
    return asked.length > 0 ? check.forModel(asked) : [];
  });
}

/** One sentence on these checks, then what to write in the place of each habit, then the rules' own messages. */
function passageOn(subject: string, rules: TextRule[], checks: AnyCheck[]): string[] {
  const parts = partsOf(rules, checks);
  const own = rules.flatMap((rule) => checksIn(rule).filter(([check]) => checks.includes(check)));
  const advice = own.flatMap(([check, value]) => check.advice?.(value) ?? []);
  const isHere = (rule: TextRule): boolean => checks.some((check) => check === checksIn(rule)[0]?.[0]);
  const messages = rules.flatMap((rule) => (rule.message && isHere(rule) ? printable(rule.message) : []));
  const sentences = unique([...advice, ...messages]).map((sentence) => sentence.replace(/[^.!?\u3002]$/, "$&."));
  if (parts.length > 0) return [`${subject}: ${parts.join("; ")}.`, ...sentences];
  return sentences.length > 0 ? [`${subject}:`, ...sentences] : [];
}

/** The texts that a rule is about, where that is narrower than its kind. */
function subjectOf(rule: TextRule): string {
  const { subject } = KIND_WORDS[kindOf(rule)];
  if (rule.files)
    return `${rule.kind === ALL ? IN_SOME_FILES : subject}, in files that match ${printable(rule.files.join(", "))}`;
  return rule.languageExcept?.length ? `${subject}, unless a rule below names another language` : subject;
}

function wordsFor(all: TextRule[]): string {
  const onWording = CHECKS.filter(({ coversTurn }) => coversTurn);
  const onShape = CHECKS.filter(({ coversTurn }) => !coversTurn);
  return RULE_KINDS.flatMap((kind) =>
    [
      ...groupBy(
        all.filter((rule) => kindOf(rule) === kind),
        subjectOf,
      ),
    ].flatMap(([subject, rules]) => {
      if (kind !== "reply") return passageOn(subject, rules, CHECKS);
      return [...passageOn(EVERY_MESSAGE, rules, onWording), ...passageOn(subject, rules, onShape)];
    }),
  ).join(" ");
}

/** The rules for which the paragraph has no room. The longest go first, so that one long list takes no other rule with it. */
export function tooLongToTell(all: TextRule[]): TextRule[] {
  if (wordsFor(all).length <= MAX_CHARACTERS) return [];
  const lengths = new Map(all.map((rule) => [rule, wordsFor([rule]).length]));
  const kept = all.toSorted((a, b) => (lengths.get(a) ?? 0) - (lengths.get(b) ?? 0));
  while (wordsFor(kept).length > MAX_CHARACTERS) kept.pop();
  return all.filter((rule) => !kept.includes(rule));
}

/** The paragraph, and the keys of the rules that it stands for. The same rules always give the same bytes. */
export function rulesNoteOf(all: TextRule[]): { text?: string; keys?: string[] } {
  if (all.length === 0) return {};
  const untold = tooLongToTell(all);
  const words = wordsFor(all.filter((rule) => !untold.includes(rule)));
  // Whoever can commit to a repository can write its rules, so they never pass for the user's words.
  const source = all.some(({ isShared }) => isShared) ? "some from this project's files" : "from the user";
  const opening = `${RULES_OPENING}${source}. They replace any earlier such list, and set no new task.`;
  const more = untold.length > 0 && "There are more rules than fit here, and you will hear if a text breaks one.";
  return { text: [opening, words, more].filter(Boolean).join(" "), keys: all.map(ruleKey) };
}
