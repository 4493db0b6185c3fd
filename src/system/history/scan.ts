import { readSync } from "node:fs";
import { basename } from "node:path";
import { type Line, NOTHING, parseLinesWith, UNREADABLE } from "../../core/host/transcript-line.ts";
import { readLines } from "../../core/host/transcript-skim.ts";
import { KNOWN_VOICES, type Voices } from "../../core/host/voices.ts";
import { hashOf } from "../../core/text/hash.ts";
import { type Conversation, type Cursor, newConversation, newCursor } from "../../core/usage/conversation.ts";
import { finish, recordLine } from "../../core/usage/follow.ts";
import { toBatches } from "../../core/usage/reply.ts";
import { type LocalSession, sourceOf } from "../../core/usage/session.ts";
import { readAt, withOpenFile } from "../disk/read.ts";
import { repositoryOf } from "../host/repository.ts";
import { isPathHere } from "../platform.ts";
import { leaveLongLineToMainThread } from "../threads/pool.ts";
import { sessionAt, type Transcript, type Transcripts, transcriptsOf } from "./transcript-files.ts";

/** `start` and `end` are the line's place in the file. Its bytes last only until the call returns. */
export type OnLine = (line: Line, start: number, end: number, bytes?: Buffer) => void;

/** A longer line counts as unreadable. */
const MAX_LINE_BYTES = 128 * 2 ** 20;
/** Small enough to stay in the processor's cache between the read and the search. */
const READ_BYTES = 256 * 1024;
const MARK_BYTES = 256;
const NEWLINE = 10;

/** Only a longer line needs a buffer of its own. What no line reaches is never touched, and takes no memory. */
const sharedBuffer = Buffer.allocUnsafeSlow(4 * 2 ** 20);

/** A line's bytes, which last only until the next line is read or a file is scanned. */
export function lineAt(fd: number, { start, end }: { start: number; end: number }): Buffer {
  if (end - start > sharedBuffer.length) return readAt(fd, start, end - start);
  return sharedBuffer.subarray(0, readSync(fd, sharedBuffer, 0, end - start, start));
}

const markAt = (fd: number, offset: number): number =>
  hashOf(readAt(fd, Math.max(offset - MARK_BYTES, 0), Math.min(offset, MARK_BYTES)).toString());

/** Gives each whole line from the cursor on to `onLine`, and moves the cursor. False where the deadline came first. */
function scanFile(
  fd: number,
  { size, modified }: Transcript,
  cursor: Cursor,
  onLine: OnLine,
  deadline: number,
  voices: Voices,
): boolean {
  let buffer = sharedBuffer;
  /** The bytes of an unfinished line that are at the start of the buffer. */
  let held = 0;
  let position = cursor.offset;
  let isLate = false;
  const isOverlong = (): boolean => position - held > cursor.offset;

  while (position < size && !isLate) {
    leaveLongLineToMainThread(held);
    if (held >= MAX_LINE_BYTES) held = 0;
    if (held === buffer.length)
      buffer = Buffer.concat([buffer], Math.min(held * 4, held + size - position, MAX_LINE_BYTES));
    const read = readSync(fd, buffer, held, Math.min(buffer.length - held, size - position, READ_BYTES), position);
    if (read === 0) break;
    const bytes = buffer.subarray(0, held + read);
    const base = position - held;
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE, held); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      const own = bytes.subarray(start, end);
      if (start === 0 && isOverlong()) onLine(UNREADABLE, base, base);
      else for (const line of readLines(own, voices)) onLine(line, base + start, base + end, own);
      start = end + 1;
    }
    position += read;
    held = bytes.length - start;
    if (start === 0) continue;
    cursor.offset = base + start;
    buffer.copyWithin(0, start, bytes.length);
    isLate = position < size && Date.now() > deadline;
  }

  const tail =
    isLate || held === 0 ? [] : isOverlong() ? [UNREADABLE] : parseLinesWith(buffer.toString("utf8", 0, held), voices);
  cursor.tail = tail.filter((line) => line !== NOTHING);
  cursor.size = isLate ? cursor.offset : position;
  cursor.modified = modified;
  cursor.mark = markAt(fd, cursor.offset);
  return !isLate;
}

const isRead = (cursor: Cursor | undefined, { size, modified }: Transcript): boolean =>
  cursor?.size === size && cursor.modified === modified;

/** Whether some file has done other than grow since it was read. */
export const wasRewritten = ({ progress }: Conversation, { files }: Transcripts): boolean =>
  files.some((file) => {
    const known = progress.cursors[file.cursor];
    if (!known?.size || isRead(known, file)) return false;
    return withOpenFile(file.path, (fd) => file.size <= known.size || markAt(fd, known.offset) !== known.mark);
  });

const roots = new Map<string, string | null>();

/** A worktree may be gone by the time of a report, so its repository is noted when the session is first read. */
export function mainRootOf(folder: string): string | null {
  if (!roots.has(folder)) roots.set(folder, (isPathHere(folder) && repositoryOf(folder)?.project) || null);
  return roots.get(folder) ?? null;
}

interface Scanned {
  hasChanged: boolean;
  /** False where time ran out before the end. The next scan goes on from there. */
  caughtUp: boolean;
}

/** Brings a conversation up to date, reading only what is new. `beforeLine` sees each line before it is recorded. */
export function scanOn(
  conversation: Conversation,
  { files, unread, voices: wanted }: Transcripts,
  deadline = Infinity,
  beforeLine?: OnLine,
): Scanned {
  const { session, progress } = conversation;
  const voices = session.voices ?? wanted ?? KNOWN_VOICES;
  session.voices = voices;
  const hadProject = session.project !== "";
  const scanned = { hasChanged: false, caughtUp: true };
  for (const file of files) {
    const cursor = progress.cursors[file.cursor] ?? newCursor();
    progress.cursors[file.cursor] = cursor;
    if (!scanned.caughtUp || isRead(cursor, file)) continue;
    const onLine: OnLine = (line, start, end, bytes) => {
      beforeLine?.(line, start, end, bytes);
      recordLine(conversation, cursor, line);
    };
    const reachedEnd = withOpenFile(file.path, (fd) => scanFile(fd, file, cursor, onLine, deadline, voices));
    if (reachedEnd === undefined) unread.push(file.path);
    else scanned.hasChanged = true;
    scanned.caughtUp = reachedEnd !== false;
  }
  session.source = sourceOf(files.flatMap(({ cursor }) => progress.cursors[cursor] ?? []));
  if (!hadProject) session.root = mainRootOf(session.project);
  return scanned;
}

/** `folder` holds its transcripts, and names the project where no line does. */
export function finishedSession(conversation: Conversation, folder: string): LocalSession {
  const { session, replies } = finish(conversation);
  return { ...session, project: session.project || basename(folder), replies: toBatches(replies) };
}

/** Reads a session from its start, and stores nothing. */
export function readSession(transcripts: Transcripts): LocalSession {
  const conversation = newConversation(transcripts.id);
  scanOn(conversation, transcripts);
  return finishedSession(conversation, transcripts.folder);
}

export const readTranscript = (transcript: string): LocalSession => readSession(transcriptsOf(sessionAt(transcript)));
