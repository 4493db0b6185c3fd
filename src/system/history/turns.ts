import { closeSync, openSync } from "node:fs";
import { type Line, type LineText, textIn } from "../../core/host/transcript-line.ts";
import type { Voices } from "../../core/host/voices.ts";
import { groupBy } from "../../core/text/maps.ts";
import { shortPath } from "../../core/text/path.ts";
import { MAIN_FILE, newConversation, newCursor } from "../../core/usage/conversation.ts";
import { finish } from "../../core/usage/follow.ts";
import { type Passage, type Turn, turnsOf } from "../../core/usage/turns.ts";
import type { Context } from "../context.ts";
import { statOf, withOpenFile } from "../disk/read.ts";
import { callsIn, keepingCallLines, type Located, type PastCall } from "./calls.ts";
import { lineAt, type OnLine, scanOn } from "./scan.ts";
import {
  projectNamesIn,
  projectsDir,
  sessionAt,
  sessionsIn,
  type Transcripts,
  transcriptsOf,
  UNREAD,
} from "./transcript-files.ts";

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

export interface PastTurn extends Turn {
  /** The calls that may have written prose, in order, with those of the subagents that it started. Ask before taking the next turn. */
  calls(): PastCall[];
}

interface Subagent {
  path: string;
  lines: Located[];
  /** Of its first reply. */
  time: number;
}

/** Those that did anything after `since`, in seconds since the epoch. */
function subagentsOf({ files, ...session }: Transcripts, since: number): Subagent[] {
  return files.flatMap((file) => {
    if (file.cursor === MAIN_FILE || (statOf(file.path)?.mtimeMs ?? 0) < since * 1000) return [];
    const lines: Located[] = [];
    const note = keepingCallLines((located) => lines.push(located));
    scanOn(newConversation(session.id), { ...session, files: [file] }, Infinity, note);
    const first = lines.find(({ line }) => line.kind === "reply")?.line;
    return first?.kind === "reply" ? { path: file.path, lines, time: first.time } : [];
  });
}

interface Reading {
  voices?: Voices;
  /** The place of a line in the file. What comes before it is not read, so styles and turns' numbers are then unknown. */
  from?: number;
}

/** A transcript's answered turns. The scan is a report's, and only a turn that is asked for has its text read. */
export function* turnsIn(transcript: string, { voices, from = 0 }: Reading = {}): Generator<PastTurn> {
  const session = sessionAt(transcript, false);
  const conversation = newConversation(session.id);
  conversation.progress.cursors[MAIN_FILE] = { ...newCursor(), offset: from };
  const passages: Passage[] = [];
  const lines: Located[] = [];
  let message = 0;
  let replyId: number | undefined;
  const noteCall = keepingCallLines((located) => lines.push(located));
  const note: OnLine = (line, start, end, bytes) => {
    noteCall(line, start, end, bytes);
    const reply = line.kind === "reply" && line.thread === "main" ? line : undefined;
    if (line.uuid && reply?.id !== replyId) [message, replyId] = [message + 1, reply?.id];
    if (reply || HOLDS_TEXT.has(line.kind)) passages.push({ line, start, end, message });
  };
  scanOn(conversation, { ...transcriptsOf(session), voices }, Infinity, note);
  for (const { tail, offset, size } of Object.values(conversation.progress.cursors))
    for (const line of tail) note(line, offset, size);
  if (passages.length === 0) return;
  const fd = openSync(transcript, "r");
  const read = (passage: Passage): LineText => textIn(lineAt(fd, passage).toString(), passage.line.uuid);
  const { places } = finish(conversation);
  let current = 0;
  const linesByTurn = groupBy(lines, ({ line }) => {
    current = places.get(line.uuid ?? 0)?.turn ?? current;
    return current;
  });
  const prompts = passages.flatMap(({ line }) => (line.kind === "prompt" ? line : []));
  const turnAt = (time: number): number | undefined =>
    places.get(prompts.findLast((prompt) => prompt.time <= time)?.uuid ?? 0)?.turn;
  let subagents: Map<number | undefined, Subagent[]> | undefined;
  function callsOf(turn: number): PastCall[] {
    const since = from > 0 ? conversation.session.firstTime : 0;
    subagents ??= groupBy(subagentsOf(transcriptsOf(sessionAt(transcript)), since), ({ time }) => turnAt(time));
    const delegated = (subagents.get(turn) ?? []).flatMap(
      ({ path, lines }) => withOpenFile(path, (file) => [...callsIn(file, lines)]) ?? [],
    );
    return [...callsIn(fd, linesByTurn.get(turn) ?? []), ...delegated].sort((a, b) => a.time - b.time);
  }
  try {
    for (const [turn, number] of turnsOf(conversation, passages, read)) yield { ...turn, calls: () => callsOf(number) };
  } finally {
    closeSync(fd);
  }
}
