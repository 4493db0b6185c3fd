import { type Filter, type FilterOptions, filterOf, type ProjectFolder } from "../core/usage/filter.ts";
import type { History } from "../core/usage/session.ts";
import type { Context } from "../system/context.ts";
import { realPath, statOf } from "../system/disk/read.ts";
import { readHistory } from "../system/history/history.ts";
import { projectsDir } from "../system/history/transcript-files.ts";
import { repositoryOf } from "../system/host/repository.ts";
import { resolve, spelt } from "../system/platform.ts";
import { tell } from "./output.ts";
import { READING_SESSIONS, withProgress } from "./progress.ts";

function folderNamed(project: string): ProjectFolder | undefined {
  if (!spelt(project).includes("/") && !statOf(project)?.isDirectory()) return undefined;
  const folder = realPath(resolve(project));
  const repository = repositoryOf(folder);
  return { folder, repository: repository?.root === folder ? repository.project : undefined };
}

/** A style of the past need not exist any more, so a word is a name unless it is a file or starts as a path does. */
async function styleNamed(word: string): Promise<string> {
  const isFile = /^\.{0,2}\//.test(spelt(word)) || (/\/|\.md$/.test(spelt(word)) && statOf(word)?.isFile());
  return isFile ? (await import("../system/styles/first-read.ts")).readStyleFile(word).style.name : word;
}

export async function filterFrom(options: FilterOptions): Promise<Filter> {
  const style = options.style && (await styleNamed(options.style));
  return filterOf({ ...options, style }, Date.now() / 1000, folderNamed(options.project ?? ""));
}

export const readHistoryVisibly = (context: Context): Promise<History> =>
  withProgress(READING_SESSIONS, (onProgress) => readHistory(context, onProgress));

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
