import { recordAfter } from "../host/style-record.ts";
import type { Line, ReplyLine } from "../host/transcript-line.ts";
import { has, NEWEST_KNOWN } from "../host/versions.ts";
import { joinVoices } from "../host/voices.ts";
import { sessionStyle } from "../session/session-style.ts";
import { hashOf } from "../text/hash.ts";
import { type Conversation, type Cursor, indexReply, MAIN_FILE, type Place, START } from "./conversation.ts";
import { contextOfRequest, newReply, type Reply, raiseCounts } from "./reply.ts";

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
  const kept = line.kind === "compaction" ? undefined : parent.voice;
  const voice = line.kind === "context" ? joinVoices(line.voices ?? [], kept) : kept;
  const isSame =
    voice === parent.voice &&
    turn === parent.turn &&
    style === parent.style &&
    hasEnded === parent.hasEnded &&
    isCompacted === parent.isCompacted;
  return isSame ? parent : { turn, style, voice, hasEnded, isCompacted };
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
  if (line.kind === "unfamiliar") {
    const hasMessages = line.isMessage || Boolean(session.unfamiliar?.hasMessages);
    session.unfamiliar = { version: line.version, known: NEWEST_KNOWN, hasMessages };
  }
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

// One response spans several lines. It counts once, at its largest. Some gateways give every response one id, or none:
// - Lines with an id of the API's own kind are one response, unless their final counts differ or one comes later, in
//   another turn.
// - Lines with any other id are one response if one follows the other, or if they agree in turn, request and counts.

const isFinal = ({ stop, counts, version }: ReplyLine): boolean =>
  stop !== undefined && counts.outputTokens > 0 && has(version, "finalCounts");

/** Whether a line's counts show that it is of another request than the reply. */
function contradicts(reply: Reply, line: ReplyLine): boolean {
  if (reply.final !== isFinal(line)) return false;
  const isOtherContext = contextOfRequest(reply) !== contextOfRequest(line.counts);
  return isOtherContext || (reply.final && reply.outputTokens !== line.counts.outputTokens);
}

/** The file's latest reply, where this line has its id and request. */
function latestLike({ byId, byLine }: Conversation, { latest }: Cursor, line: ReplyLine): Reply | undefined {
  if (latest?.id !== line.id || latest.request !== line.request) return undefined;
  const reply = latest.line ? byLine.get(latest.line) : byId.get(latest.id);
  return reply?.id === line.id ? reply : undefined;
}

/** The response that a line belongs to, if we have met it. The id alone does not say, as gateways repeat one. */
function replyOf(conversation: Conversation, file: Cursor, line: ReplyLine, place?: Place): Reply | undefined {
  const namesake = conversation.byId.get(line.id);
  if (!namesake) return undefined;
  const latest = latestLike(conversation, file, line);
  if (latest && (line.parent === file.latest?.uuid || line.uuid === file.latest?.uuid)) return latest;
  const isOtherTurn = ({ turn }: Reply): boolean => place !== undefined && place.turn !== turn;
  // A copy keeps its time, and its counts where they are final.
  const isLater = line.time > conversation.session.lastTime && namesake.turn > 0 && isOtherTurn(namesake);
  const isWeak = line.weakId && namesake.weakId;
  if (!isWeak && !isLater && !(isFinal(line) && contradicts(namesake, line))) return namesake;
  const sameLine = line.uuid ? conversation.byLine.get(line.uuid >>> 0) : undefined;
  if (sameLine?.id === line.id) return sameLine;
  // The results of parallel tool calls lie between the lines of one response.
  return latest && !isOtherTurn(latest) && !contradicts(latest, line) ? latest : undefined;
}

export function originOf({ session, progress: { opened = 0 } }: Conversation, line: ReplyLine): Reply["origin"] {
  if (line.branched || (line.time > 0 && line.time < opened)) return "copied";
  if (line.origin === undefined) return "unstated";
  return line.origin === hashOf(session.name) ? "own" : "other";
}

function addReply(conversation: Conversation, line: ReplyLine, id: number, firstLine: number): Reply {
  const { model, weakId } = line;
  const origin = originOf(conversation, line);
  const reply = newReply(id, { thread: "subagent", style: null, version: null, model, final: false, weakId, origin });
  reply.line = firstLine;
  reply.time = line.time;
  conversation.replies.push(reply);
  indexReply(conversation, reply);
  return reply;
}

function placeInMainThread(conversation: Conversation, reply: Reply, line: ReplyLine, place: Place): void {
  const { name, version } = sessionStyle({ transcript: place.style, version: line.version }).sent;
  reply.thread = "main";
  reply.turn = place.turn;
  reply.style = name;
  reply.version = version;
  reply.voice = place.voice;
  reply.weakId = line.weakId;
  reply.origin = originOf(conversation, line);
}

/** An advisor's reply is keyed after the response that consulted it. */
function countAdvisor(conversation: Conversation, line: ReplyLine, consulting: Reply): void {
  if (!line.advisor) return;
  const id = line.id + 1 + (line.weakId ? consulting.line : 0);
  const reply = conversation.byId.get(id) ?? addReply(conversation, line, id, 0);
  Object.assign(reply, { thread: "advisor", model: line.advisor.model, weakId: false });
  raiseCounts(reply, line.advisor.counts, true);
}

/** `place` is undefined for a subagent. */
function countReply(conversation: Conversation, file: Cursor, line: ReplyLine, place?: Place): void {
  const { id, uuid = 0, request, counts } = line;
  const reply = replyOf(conversation, file, line, place) ?? addReply(conversation, line, id, uuid >>> 0);
  file.latest = { id, line: reply.line, uuid, request };
  // A subagent's file can hold copies of the main conversation, whose replies they remain.
  if (place && reply.thread !== "main") placeInMainThread(conversation, reply, line, place);
  // Each line repeats the response's tokens, but has a text of its own.
  const { replyLines, proseBytes } = reply;
  const addsText = place && counts.proseBytes > 0 && (proseBytes === 0 || !conversation.places.has(uuid));
  raiseCounts(reply, counts, isFinal(line));
  reply.replyLines = replyLines + (addsText ? counts.replyLines : 0);
  reply.proseBytes = proseBytes + (addsText ? counts.proseBytes : 0);
  countAdvisor(conversation, line, reply);
}
