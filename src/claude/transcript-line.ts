import { hashOf } from "../text/hash.ts";
import { asAmount, asArray, asRecord, asString, isRecord, type JsonRecord, parseJson } from "../text/json.ts";
import { restorationIn } from "./context-marks.ts";

/** A line's place in the conversation, as hashes. `parent` is null at a root, and undefined where the line names none. */
export interface Link {
  uuid?: number;
  parent?: number | null;
}

export interface Reply extends Link {
  kind: "reply";
  /** The hash of the response's id. */
  id: number;
  model: string;
  subagent: boolean;
  /** Seconds since the epoch; 0 where the line has no time. */
  time: number;
  version?: string;
  cwd?: string;
  /** The session that made the request, by the line's own account. */
  origin?: string;
  /** `/branch` marks the lines that it copies. */
  branched: boolean;
  finished: boolean;
  output: number;
  thinking: number;
  input: number;
  cacheWrite: number;
  cacheRead: number;
  lines: number;
  proseBytes: number;
}

/** All that we take from a transcript line. No prompt or reply text is in it. */
export type Entry =
  | Reply
  | (Link & { kind: "prompt"; time: number; version?: string; cwd?: string; midTurn: boolean })
  | (Link & { kind: "style"; name: string | null; instructions: boolean })
  | (Link & { kind: "restoration"; name: string | null })
  | (Link & { kind: "compaction" | "other" | "unreadable" })
  | (Link & { kind: "queued"; time: number })
  | (Link & { kind: "cost"; usd: number; outputTokens: number });

const SYNTHETIC_MODEL = "<synthetic>";
export const UNREADABLE: Entry = { kind: "unreadable" };
export const NOTHING: Entry = { kind: "other" };

const MAX_COUNT = 2 ** 32 - 1;
const NOT_A_PROMPT = /^\s*(<(local-command-|command-name>|bash-std|task-notification>)|\[Request interrupted)/;

const count = (value: unknown): number => Math.min(Math.floor(asAmount(value) ?? 0), MAX_COUNT);

const keyOf = (id: unknown): number | undefined => (typeof id === "string" && id ? hashOf(id) : undefined);

export const secondsOf = (timestamp: unknown): number => count(Date.parse(asString(timestamp) ?? "") / 1000);

export function linesIn(text: string): number {
  const shown = text.trim();
  let lines = shown ? 1 : 0;
  for (let at = shown.indexOf("\n"); at >= 0; at = shown.indexOf("\n", at + 1)) lines++;
  return lines;
}

const blocksOf = (content: unknown): JsonRecord[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : asArray(content).map(asRecord);

const textsOf = (blocks: JsonRecord[]): string[] =>
  blocks.filter((block) => block.type === "text").map((block) => asString(block.text) ?? "");

function replyOf(line: JsonRecord, link: Link, subagent: boolean): Entry {
  const message = asRecord(line.message);
  const id = keyOf(message.id) ?? keyOf(line.requestId) ?? keyOf(line.uuid);
  if (!id || !isRecord(message.usage) || message.model === SYNTHETIC_MODEL) return { kind: "other", ...link };
  const { usage } = message;
  const texts = textsOf(blocksOf(message.content));
  return {
    kind: "reply",
    uuid: link.uuid,
    parent: link.parent,
    id,
    model: asString(message.model) ?? "unknown",
    subagent,
    time: secondsOf(line.timestamp),
    version: asString(line.version),
    cwd: asString(line.cwd),
    origin: asString(line.session_id),
    branched: line.forkedFrom !== undefined,
    finished: typeof message.stop_reason === "string",
    output: count(usage.output_tokens),
    thinking: count(asRecord(usage.output_tokens_details).thinking_tokens),
    input: count(usage.input_tokens),
    cacheWrite: count(usage.cache_creation_input_tokens),
    cacheRead: count(usage.cache_read_input_tokens),
    lines: texts.reduce((sum, text) => sum + linesIn(text), 0),
    proseBytes: texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0),
  };
}

function isPrompt(line: JsonRecord): boolean {
  const blocks = blocksOf(asRecord(line.message).content);
  if (line.isMeta || line.isCompactSummary || blocks.some((block) => block.type === "tool_result")) return false;
  const origin = asRecord(line.origin).kind;
  return origin === undefined ? !NOT_A_PROMPT.test(textsOf(blocks)[0] ?? "") : origin === "human";
}

const promptOf = (line: JsonRecord, link: Link, midTurn: boolean): Entry => ({
  kind: "prompt",
  ...link,
  time: secondsOf(line.timestamp),
  version: asString(line.version),
  cwd: asString(line.cwd),
  midTurn,
});

function attachmentOf(line: JsonRecord, link: Link): Entry {
  const { type, style, content, origin } = asRecord(line.attachment);
  if (type === "output_style") return { kind: "style", ...link, name: asString(style) ?? null, instructions: false };
  if (type === "output_style_instructions") {
    return { kind: "style", ...link, name: asString(asRecord(style).name) ?? null, instructions: true };
  }
  if (type === "queued_command" && asRecord(origin).kind === "human") return promptOf(line, link, true);
  const contexts = type === "hook_additional_context" ? asArray(content) : [];
  const name = contexts.map((text) => restorationIn(asString(text) ?? "")).findLast((found) => found !== undefined);
  return name === undefined ? { kind: "other", ...link } : { kind: "restoration", ...link, name };
}

function costOf(line: JsonRecord): Entry {
  const usd = asAmount(line.totalCostUSD);
  const models = Object.values(asRecord(line.modelUsage));
  const outputTokens = models.reduce<number>((sum, model) => sum + count(asRecord(model).outputTokens), 0);
  return usd === undefined || line.hasUnknownModelCost ? NOTHING : { kind: "cost", usd, outputTokens };
}

export const parseLine = (text: string): Entry => entryOf(parseJson(text), text);

/** A key that this starts to read needs a place in the layouts of `transcript-shape.ts`. */
export function entryOf(line: unknown, text: string): Entry {
  if (!isRecord(line)) return text.trim() ? UNREADABLE : NOTHING;
  const sidechain = line.isSidechain === true;
  const parent =
    keyOf(line.parentUuid) ?? keyOf(line.logicalParentUuid) ?? (line.parentUuid === null ? null : undefined);
  const link: Link = sidechain ? {} : { uuid: keyOf(line.uuid), parent };
  if (line.type === "assistant") return replyOf(line, link, sidechain);
  if (line.type === "progress") {
    // Some old subagent replies are recorded nowhere else.
    const embedded = asRecord(asRecord(line.data).message);
    if (embedded.type === "assistant") return replyOf({ ...line, ...embedded }, link, true);
  }
  if (sidechain) return NOTHING;
  if (line.type === "user" && isPrompt(line)) return promptOf(line, link, false);
  if (line.type === "attachment") return attachmentOf(line, link);
  if (line.type === "cost-state") return costOf(line);
  if (line.type === "queue-operation") return { kind: "queued", time: secondsOf(line.timestamp) };
  return { kind: line.subtype === "compact_boundary" ? "compaction" : "other", ...link };
}
