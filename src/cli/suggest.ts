import type { RuleScope } from "../core/style/rule-request.ts";
import type { Suggestion, Suggestions } from "../core/suggest/suggestion.ts";
import { blocksOf, paragraph } from "../render/document.ts";
import { noticesOf, sectionsOf, suggestDocument } from "../render/suggest.ts";
import { SCREEN } from "../render/terminal.ts";
import type { Context } from "../system/context.ts";
import { hereOf } from "../system/session/style-here.ts";
import { adopt } from "../system/suggest/adopt.ts";
import { suggestionsFor } from "../system/suggest/suggest.ts";
import { withProgress } from "./history.ts";
import { canAsk, columnsOf, type Formats, loadPrompts, printJson, show } from "./output.ts";

interface SuggestOptions extends Formats {
  yes?: boolean;
  scope?: RuleScope;
}

/** The picker's own marks, before each row. */
const PICKER_COLUMNS = 8;

async function ticked(context: Context, found: Suggestions): Promise<Suggestion[]> {
  const notices = noticesOf(found);
  if (blocksOf(notices).length > 0) show(context, notices, process.stderr);
  const sections = sectionsOf(found.suggestions, columnsOf(context, process.stderr) - PICKER_COLUMNS);
  const groups = sections.map(({ title, rows }) => [
    `  ${title}`,
    rows.map(({ line, suggestion }) => ({ label: line, value: suggestion })),
  ]);
  const { tickSome } = await loadPrompts(context);
  return tickSome("Space ticks a row or a whole group. Enter saves them as rules.", Object.fromEntries(groups));
}

export async function suggest(context: Context, options: SuggestOptions): Promise<void> {
  const { yes, json, scope } = options;
  const here = await hereOf(context);
  const found = await withProgress((onProgress) => suggestionsFor(here, { scope, onProgress }));
  if (found.gaps.length > 0) process.exitCode = 1;
  if (!yes && !json && found.suggestions.length > 0 && canAsk() && process.stdout.isTTY)
    return show(context, [paragraph(adopt(here, await ticked(context, found)).summary)]);
  const { files, summary } = adopt(here, yes ? found.suggestions : []);
  const columns = columnsOf(context, process.stdout, SCREEN.columns);
  if (json) printJson({ ...found, files });
  else show(context, suggestDocument(found, columns, yes ? summary : undefined), process.stdout, columns);
}
