import type { Kind } from "../../core/checks/kinds.ts";
import type { EditOutcome } from "../../core/install/changes.ts";
import { tooLongToTell } from "../../core/session/rules-note.ts";
import { valueMeant } from "../../core/style/corrections.ts";
import { describeRule } from "../../core/style/describe-rule.ts";
import { EVERY_STYLE, entriesFor } from "../../core/style/overlay.ts";
import { withoutRule, withRule } from "../../core/style/overlay-edit.ts";
import { parseOverlay } from "../../core/style/overlay-schema.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import type { ListedRule } from "../../core/style/rule-list.ts";
import { allRulesOf, setsLanguageOf, textRulesOf } from "../../core/style/rules.ts";
import { parseRules } from "../../core/style/rules-schema.ts";
import { displayName, folded, NO_STYLE, type Style } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { placeOf } from "../../core/text/path.ts";
import { quoted } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { applyEdit, readForEdit } from "../install/safe-edit.ts";
import { personalOverlayFile, sharedOverlayFile } from "../styles/resolve.ts";
import { TOO_LONG } from "./problems.ts";

export interface RuleChange extends EditOutcome {
  rules: string[];
  style: string;
  /** For the user. */
  summary: string;
}

/** By default a rule is personal, on replies, and for every style. */
export interface RulePlace {
  kinds?: Kind[];
  style?: string;
  scope?: "user" | "project";
}

/** A file with a mistake is not edited, as its last good rules would outlive the edit. */
function editOverlay(context: Context, file: string, change: (text: string) => string): EditOutcome {
  const refuseMistake = (text: string, fix: string): string => {
    const [error] = parseOverlay(file, text).errors;
    if (error) throw new Failure(`In ${placeOf(context, file)}, ${error}. ${fix}`, 1, "onstyle-yaml-invalid");
    return text;
  };
  const before = readForEdit(file);
  const after = refuseMistake(change(refuseMistake(before ?? "", "Correct that first.")), "So nothing was written.");
  return applyEdit(context, { file, before, after });
}

/** When a rule that is saved in this place holds. */
function whenItHolds(
  context: Context,
  resolution: Resolution,
  inForce: Style,
  check: string,
  place: Required<RulePlace>,
): string {
  if (place.style !== EVERY_STYLE && folded(place.style) !== folded(inForce.name))
    return `It holds when ${quoted(displayName(place.style))} is in use.`;
  const rank = (isShared: boolean | undefined, style: string): number =>
    (isShared ? 2 : 0) + Number(style !== EVERY_STYLE);
  const rival =
    check === "language" &&
    resolution.overlays.findLast((overlay) =>
      entriesFor(inForce, overlay).some(
        ([style, { rules }]) =>
          rank(overlay.isShared, style) > rank(place.scope === "project", place.style) &&
          place.kinds.some((kind) => setsLanguageOf(kind, textRulesOf(rules))),
      ),
    );
  return rival
    ? `Here, the language in ${placeOf(context, rival.file)} wins over it.`
    : "It holds from your next prompt.";
}

/** Saves one rule for each value, as a person typed it. */
export function addRules(
  context: Context,
  resolution: Resolution,
  inForce: Style | undefined,
  check: string,
  typed: string[],
  { kinds = ["reply"], style = EVERY_STYLE, scope = "user" }: RulePlace = {},
): RuleChange {
  const added = kinds.flatMap((kind) =>
    typed.map((value) => ({ kind, check, value: valueMeant(check, value.trim()) })),
  );
  const parsed = parseRules(added.map(({ kind, value }) => ({ [kind]: { [check]: value } })));
  const cause = parsed.errors[0]?.replace(/^rule \d+ [^;]*; | in rule \d+/, "");
  if (cause) throw new Failure(`${quoted(typed.join(", "))} cannot be saved: ${cause}.`, 2);
  const fresh = textRulesOf(parsed);
  if (tooLongToTell([...textRulesOf(inForce?.rules), ...fresh]).some((rule) => fresh.includes(rule)))
    throw new Failure(
      `Nothing was saved: beside your other rules, this one ${TOO_LONG}. Shorten it, or remove another.`,
      2,
    );
  const file = scope === "user" ? personalOverlayFile(context) : sharedOverlayFile(resolution.launch);
  const outcome = editOverlay(context, file, (text) =>
    added.reduce((edited, rule) => withRule(edited, style, rule), text),
  );
  const rules = allRulesOf(parsed).map(describeRule);
  const where = `${placeOf(context, file)}, for ${style === EVERY_STYLE ? "every style" : quoted(displayName(style))}`;
  const summary = outcome.changed
    ? `Saved in ${where}: ${rules.join("; ")}. ${whenItHolds(context, resolution, inForce ?? NO_STYLE, check, { kinds, style, scope })}`
    : `Already in ${where}: ${rules.join("; ")}.`;
  return { ...outcome, rules, style, summary };
}

export function removeRule(context: Context, listed: ListedRule[], number: number): RuleChange {
  const found = listed.find((one) => one.number === number);
  if (!found) throw new Failure(`There is no rule ${number}. \`onstyle rules list\` shows the numbers.`, 2);
  const { file, style, position, rule } = found;
  if (file === null || position === null)
    throw new Failure(`Rule ${number} is part of the style ${quoted(style)}. Edit ${placeOf(context, file)}.`);
  const outcome = editOverlay(context, file, (text) => withoutRule(text, style, position));
  return { ...outcome, rules: [rule], style, summary: `Removed from ${placeOf(context, file)}: ${rule}.` };
}
