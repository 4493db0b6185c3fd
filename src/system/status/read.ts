import type { StatusInput } from "../../core/host/statusline.ts";
import type { Voices } from "../../core/host/voices.ts";
import { type SessionStyle, sessionStyle } from "../../core/session/session-style.ts";
import { otherStyleIn, type Status, statusOf, styleStatusOf } from "../../core/status/status.ts";
import { withVoice } from "../../core/style/voiced.ts";
import type { StyleTotal } from "../../core/usage/totals.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { cachePath, readState, recordError, writeState } from "../disk/state.ts";
import { currentUsage, type SessionUsage } from "../history/open-session.ts";
import { forkedTranscript, sessionAt, transcriptsByAge } from "../history/transcript-files.ts";
import { readVoices } from "../history/voices.ts";
import { readEvidence, type SessionEvidence } from "../session/evidence.ts";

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
    const total =
      !usage.isMiscounted && (!cwd || !usage.cwd || usage.cwd === cwd) ? otherStyleIn(usage, style) : undefined;
    if (total) return { ...search, found: { ...sibling, total } };
    if (Date.now() > deadline) return { ...search, next: modified - 0.001 };
  }
  return search;
}

/** The figures of this project's latest other session under another style. A long search spreads over several runs. */
function projectBaseline(context: Context, wanted: Wanted): StyleTotal | undefined {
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

function readUsage(
  context: Context,
  input: StatusInput,
  resumed: string | undefined,
  voices: Voices,
): SessionUsage | undefined {
  if (!input.transcript) return undefined;
  let usage = currentUsage(context, input.transcript, input.version, undefined, voices);
  if (!usage.exists && input.hasReply !== false) {
    const parent = input.hasReply && forkedTranscript(input.transcript, resumed);
    if (!parent) return undefined;
    usage = currentUsage(context, parent, input.version, undefined, voices);
  }
  return usage.caughtUp ? usage : undefined;
}

function decide(evidence: SessionEvidence | undefined, usage: SessionUsage | undefined): SessionStyle {
  const { loaded, given, isAltered } = usage?.record ?? {};
  // Default leaves no mark, so only a reply shows that it was sent.
  const hasRecord = usage?.hasReply || loaded || given || isAltered;
  // Before a session's first hook has ended, only the transcript shows that the hooks are there.
  const hasHooks = evidence?.hasHooks || given?.by === "hook";
  return sessionStyle({ ...evidence, hasHooks, transcript: hasRecord ? usage?.record : undefined });
}

export async function readStatus(context: Context, input: StatusInput, { withPrevious = true } = {}): Promise<Status> {
  const { transcript } = input;
  // What is known still draws where the rest cannot be read.
  const attempt = async <Result>(read: () => Result | Promise<Result>): Promise<Result | undefined> => {
    try {
      return await read();
    } catch (error) {
      return void recordError(context, "statusline", error);
    }
  };
  const session = transcript ? sessionAt(transcript).id : "";
  const evidence = await attempt(() => readEvidence(context, { ...input, session, reported: input.configured }));
  const usage = await attempt(async () =>
    readUsage(context, input, evidence?.settings.launch.flags.resume, await readVoices(context)),
  );
  const style = { ...styleStatusOf(decide(evidence, usage), evidence?.settings), voice: usage?.voice ?? null };
  const previous = await attempt((): StyleTotal | undefined => {
    if (!withPrevious || !usage || usage.isMiscounted || !style.style || !transcript) return undefined;
    const wanted = { transcript, cwd: usage.cwd ?? input.dir, style: withVoice(style.style, style.voice) };
    return otherStyleIn(usage, wanted.style) ?? projectBaseline(context, wanted);
  });
  return statusOf(input, style, evidence?.memory ?? {}, usage?.isMiscounted ? undefined : usage, previous);
}
