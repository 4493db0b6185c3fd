import type { ReplyLine } from "../host/transcript-line.ts";
import { has } from "../host/versions.ts";
import { sessionStyle } from "../session/session-style.ts";
import { hashOf } from "../text/hash.ts";
import { type Conversation, type Cursor, indexReply, type Place } from "./conversation.ts";
import { contextOfRequest, newReply, type Reply, raiseCounts } from "./reply.ts";

// One response spans several lines. It counts once, at its largest. docs/files.md says what makes one response.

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
export function countReply(conversation: Conversation, file: Cursor, line: ReplyLine, place?: Place): void {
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
