import { otherStyleIn } from "../../core/status/status.ts";
import type { StyleTotal } from "../../core/usage/totals.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { cachePath, readState, writeState } from "../disk/state.ts";
import { currentUsage } from "../history/open-session.ts";
import { sessionAt, transcriptsByAge } from "../history/transcript-files.ts";

const SEARCH_BUDGET_MS = 40;

/** A project's sessions share one search, which goes from the latest back and looks at each transcript once. */
interface Search {
  folderModified: number;
  /** It covers the transcripts that were modified after `from`, and up to `to`. */
  from: number;
  to: number;
  /** Where it goes on. Unset once it is done. */
  next?: number;
  found?: { transcript: string; modified: number; total: StyleTotal };
}

interface Wanted {
  transcript: string;
  cwd: string | undefined;
  style: string;
}

function continueSearch(context: Context, { next = Infinity, ...search }: Search, wanted: Wanted): Search {
  const deadline = Date.now() + SEARCH_BUDGET_MS;
  const { transcript, cwd, style } = wanted;
  for (const sibling of transcriptsByAge(sessionAt(transcript).folder)) {
    const { modified } = sibling;
    if (modified <= search.from || modified > next) continue;
    search.to = Math.max(search.to, modified);
    if (sibling.transcript === transcript) continue;
    const usage = currentUsage(context, sibling.transcript, undefined, deadline);
    if (!usage.caughtUp) return { ...search, next: modified };
    // Two projects can share a folder, whose name keeps only letters and digits.
    const total = !cwd || !usage.cwd || usage.cwd === cwd ? otherStyleIn(usage, style) : undefined;
    if (total) return { ...search, found: { ...sibling, total } };
    if (Date.now() > deadline) return { ...search, next: modified - 0.001 };
  }
  return search;
}

/** The figures of this project's latest other session under another style. A long search spreads over several runs. */
export function projectBaseline(context: Context, wanted: Wanted): StyleTotal | undefined {
  const { folder } = sessionAt(wanted.transcript);
  const folderModified = statOf(folder)?.mtimeMs;
  if (folderModified === undefined) return undefined;
  const path = cachePath(context, "baseline", `${folder} ${wanted.cwd} ${wanted.style}`);
  let search = readState<Search>(path) ?? { folderModified: 0, from: 0, to: 0 };
  if (search.next === undefined) {
    const { found, to } = search;
    const stillFound = found && statOf(found.transcript)?.mtimeMs === found.modified ? found : undefined;
    if (search.folderModified === folderModified && found === stillFound) return found?.total;
    search = { folderModified, from: found === stillFound ? to : 0, to, found: stillFound };
  }
  search = continueSearch(context, search, wanted);
  writeState(context, path, search);
  return search.next === undefined ? search.found?.total : undefined;
}
