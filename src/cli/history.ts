import { fullCount } from "../core/text/numbers.ts";
import type { FilterOptions } from "../core/usage/filter.ts";
import type { History } from "../core/usage/session.ts";
import type { Context } from "../system/context.ts";
import { readHistory } from "../system/history/history.ts";
import { projectsDir } from "../system/history/transcript-files.ts";
import { drawProgress, tell } from "./output.ts";

/** Shows progress once the scan has taken a second. */
export async function withProgress<Result>(
  scan: (onProgress: (done: number, total: number) => void) => Promise<Result>,
): Promise<Result> {
  let nextDraw = Date.now() + 1000;
  try {
    return await scan((done, total) => {
      if (Date.now() < nextDraw) return;
      nextDraw = Date.now() + 100;
      drawProgress(`Reading transcripts: ${fullCount(done)} of ${fullCount(total)} sessions`);
    });
  } finally {
    drawProgress(undefined);
  }
}

export const readHistoryVisibly = (context: Context): Promise<History> =>
  withProgress((onProgress) => readHistory(context, onProgress));

export function whyEmpty(context: Context, { sessions, gaps }: History, options: FilterOptions): string {
  const group = (["session", "style", "model"] as const).find((name) => options[name]) ?? "project";
  if (sessions.length > 0)
    return `No reply matches these filters. \`onstyle report --by ${group}\` shows what there is.`;
  if (gaps.length > 0) return "No history could be read.";
  return `No history in ${projectsDir(context)}. Use Claude Code once, or set CLAUDE_CONFIG_DIR to the folder that it uses.`;
}

/** Fails the command, after its result, where something could not be read or stored. `unsaid` are the gaps that it did not show. */
export function tellOfLosses({ gaps, unstored }: History, unsaid: string[]): void {
  for (const loss of unstored ? [...unsaid, unstored] : unsaid) tell(`onstyle: ${loss}`);
  if (gaps.length > 0 || unstored) process.exitCode = 1;
}
