import { RULE_KINDS } from "../../core/checks/kinds.ts";
import { BANNABLE } from "../../core/checks/no.ts";
import { isPattern } from "../../core/checks/patterns.ts";
import { CHECK_NAMES } from "../../core/checks/table.ts";
import { phrasesIn } from "../../core/style/corrections.ts";
import { nearestNames } from "../../core/style/look-alike.ts";
import { overlayMistakes } from "../../core/style/overlay.ts";
import { oneLine } from "../../core/style/problem.ts";
import { ruleListOf } from "../../core/style/rule-list.ts";
import { nameMeant, RULE_OPTIONS, type RuleOptions } from "../../core/style/rule-request.ts";
import { folded, type Style } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Here } from "../../system/session/style-here.ts";

// /style on rules. It takes the words of `onstyle rules`.

export const RULES_USAGE =
  "/style suggest offers rules, and /style no announcing saves one. /style help shows the rest.";

const HELP = `Choose a style for this session:
  /style                 the style now, and those to choose from
  /style NAME            pin a style, a starter such as plain, or a file
  /style off             follow the settings again
Save a rule on how Claude writes:
  /style suggest         offers rules from your CLAUDE.md and from what Claude writes
  /style avoid robust, seamless --in all
  /style no announcing flattery offers
  /style max-words 20 --in comment
  /style subject conventional --in commit --action deny
  /style rules           list them
  /style rules remove 2 3, or a phrase in the place of the numbers
Checks: ${CHECK_NAMES.join(", ")}
For no: ${BANNABLE.join(", ")}
For --in: ${RULE_KINDS.join(", ")}
Other options: --action deny|ask|warn, --files GLOBS, --message "TEXT", --style NAME, --scope project`;

/** As `onstyle rules` would be given it. */
export interface RuleRequest {
  action: "add" | "list" | "remove" | "suggest" | "help";
  /** What follows the action, as it was typed. */
  rest: string;
}

/** What follows /style, where it is about rules. A style of that very name comes first. */
export function ruleRequestIn(typed: string, styles: Style[] = []): RuleRequest | undefined {
  if (styles.some(({ name }) => folded(name) === folded(typed))) return undefined;
  const [, rules, words = ""] = /^(rules?(?:\s+|$))?(.*)$/is.exec(typed) ?? [];
  const [, opening = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(words) ?? [];
  const first = opening.toLowerCase();
  if (/^(help|--help|-h)$/.test(first) && !rest) return { action: "help", rest };
  if (/^(remove|rm)$/.test(first)) return { action: "remove", rest };
  if (first === "add" || first === "suggest") return { action: first, rest };
  if (rules && /^(list|ls|)$/.test(first)) return { action: "list", rest };
  // A mistyped check is told as one where a value follows it. A path names a style's file.
  const isCheck =
    CHECK_NAMES.includes(first) ||
    (rest !== "" && !first.includes("/") && first.length > 2 && nearestNames(first, CHECK_NAMES).length > 0);
  return rules || isCheck ? { action: "add", rest: words } : undefined;
}

/** A quote opens only at the start of a word, so an apostrophe needs no care, and a pattern keeps its backslashes. */
const WORD = /(?:--\w+=)?(?:"[^"]*"|\u201c[^\u201d]*\u201d|'.*?')(?=[\s,]|$),?|\S+/g;
const OPTION = /^--([a-z]+)(?:=(.*))?$/s;
const unquoted = (word: string): string => word.replace(/^["'\u201c](.*)["'\u201d]$/s, "$1");

/** Quotes stay on the words, where they tell a phrase from a list of words. */
function wordsAndOptions(typed: string): [words: string[], options: RuleOptions] {
  const [words, options]: [string[], RuleOptions] = [[], {}];
  const rest = typed.match(WORD) ?? [];
  const isValueNext = (): boolean => rest.length > 0 && !OPTION.test(rest[0] ?? "");
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, typedName, attached] = OPTION.exec(word) ?? [];
    if (!typedName) {
      words.push(word);
      continue;
    }
    const name = nameMeant(typedName, RULE_OPTIONS, "an option of /style");
    const values = [attached ?? rest.shift() ?? ""];
    if (!values[0]) throw new Failure(`--${name} needs a value. /style help has examples.`);
    // Once the rule's own words have come, all that follows an option is its value.
    while (isValueNext() && (words.length > 0 || values.at(-1)?.endsWith(","))) values.push(rest.shift() ?? "");
    if (name === "in" || name === "files")
      options[name] = [...(options[name] ?? []), ...values.map((value) => unquoted(value.replace(/,$/, "")))];
    else options[name] = unquoted(values.join(" "));
  }
  const areAllQuoted = phrasesIn(words.join(" "))[0] !== words.join(" ");
  const patternOrWord = (word: string): string => (isPattern(unquoted(word)) ? unquoted(word) : word);
  return [areAllQuoted ? [words.join(" ")] : words.map(patternOrWord), options];
}

function listOfRules({ context, settings, inForce }: Here): string {
  const lines = ruleListOf(inForce, settings.overlays).map(
    (one) => `${one.number}. ${one.rule}${one.inForce ? "" : ` (only under ${quoted(one.style)})`}`,
  );
  const next = lines.length > 0 ? "/style rules remove N takes one away." : `There are no rules yet. ${RULES_USAGE}`;
  return [...lines, ...overlayMistakes(context, settings.overlays).map(oneLine), next].join("\n");
}

export async function answerOnRules(here: Here, { action, rest }: RuleRequest, session: string): Promise<string> {
  if (action === "suggest") return (await import("./suggest.ts")).answerOnSuggestions(here, rest, session);
  if (action === "help") return HELP;
  if (action === "list") return listOfRules(here);
  const [, check = "", typed = ""] = action === "add" ? (/^(\S*)\s*(.*)$/s.exec(rest) ?? []) : ["", "", rest];
  const [words, options] = wordsAndOptions(typed);
  if (words.length === 0)
    throw new Failure(`/style ${check || `rules ${action}`} needs more words. /style help has examples.`);
  if (action === "remove" && Object.keys(options).length > 0)
    throw new Failure("/style rules remove takes no options. Give the rule's number, which /style rules shows.");
  const { addRules, removeRules } = await import("../../system/rules/edit.ts");
  return (action === "add" ? addRules(here, check, words, options) : removeRules(here, words)).summary;
}
