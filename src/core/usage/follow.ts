import { recordAfter } from "../host/style-record.ts";
import type { Line } from "../host/transcript-line.ts";
import { type Conversation, type Cursor, MAIN_FILE, type Place, START } from "./conversation.ts";
import { countReply } from "./count.ts";

// A transcript is a tree: a rewind starts a new branch. Each line takes its turn and style from its parent.

/** A parent that has not come within this many lines is lost, and the line before stands in for it. */
const MAX_WAITING = 48;

function turnOf({ session, progress, places }: Conversation, line: Line, parent: Place): number {
  if (line.kind !== "prompt") return parent.turn;
  // History that is appended again repeats its prompts, which are then no later than what came before.
  const original = line.time > session.lastTime ? undefined : places.get(line.uuid ?? 0);
  return original?.turn ?? ++progress.turns;
}

function placeAfter(conversation: Conversation, line: Line, parent: Place): Place {
  if (line.kind === "other") return parent;
  const turn = turnOf(conversation, line, parent);
  const style = recordAfter(parent.style, line, conversation.progress.styleTexts);
  const hasEnded = line.kind === "reply" ? line.stop === "end_turn" : line.kind !== "prompt" && parent.hasEnded;
  const isCompacted = parent.isCompacted || line.kind === "compaction";
  const isSame =
    turn === parent.turn &&
    style === parent.style &&
    hasEnded === parent.hasEnded &&
    isCompacted === parent.isCompacted;
  return isSame ? parent : { turn, style, hasEnded, isCompacted };
}

function placeLine(conversation: Conversation, line: Line, parent: Place): void {
  const { progress, places } = conversation;
  const { uuid } = line;
  const place = placeAfter(conversation, line, parent);
  if (line.kind === "reply")
    countReply(conversation, progress.cursors[MAIN_FILE] as Cursor, line, line.thread === "main" ? place : undefined);
  progress.end = place;
  if (!uuid) return;
  places.set(uuid, place);
  for (let at = 0; at < progress.waiting.length; at++) {
    const child = progress.waiting[at]?.line;
    if (child?.parent !== uuid) continue;
    progress.waiting.splice(at, 1);
    placeLine(conversation, child, place);
    at = -1;
  }
}

function placeOldestWaiting(conversation: Conversation): void {
  const orphan = conversation.progress.waiting.shift();
  if (orphan) placeLine(conversation, orphan.line, conversation.places.get(orphan.after ?? 0) ?? START);
}

/** The parent was in what a crash destroyed. If the turn before had ended, so was a prompt. */
function placeAfterDamage(conversation: Conversation, line: Line): void {
  const { progress } = conversation;
  if (line.kind !== "prompt" && progress.end.hasEnded)
    placeLine(conversation, { kind: "prompt", time: Infinity, midTurn: true }, progress.end);
  placeLine(conversation, line, progress.end);
}

function link(conversation: Conversation, line: Line): void {
  const { progress, places } = conversation;
  const { lastUuid: after, afterDamage, waiting } = progress;
  progress.lastUuid = line.uuid;
  progress.afterDamage = false;
  const parent = line.parent ? places.get(line.parent) : line.parent === null ? START : progress.end;
  if (parent) placeLine(conversation, line, parent);
  else if (afterDamage && waiting.length === 0) placeAfterDamage(conversation, line);
  else if (waiting.push({ line, after }) > MAX_WAITING) placeOldestWaiting(conversation);
}

function recordInMain(conversation: Conversation, line: Line): void {
  const { session, progress } = conversation;
  if (line.kind === "unreadable") progress.afterDamage = true;
  else if (line.kind === "cost") session.cost = { usd: line.usd, outputTokens: line.outputTokens };
  else if (line.kind === "queued") progress.opened ??= progress.lastUuid === undefined ? line.time : 0;
  else if (line.uuid || line.kind !== "other") link(conversation, line);
}

/** Takes in one line of a file. Only the main file holds the conversation. */
export function recordLine(conversation: Conversation, file: Cursor, line: Line): void {
  const { session, progress } = conversation;
  const inMainFile = file === progress.cursors[MAIN_FILE];
  if (line.kind === "unreadable") session.unreadableLines++;
  if (line.kind === "reply" && (!inMainFile || line.thread === "subagent")) countReply(conversation, file, line);
  else if (inMainFile) recordInMain(conversation, line);
  if (line.kind !== "reply" && line.kind !== "prompt") return;
  session.project ||= line.cwd ?? "";
  if (line.time === 0) return;
  session.firstTime = Math.min(session.firstTime || line.time, line.time);
  session.lastTime = Math.max(session.lastTime, line.time);
}

/** Counts the unfinished last lines, and those that still wait for a parent. No reading can go on afterwards. */
export function finish(conversation: Conversation): Conversation {
  const { cursors, waiting } = conversation.progress;
  for (const file of Object.values(cursors)) for (const line of file.tail) recordLine(conversation, file, line);
  while (waiting.length > 0) placeOldestWaiting(conversation);
  return conversation;
}
