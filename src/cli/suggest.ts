import type { RuleScope } from "../core/style/rule-request.ts";
import type { Suggestion, Suggestions } from "../core/suggest/suggestion.ts";
import { sectionsOf, suggestDocument } from "../render/suggest.ts";
import { SCREEN } from "../render/terminal.ts";
import type { Context } from "../system/context.ts";
import { hereOf } from "../system/session/style-here.ts";
import { adopt } from "../system/suggest/adopt.ts";
import { suggestionsFor } from "../system/suggest/suggest.ts";
import { canAsk, columnsOf, type Formats, loadPrompts, printJson, show } from "./output.ts";
import { READING_SESSIONS, withProgress } from "./progress.ts";

interface SuggestOptions extends Formats {
  yes?: boolean;
  scope?: RuleScope;
}

/** The picker's own marks, and ours after a row. */
const PICKER_COLUMNS = 10;

async function ticked(context: Context, { suggestions }: Suggestions): Promise<Suggestion[]> {
  const isShared = ({ scope }: Suggestion): boolean => scope === "project";
  const sections = sectionsOf(suggestions, columnsOf(context, process.stderr) - PICKER_COLUMNS);
  const groups = sections.map(({ title, rows }) => [
    `  ${title}`,
    rows.map(({ line, suggestion }) => ({ label: isShared(suggestion) ? `${line} *` : line, value: suggestion })),
  ]);
  const where = suggestions.some(isShared) ? "\nRows with * are saved in this project, and the others for you." : "";
  const { tickSome } = await loadPrompts(context);
  return tickSome(`Space ticks a row or a whole group. Enter saves them as rules.${where}`, Object.fromEntries(groups));
}

export async function suggest(context: Context, options: SuggestOptions): Promise<void> {
  const { yes, json, scope } = options;
  const here = await hereOf(context);
  const found = await withProgress(READING_SESSIONS, (onProgress) => suggestionsFor(here, { scope, onProgress }));
  if (found.gaps.length > 0) process.exitCode = 1;
  const isOffered = found.suggestions.length > 0;
  const canTick = isOffered && !yes && !json && canAsk() && process.stdout.isTTY;
  const suggestions = canTick ? await ticked(context, found) : found.suggestions;
  const isSaving = canTick || (isOffered && yes);
  const { files, summary } = adopt(here, isSaving ? suggestions : []);
  if (json) return printJson({ ...found, files });
  const columns = columnsOf(context, process.stdout, SCREEN.columns);
  show(
    context,
    suggestDocument({ ...found, suggestions }, columns, isSaving ? summary : undefined),
    process.stdout,
    columns,
  );
}
