import { renameSync } from "node:fs";
import { basename } from "node:path";
import type { StyleRecord } from "../../core/host/style-record.ts";
import type { Line } from "../../core/host/transcript-line.ts";
import { has } from "../../core/host/versions.ts";
import type { Voices } from "../../core/host/voices.ts";
import { codeOf } from "../../core/text/failure.ts";
import { groupBy } from "../../core/text/maps.ts";
import {
  type Conversation,
  indexReply,
  newConversation,
  type Place,
  type Progress,
} from "../../core/usage/conversation.ts";
import { finish } from "../../core/usage/follow.ts";
import { fromBatches, type Reply, toBatches } from "../../core/usage/reply.ts";
import { deservesRereading, type LocalSession } from "../../core/usage/session.ts";
import { addToTotals, noTotals, type Totals } from "../../core/usage/totals.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { bestEffort } from "../disk/state.ts";
import { writePrivate } from "../disk/write.ts";
import { finishedSession, scanOn, wasRewritten } from "./scan.ts";
import {
  fromStoredLine,
  historyDir,
  isNewerFormat,
  type Loaded,
  linesOf,
  readWhole,
  toStoredLine,
  uniqueName,
} from "./store.ts";
import { sessionAt, sessionsIn, type Transcripts, transcriptsOf } from "./transcript-files.ts";

// A session that may still grow has a file of its own, which also says how far its transcripts were read.
// The last line holds the latest replies and the lines before it the older ones. A statusline parses those only when
// something new refers to them, as after a rewind, so its time does not grow with the session.

export const OPEN_SUFFIX = ".open.jsonl";

/** The last line keeps this many, and hands the rest on once it has three times as many. */
const RECENT_REPLIES = 16;
const RECENT_PLACES = 128;
/** Past this many, parsing the older lines is quicker than searching them. */
const MAX_SEARCHES = 40;
const SCAN_BUDGET_MS = 700;
const NOTHING_OLDER = Buffer.alloc(0);

interface OpenLine extends LocalSession {
  places: (Place & { lines: number[] })[];
  /** Only in the last line. The totals are those of the lines before it. */
  progress?: Progress;
  olderTotals?: Totals;
}

interface OpenSession {
  /** It lacks the replies and places that are in `older`. */
  conversation: Conversation;
  older: Buffer;
  olderTotals: Totals;
}

const toPlaces = (entries: [number, Place][]): OpenLine["places"] =>
  [...groupBy(entries, ([, place]) => place)].map(([place, own]) => ({ ...place, lines: own.map(([uuid]) => uuid) }));

/** Puts the replies and places of some lines before those that a conversation has. */
function prepend(conversation: Conversation, lines: Pick<OpenLine, "replies" | "places">[]): void {
  const { places } = conversation;
  const later = [...places];
  places.clear();
  for (const { lines: uuids, ...place } of lines.flatMap((line) => line.places))
    for (const uuid of uuids) places.set(uuid, place);
  for (const [uuid, place] of later) places.set(uuid, place);
  conversation.replies = [...fromBatches(lines.flatMap((line) => line.replies)), ...conversation.replies];
  for (const reply of conversation.replies) indexReply(conversation, reply);
}

/** Undefined where the last line is damaged. */
function openSessionIn(bytes: Buffer): OpenSession | undefined {
  const start = bytes.lastIndexOf("\n", -2) + 1;
  const last = fromStoredLine<OpenLine>(bytes.subarray(start));
  if (!last?.progress || !last.olderTotals) return undefined;
  const { places: _places, replies: _replies, progress, olderTotals, ...session } = last;
  const conversation = { ...newConversation(last.name), session, progress };
  prepend(conversation, [last]);
  return { conversation, older: bytes.subarray(0, start), olderTotals };
}

/** Parses the older lines into the conversation. False where one is damaged. */
function recallOlder(open: OpenSession): boolean {
  const lines = linesOf(open.older).map((line) => fromStoredLine<OpenLine>(line));
  const intact = lines.filter((line) => line !== undefined);
  prepend(open.conversation, intact);
  Object.assign(open, { older: NOTHING_OLDER, olderTotals: noTotals() });
  return intact.length === lines.length;
}

function fileOf({ conversation, older, olderTotals }: OpenSession): Buffer[] {
  const { session, replies, progress } = conversation;
  const places = [...conversation.places];
  const lineOf = (some: Reply[], entries: [number, Place][], more: Partial<OpenLine>): Buffer =>
    Buffer.from(toStoredLine({ ...session, replies: toBatches(some), places: toPlaces(entries), ...more }));
  if (replies.length <= 3 * RECENT_REPLIES && places.length <= 3 * RECENT_PLACES)
    return [older, lineOf(replies, places, { progress, olderTotals })];

  const [earlier, recent] = [replies.slice(0, -RECENT_REPLIES), replies.slice(-RECENT_REPLIES)];
  const staysRecent = ([uuid]: [number, Place], at: number): boolean =>
    at >= places.length - RECENT_PLACES || progress.waiting.some(({ after }) => after === uuid);
  const earlierPlaces = places.filter((entry, at) => !staysRecent(entry, at));
  return [
    older,
    lineOf(earlier, earlierPlaces, { cost: null }),
    lineOf(recent, places.filter(staysRecent), {
      progress,
      olderTotals: addToTotals(structuredClone(olderTotals), earlier),
    }),
  ];
}

/** The ids by which a line may refer to something that is not among the recent. */
function referencesOf(line: Line, { places }: Conversation): number[] {
  const own = line.kind === "reply" ? line.id : line.kind === "prompt" ? line.uuid : undefined;
  return [own, line.parent && !places.has(line.parent) ? line.parent : undefined].filter((id) => id !== undefined);
}

