import { unique } from "../../core/checks/check.ts";
import { habitNamed } from "../../core/checks/no.ts";
import type { EditOutcome } from "../../core/install/changes.ts";
import { ruleWith, valueInRule } from "../../core/style/clauses.ts";
import { EVERY_STYLE } from "../../core/style/overlay.ts";
import { withRule } from "../../core/style/overlay-edit.ts";
import type { Proposal } from "../../core/suggest/suggestion.ts";
import { groupBy } from "../../core/text/maps.ts";
import { plural } from "../../core/text/numbers.ts";
import { placeOf } from "../../core/text/path.ts";
import { applyEdit } from "../install/safe-edit.ts";
import { overlayFileOf, plannedEdit, refuseTooLong } from "../rules/edit.ts";
import type { Here } from "../session/style-here.ts";

export interface Adopted {
  files: EditOutcome[];
  /** For the user. */
  summary: string;
}

const withProposal = (text: string, proposal: Proposal): string => {
  const { in: kind, check, files, message, style = EVERY_STYLE } = proposal;
  return withRule(text, style, { kind, check, value: valueInRule(proposal), more: { files, message } });
};

/** Saves each rule in its own scope. Both files are planned before either is written, so a mistake in one changes neither. */
export function adopt(here: Here, proposals: Proposal[]): Adopted {
  const { context } = here;
  if (proposals.length === 0) return { files: [], summary: "Nothing was saved." };
  refuseTooLong(
    here,
    proposals.map((one) => ({ ...ruleWith(one), message: one.message })),
  );
  const byFile = [...groupBy(proposals, ({ scope }) => overlayFileOf(here, scope === "project"))];
  const edits = byFile.map(([file, some]) => plannedEdit(context, file, (text) => some.reduce(withProposal, text)));
  const files = edits.map((edit) => applyEdit(context, edit));
  const places = byFile.map(([file, some]) => `${plural(some.length, "rule")} in ${placeOf(context, file)}`);
  const notes = unique(
    proposals.flatMap(({ check, value }) => (check === "no" && habitNamed(String(value))?.note) || []),
  );
  const next = `${proposals.length > 1 ? "They apply" : "It applies"} from your next prompt. To see how often each rule is broken, run \`onstyle audit\`.`;
  return { files, summary: [`Saved ${places.join(" and ")}.`, next, ...notes].join(" ") };
}
