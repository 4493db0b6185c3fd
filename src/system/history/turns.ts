import { closeSync, openSync } from "node:fs";
import { type Line, type LineText, textIn } from "../../core/host/transcript-line.ts";
import { shortPath } from "../../core/text/path.ts";
import { newConversation } from "../../core/usage/conversation.ts";
import { finish } from "../../core/usage/follow.ts";
import { type Passage, type Turn, turnsOf } from "../../core/usage/turns.ts";
import type { Context } from "../context.ts";
import { readAt, withOpenFile } from "../disk/read.ts";
import { scanOn } from "./scan.ts";
import { projectNamesIn, projectsDir, sessionAt, sessionsIn, transcriptsOf, UNREAD } from "./transcript-files.ts";

/** Every main transcript, oldest first, so that a turn is met in its own session before a fork's copy. */
export function allTranscripts(context: Context): { transcripts: string[]; gaps: string[] } {
  const unread: string[] = [];
  const files = projectNamesIn([projectsDir(context)], unread)
    .flatMap((name) => sessionsIn(`${projectsDir(context)}/${name}`, unread))
    .flatMap(({ folder, id }) => transcriptsOf(sessionAt(`${folder}/${id}.jsonl`, false), unread).files)
    .sort((a, b) => a.modified - b.modified);
  const transcripts: string[] = [];
  for (const { path } of files) {
    if (withOpenFile(path, () => true)) transcripts.push(path);
    else unread.push(path);
  }
  return { transcripts, gaps: unread.map((path) => `${shortPath(context, path)} ${UNREAD}`) };
}

const HOLDS_TEXT = new Set<Line["kind"]>(["prompt", "context", "restoration"]);

/** A transcript's answered turns. The scan is a report's, and only a turn that is asked for has its text read. */
export function* turnsIn(transcript: string): Generator<Turn> {
  const session = sessionAt(transcript, false);
  const conversation = newConversation(session.id);
  const passages: Passage[] = [];
  let message = 0;
  let replyId: number | undefined;
  const note = (line: Line, start: number, end: number): void => {
    const reply = line.kind === "reply" && line.thread === "main" ? line : undefined;
    if (line.uuid && reply?.id !== replyId) [message, replyId] = [message + 1, reply?.id];
    if (reply || HOLDS_TEXT.has(line.kind)) passages.push({ line, start, end, message });
  };
  scanOn(conversation, transcriptsOf(session), Infinity, note);
  for (const { tail, offset, size } of Object.values(conversation.progress.cursors))
    for (const line of tail) note(line, offset, size);
  if (passages.length === 0) return;
  const fd = openSync(transcript, "r");
  const read = ({ line, start, end }: Passage): LineText =>
    textIn(readAt(fd, start, end - start).toString(), line.uuid);
  try {
    yield* turnsOf(finish(conversation), passages, read);
  } finally {
    closeSync(fd);
  }
}
