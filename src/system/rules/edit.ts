import { unique } from "../../core/checks/check.ts";
import type { Edit, EditOutcome } from "../../core/install/changes.ts";
import { tooLongToTell } from "../../core/session/rules-note.ts";
import { describeRule } from "../../core/style/describe-rule.ts";
import { nearestNames } from "../../core/style/look-alike.ts";
import { EVERY_STYLE, entriesFor } from "../../core/style/overlay.ts";
import {
  asWritten,
  meaningOf,
  type NewRule,
  withoutPart,
  withoutRule,
  withRule,
} from "../../core/style/overlay-edit.ts";
import { parseOverlay } from "../../core/style/overlay-schema.ts";
import type { ListedRule } from "../../core/style/rule-list.ts";
import { ruleListOf } from "../../core/style/rule-list.ts";
import { nameMeant, phrasesMeant, RULE_SCOPES, type RuleOptions, rulesAskedBy } from "../../core/style/rule-request.ts";
import type { TextRule } from "../../core/style/rules.ts";
import { allRulesOf, setsLanguageOf, textRulesOf } from "../../core/style/rules.ts";
import { parseRules } from "../../core/style/rules-schema.ts";
import { DEFAULT, displayName, folded, NO_STYLE } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { groupBy } from "../../core/text/maps.ts";
import { placeOf } from "../../core/text/path.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { applyEdit, readForEdit } from "../install/safe-edit.ts";
import type { Here } from "../session/style-here.ts";
import { findStyle } from "../styles/find.ts";
import { personalOverlayFile, sharedOverlayFile } from "../styles/resolve.ts";

export interface RuleChange extends EditOutcome {
  rules: string[];
  style: string;
  /** For the user. */
  summary: string;
}

/** A file with a mistake is not edited, as its last good rules would outlive the edit. */
export function plannedEdit(context: Context, file: string, change: (text: string) => string): Edit {
  const refuseMistake = (text: string, fix: string): string => {
    const [error] = parseOverlay(file, text).errors;
    if (error) throw new Failure(`In ${placeOf(context, file)}, ${error}. ${fix}`, 1, "onstyle-yaml-invalid");
    return text;
  };
  const before = readForEdit(file);
  return {
    file,
    before,
    after: refuseMistake(change(refuseMistake(before ?? "", "Correct that first.")), "So nothing was written."),
  };
}

export const overlayFileOf = ({ context, settings }: Here, isShared: boolean): string =>
  isShared ? sharedOverlayFile(settings.launch) : personalOverlayFile(context);

export function refuseTooLong({ inForce }: Here, fresh: TextRule[]): void {
  if (tooLongToTell([...textRulesOf(inForce?.rules), ...fresh]).some((rule) => fresh.includes(rule)))
    throw new Failure(
      fresh.length > 1
        ? "Nothing was saved, as these rules are too long to send to Claude with your other rules. Save fewer, or remove another."
        : "Nothing was saved, as this rule is too long to send to Claude with your other rules. Shorten it, or remove another.",
      2,
    );
}

/** When rules that are saved under this style and scope hold. */
function whenTheyHold(
  { context, settings, inForce = NO_STYLE }: Here,
  added: NewRule[],
  style: string,
  isShared: boolean,
): string {
  if (style !== EVERY_STYLE && folded(style) !== folded(inForce.name))
    return `It applies when ${quoted(displayName(style))} is in use.`;
  const rank = (shared: boolean | undefined, name: string): number => (shared ? 2 : 0) + Number(name !== EVERY_STYLE);
  const rival = settings.overlays.findLast((overlay) =>
    entriesFor(inForce, overlay).some(
      ([name, { rules }]) =>
        rank(overlay.isShared, name) > rank(isShared, style) &&
        added.some(({ check, kind }) => check === "language" && setsLanguageOf(kind, textRulesOf(rules))),
    ),
  );
  return rival
    ? `Here, the language in ${placeOf(context, rival.file)} wins over it.`
    : "It applies from your next prompt.";
}

