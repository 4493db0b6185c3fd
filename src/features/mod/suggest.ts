import { nameMeant, RULE_SCOPES } from "../../core/style/rule-request.ts";
import { figureOf, isAsked, type Suggestion, titleOver } from "../../core/suggest/suggestion.ts";
import { Failure } from "../../core/text/failure.ts";
import { printable } from "../../core/text/printable.ts";
import { cachePath, readState, writeState } from "../../system/disk/state.ts";
import type { Here } from "../../system/session/style-here.ts";
import { adopt } from "../../system/suggest/adopt.ts";
import { suggestionsFor } from "../../system/suggest/suggest.ts";

// /style suggest. There is no picker inside Claude Code, so the rows have numbers.

/** The mod waits only so long for an answer, so a longer history is read from its latest sessions. */
const MAX_BYTES = 200e6;
const HOW_TO_SAVE = "/style suggest 1 2 saves those rows, and /style suggest --yes saves all.";
const STARTER = "/style plain tries a ready set of rules.";

function listed(suggestions: Suggestion[]): string[] {
  return suggestions.flatMap((one, at) => {
    const isFirst = at === 0 || isAsked(one) !== isAsked(suggestions[at - 1] as Suggestion);
    const figure = isAsked(one) && one.texts > 0 ? `broken in ${figureOf(one)}` : figureOf(one);
    const row = printable(`  ${at + 1}. ${isAsked(one) ? `${one.from}  ` : ""}${one.says} (${figure})`);
    return isFirst ? [titleOver(one), row] : row;
  });
}

export async function answerOnSuggestions(here: Here, typed: string, session: string): Promise<string> {
  const [option = "", scopeWord] = /--scope[= ]+(\S+)/.exec(typed) ?? [];
  const scope = scopeWord === undefined ? undefined : nameMeant(scopeWord, RULE_SCOPES, "a scope");
  const words = typed
    .replace(option, "")
    .split(/[\s,]+/)
    .filter(Boolean);
  const isAll = words.join() === "--yes";
  // The history grows with each turn, so a number means the row that this session was shown.
  const shownPath = cachePath(here.context, "suggestions", session);
  if (words.length > 0 && !isAll) {
    const shown = readState<Suggestion[]>(shownPath) ?? [];
    const rows = [...new Set(words)].map((word) => {
      const row = /^\d+$/.test(word) && shown[Number(word) - 1];
      if (!row)
        throw new Failure(
          `There is no row ${printable(word)}. /style suggest alone shows the rows, and then ${HOW_TO_SAVE}`,
        );
      return { ...row, scope: scope ?? row.scope };
    });
    return adopt(here, rows).summary;
  }
  const { suggestions, lacking, gaps } = await suggestionsFor(here, { scope, maxBytes: MAX_BYTES });
  writeState(here.context, shownPath, suggestions);
  const closing = isAll ? adopt(here, suggestions).summary : HOW_TO_SAVE;
  return [
    ...listed(suggestions),
    ...gaps.slice(0, 1).map(printable),
    ...(lacking.length > 0 ? [[...lacking, STARTER].join(" ")] : []),
    ...(suggestions.length > 0 ? [closing] : []),
  ].join("\n");
}