/** Reads on. Undefined where the older lines were needed, and are damaged. */
function catchUp(open: OpenSession, transcripts: Transcripts, deadline: number) {
  const { conversation } = open;
  let searches = 0;
  let isIntact = true;
  const recallFor = (line: Line): void => {
    if (open.older.length === 0) return;
    const isNeeded = referencesOf(line, conversation).some(
      (id) => ++searches > MAX_SEARCHES || open.older.includes(String(id)),
    );
    if (isNeeded) isIntact = recallOlder(open);
  };
  const { waiting, cursors } = conversation.progress;
  for (const { line } of waiting) recallFor(line);
  const scanned = scanOn(conversation, transcripts, deadline, recallFor);
  for (const { tail } of Object.values(cursors)) tail.forEach(recallFor);
  return isIntact ? scanned : undefined;
}

/** Sets a file aside under another name, where the next report finds what it counted. */
function setAside(path: string): void {
  try {
    renameSync(path, `${path.slice(0, -OPEN_SUFFIX.length)}.${uniqueName()}${OPEN_SUFFIX}`);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

export const openSessionPath = (context: Context, { folder, id }: Pick<Transcripts, "folder" | "id">): string =>
  `${historyDir(context)}/${basename(folder)}/${id}${OPEN_SUFFIX}`;

type Attempt = (write: () => void) => void;

/** Reads what is new in a session's transcripts, and stores it through `attempt`. */
function readOn(path: string, list: () => Transcripts, deadline: number, attempt: Attempt, wantsAll = false) {
  const isStored = statOf(path)?.isFile();
  const bytes = isStored ? readWhole(path) : undefined;
  // A file that cannot be opened may be whole.
  const mayReplace = !isStored || (bytes && !isNewerFormat(bytes));
  // After the file is read, so that one which another run has just advanced does not make a transcript look cut.
  const transcripts = list();
  const stored = bytes && mayReplace ? openSessionIn(bytes) : undefined;
  const canGoOn =
    stored &&
    !deservesRereading(stored.conversation.session, transcripts.voices) &&
    !wasRewritten(stored.conversation, transcripts) &&
    (!wantsAll || recallOlder(stored));
  const continued = canGoOn ? catchUp(stored, transcripts, deadline) : undefined;
  const open = (continued && stored) || {
    conversation: newConversation(transcripts.id),
    older: NOTHING_OLDER,
    olderTotals: noTotals(),
  };
  const { hasChanged, caughtUp } = continued ?? scanOn(open.conversation, transcripts, deadline);
  if (hasChanged && mayReplace) {
    attempt(() => {
      if (isStored && !continued) setAside(path);
      writePrivate(path, fileOf(open));
    });
  }
  return { open, transcripts, caughtUp };
}

/** The whole session, as far as the deadline allows. */
export function readOpenSession(
  path: string,
  transcripts: Transcripts,
  deadline: number,
  attempt: Attempt,
): { session: LocalSession; caughtUp: boolean } {
  const { open, caughtUp } = readOn(path, () => transcripts, deadline, attempt, true);
  return { session: finishedSession(open.conversation, transcripts.folder), caughtUp };
}

/** What a file holds, whether or not its transcripts remain. `folder` is where they were. */
export function loadOpenSession(bytes: Buffer, file: string, folder: string): Loaded {
  const open = openSessionIn(bytes);
  if (open) {
    const isIntact = recallOlder(open);
    const session = finishedSession(open.conversation, folder);
    return { sessions: [session], lost: isIntact ? [] : [session.name] };
  }
  const older = linesOf(bytes).flatMap((line) => fromStoredLine<OpenLine>(line) ?? []);
  const sessions = older
    .slice(-1)
    .map(({ places: _places, ...stored }) => ({ ...stored, replies: older.flatMap(({ replies }) => replies) }));
  return { sessions, lost: [file.slice(0, -OPEN_SUFFIX.length).replace(/\.\d+-\d+$/, "")] };
}

export interface SessionUsage extends Totals {
  cwd?: string;
  /** At the end of the transcript. */
  record: StyleRecord;
  voice?: string;
  firstTime: number;
  hasReply: boolean;
  /** Some prompts or replies are in a shape that we do not know, so the totals are not true. */
  isMiscounted: boolean;
  /** False where there is no transcript to read, or some of it cannot be. */
  exists: boolean;
  caughtUp: boolean;
}

/** Reads what is new in a transcript, and stores it. `version` is that of the Claude Code that writes it. */
export function currentUsage(
  context: Context,
  transcript: string,
  version?: string,
  deadline = Date.now() + SCAN_BUDGET_MS,
  voices?: Voices,
): SessionUsage {
  const named = sessionAt(transcript);
  const listed = has(version, "styleMarkers") ? undefined : sessionsIn(named.folder).find(({ id }) => id === named.id);
  const attempt: Attempt = (write) => bestEffort(context, write);
  const { open, transcripts, caughtUp } = readOn(
    openSessionPath(context, named),
    () => ({ ...transcriptsOf(listed ?? named), voices }),
    deadline,
    attempt,
  );
  const { session, replies, progress } = finish(open.conversation);
  const totals = addToTotals(open.olderTotals, replies);
  return {
    ...totals,
    cwd: session.project || undefined,
    record: progress.end.style,
    voice: progress.end.voice,
    firstTime: session.firstTime,
    hasReply: totals.styles.length > 0,
    exists: transcripts.files.length > 0 && transcripts.unread.length === 0,
    caughtUp,
    isMiscounted: Boolean(session.unfamiliar?.hasMessages),
  };
}