/** Saves what a person typed. By default a rule is personal, and for every style. */
export function addRules(here: Here, check: string, words: string[], options: RuleOptions = {}): RuleChange {
  const { context, settings } = here;
  const { rules: added, notes } = rulesAskedBy(check, words, options);
  const isShared = nameMeant(options.scope ?? "user", RULE_SCOPES, "a scope") === "project";
  const { style: typed = EVERY_STYLE } = options;
  const style = typed === EVERY_STYLE ? typed : (findStyle(context, settings.styles, typed)?.name ?? DEFAULT);
  const parsed = parseRules(added.map(asWritten));
  const cause = parsed.errors[0]?.replace(/^rule \d+ [^;]*; | in rule \d+/, "").replace(/^rule \d+/, "it");
  if (cause) throw new Failure(`${quoted(words.join(" "))} cannot be saved: ${cause}.`, 2);
  refuseTooLong(here, textRulesOf(parsed));

  const file = overlayFileOf(here, isShared);
  const edit = plannedEdit(context, file, (text) =>
    added.reduce((edited, rule) => withRule(edited, style, rule), text),
  );
  const outcome = applyEdit(context, edit);
  const rules = allRulesOf(parsed).map(describeRule);
  const where = `${placeOf(context, file)}, for ${style === EVERY_STYLE ? "every style" : quoted(displayName(style))}`;
  const summary = outcome.changed
    ? [`Saved in ${where}: ${rules.join("; ")}.`, whenTheyHold(here, added, style, isShared), ...notes].join(" ")
    : `Already in ${where}: ${rules.join("; ")}.`;
  return { ...outcome, rules, style, summary };
}

/** A listed rule to remove, or with `entry` one of its phrases or habits. */
type Removal = ListedRule & { entry?: string };

function removalsMeant(listed: ListedRule[], words: string[]): Removal[] {
  const holding = (entry: string): Removal[] =>
    listed.flatMap((rule) =>
      rule.entries.some((one) => meaningOf(one) === meaningOf(entry)) ? { ...rule, entry } : [],
    );
  const numbers = words.flatMap((word) => word.split(",")).filter(Boolean);
  if (numbers.length > 0 && numbers.every((word) => /^\d+$/.test(word)))
    return unique(numbers.map(Number)).flatMap((number) => {
      // A number that is no rule's may be a banned phrase.
      const found = listed.find((one) => one.number === number) ?? holding(String(number))[0];
      if (!found) throw new Failure(`There is no rule ${number}. \`onstyle rules list\` shows the numbers.`, 2);
      return found;
    });
  const whole = words.join(" ");
  return (holding(whole).length > 0 ? [whole] : phrasesMeant(words).phrases).flatMap((entry) => {
    const found = holding(entry);
    const [nearest] = nearestNames(
      entry,
      listed.flatMap(({ entries }) => entries),
    );
    const fix = nearest ? `Did you mean ${quoted(nearest)}?` : "`onstyle rules list` shows them all.";
    if (found.length === 0) throw new Failure(`No rule has ${quoted(entry)}. ${fix}`, 2);
    // Another style's rule goes only where none that holds here has the phrase.
    return found.some(({ inForce }) => inForce) ? found.filter(({ inForce }) => inForce) : found;
  });
}

/** Takes out rules by their numbers, or a phrase from each rule that has it. Where one cannot be, none is. */
export function removeRules({ context, settings, inForce }: Here, words: string[]): RuleChange {
  const removals = removalsMeant(ruleListOf(inForce, settings.overlays), words);
  const own = removals.find(({ position }) => position === null);
  if (own)
    throw new Failure(
      `Rule ${own.number} is part of the style ${quoted(own.style)}. Edit ${placeOf(context, own.file)}.`,
    );
  // The last goes first, so that the positions of the others still hold.
  const ordered = removals.toSorted((a, b) => (b.position ?? 0) - (a.position ?? 0));
  const without = (text: string, { style, position, entry }: Removal): string =>
    entry === undefined
      ? withoutRule(text, style, position ?? 0)
      : withoutPart(text, style, position ?? 0, undefined, entry);
  const edits = [...groupBy(ordered, ({ file }) => file ?? "")].map(([file, some]) =>
    plannedEdit(context, file, (text) => some.reduce(without, text)),
  );
  const [outcome] = edits.map((edit) => applyEdit(context, edit));
  const rules = removals.map(({ rule, entry, number }) =>
    entry === undefined ? rule : `${quoted(entry)} in rule ${number}`,
  );
  const summary = `Removed from ${edits.map(({ file }) => placeOf(context, file)).join(" and ")}: ${rules.join("; ")}.`;
  return { ...(outcome as EditOutcome), rules, style: removals[0]?.style ?? EVERY_STYLE, summary };
}
