import { hashOf, shortHash } from "../text/hash.ts";
import { asAmount, asArray, asRecord, asString, isRecord, type JsonRecord, parseJson } from "../text/json.ts";
import { asPath } from "../text/path.ts";
import { markOf } from "./context-marks.ts";
import { userWordsIn } from "./user-words.ts";
import { KNOWN_VOICES, type Voices, voicesIn } from "./voices.ts";

/** A line's place in the conversation, as hashes. `parent` is null at a root, and undefined where the line names none. */
interface Link {
  uuid?: number;
  parent?: number | null;
}

/** What a reply is counted by. History stores and adds up whatever is named here. */
export const noCounts = () => ({
  outputTokens: 0,
  thinkingTokens: 0,
  inputTokens: 0,
  cacheWriteTokens: 0,
  cacheReadTokens: 0,
  replyLines: 0,
  proseBytes: 0,
});
export type Counts = ReturnType<typeof noCounts>;
export const COUNTS = Object.keys(noCounts()) as (keyof Counts)[];

/** One content block of a response. */
export interface ReplyLine extends Link {
  kind: "reply";
  model: string;
  counts: Counts;
  /** The hash of the response's id. */
  id: number;
  /** The id is not of the API's own kind, so it may be one that a gateway gives to every response. */
  weakId: boolean;
  /** Beside a weak id, the hash of what names the request. Otherwise 0. */
  request: number;
  /** A subagent's reply is on a line of its own, or inside a progress line of the main conversation. */
  thread: "main" | "subagent" | "embedded";
  /** Seconds since the epoch; 0 where the line has no time. */
  time: number;
  version?: string;
  cwd?: string;
  /** The hash of the session that made the request, by the line's own account. */
  origin?: number;
  /** `/branch` marks the lines that it copies. */
  branched: boolean;
  stop?: string;
  /** It is a thinking block that the user is shown as a note before a tool call. */
  narrates?: true;
  /** The tools that it calls. */
  tools?: string[];
  advisor?: { model: string; counts: Counts };
}

/** All that we take from a transcript line. No prompt or reply text is in it. */
export type Line =
  | ReplyLine
  | (Link & { kind: "prompt"; time: number; version?: string; cwd?: string; midTurn: boolean })
  | (Link & { kind: "style"; name: string | null; instructions: boolean; textHash?: string; altered?: boolean })
  | (Link & { kind: "restoration" | "pin" | "unpin"; name: string | null; textHash?: string })
  | (Link & { kind: "compaction" | "alteration" | "other" | "unreadable" })
  /** What a hook told the model. */
  | (Link & { kind: "context"; voices?: string[] })
  /** It tells of the style, or holds a message, in a shape that we do not know. */
  | (Link & { kind: "unfamiliar"; version?: string; isMessage: boolean })
  | (Link & { kind: "queued"; time: number })
  | (Link & { kind: "cost"; usd: number; outputTokens: number });

const SYNTHETIC_MODEL = "<synthetic>";
export const UNREADABLE: Line = { kind: "unreadable" };
export const NOTHING: Line = { kind: "other" };

const MAX_COUNT = 2 ** 32 - 1;
const NOT_A_PROMPT = /^\s*(<(local-command-|command-name>|bash-std)|\[Request interrupted)/;

const count = (value: unknown): number => Math.min(Math.floor(asAmount(value) ?? 0), MAX_COUNT);

const keyOf = (id: unknown): number | undefined => (typeof id === "string" && id ? hashOf(id) : undefined);

const secondsOf = (timestamp: unknown): number => count(Date.parse(asString(timestamp) ?? "") / 1000);

function linesIn(text: string): number {
  const shown = text.trim();
  let lines = shown ? 1 : 0;
  for (let at = shown.indexOf("\n"); at >= 0; at = shown.indexOf("\n", at + 1)) lines++;
  return lines;
}

const blocksOf = (content: unknown): JsonRecord[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : asArray(content).map(asRecord);

const textsOf = (blocks: JsonRecord[]): string[] =>
  blocks.filter((block) => block.type === "text").map((block) => asString(block.text) ?? "");

/** The mark comes early in a signature, which can run to many kilobytes. */
const SIGNATURE_OPENING = 1024;

/** Current models send a longer note before a tool call as a thinking block, with this mark in its signature. */
const isNarration = (block: unknown): block is JsonRecord =>
  isRecord(block) &&
  block.type === "thinking" &&
  Buffer.from(asString(block.signature)?.slice(0, SIGNATURE_OPENING) ?? "", "base64").includes("\x42\x09narration");

/** The API's ids are `msg_` and at least this many random characters. */
const MIN_ID_LENGTH = 24;

const countsIn = (usage: JsonRecord): Counts => ({
  outputTokens: count(usage.output_tokens),
  thinkingTokens: count(asRecord(usage.output_tokens_details).thinking_tokens),
  inputTokens: count(usage.input_tokens),
  cacheWriteTokens: count(usage.cache_creation_input_tokens),
  cacheReadTokens: count(usage.cache_read_input_tokens),
  replyLines: 0,
  proseBytes: 0,
});

function addTextOf(content: unknown, counts: Counts): Counts {
  for (const block of typeof content === "string" ? blocksOf(content) : asArray(content)) {
    if (!isRecord(block) || block.type !== "text" || typeof block.text !== "string") continue;
    counts.replyLines += linesIn(block.text);
    counts.proseBytes += Buffer.byteLength(block.text);
  }
  return counts;
}

export function addCounts(total: Counts, added: Counts): Counts {
  for (const name of COUNTS) total[name] += added[name];
  return total;
}

const isAdvice = (call: unknown): call is JsonRecord => isRecord(call) && call.type === "advisor_message";

/** An advisor's tokens are billed, and are in no count but these. */
function advisorOf(usage: JsonRecord): ReplyLine["advisor"] {
  if (!asArray(usage.iterations).some(isAdvice)) return undefined;
  const calls = asArray(usage.iterations).filter(isAdvice);
  const counts = calls.map(countsIn).reduce(addCounts);
  return { model: asString(calls[0]?.model) ?? "unknown", counts };
}

function toolsIn(content: unknown): string[] | undefined {
  let tools: string[] | undefined;
  for (const block of asArray(content))
    if (isRecord(block) && block.type === "tool_use") tools = [...(tools ?? []), String(asString(block.name))];
  return tools;
}

function replyOf(line: JsonRecord, link: Link, thread: ReplyLine["thread"]): Line {
  const message = asRecord(line.message);
  if (message.model === SYNTHETIC_MODEL || !isRecord(line.message))
    return thread === "subagent" ? NOTHING : { kind: "other", ...link };
  const usage = asRecord(message.usage);
  const id = asString(message.id) || asString(line.requestId) || "";
  const weakId = thread !== "embedded" && !(id.startsWith("msg_") && id.length >= MIN_ID_LENGTH);
  return {
    kind: "reply",
    uuid: link.uuid,
    parent: link.parent,
    id: hashOf(id),
    weakId,
    request: weakId ? (keyOf(line.requestRef) ?? keyOf(line.requestId) ?? 0) : 0,
    model: asString(message.model) ?? "unknown",
    thread,
    time: secondsOf(line.timestamp),
    version: asString(line.version),
    cwd: asPath(line.cwd),
    origin: keyOf(line.session_id),
    branched: line.forkedFrom !== undefined,
    stop: asString(message.stop_reason),
    narrates: asArray(message.content).some(isNarration) || undefined,
    tools: toolsIn(message.content),
    counts: addTextOf(message.content, countsIn(usage)),
    advisor: advisorOf(usage),
  };
}

const hasImage = (blocks: JsonRecord[]): boolean => blocks.some(({ type }) => type === "image");

const isFromUser = (blocks: JsonRecord[]): boolean =>
  hasImage(blocks) || userWordsIn(textsOf(blocks).join("\n")) !== undefined;

function isPrompt(line: JsonRecord): boolean {
  const blocks = blocksOf(asRecord(line.message).content);
  if (line.isMeta || line.isCompactSummary || blocks.some((block) => block.type === "tool_result")) return false;
  const origin = asRecord(line.origin).kind;
  const isHuman = origin === undefined ? !NOT_A_PROMPT.test(textsOf(blocks)[0] ?? "") : origin === "human";
  return isHuman && isFromUser(blocks);
}

const promptOf = (line: JsonRecord, link: Link, midTurn: boolean): Line => ({
  kind: "prompt",
  ...link,
  time: secondsOf(line.timestamp),
  version: asString(line.version),
  cwd: asPath(line.cwd),
  midTurn,
});

const unfamiliar = (line: JsonRecord, link: Link, isMessage: boolean): Line => ({
  kind: "unfamiliar",
  ...link,
  version: asString(line.version),
  isMessage,
});

const textHashOf = (text: string | undefined): string | undefined =>
  text?.trim() ? shortHash(text.trim()) : undefined;

/** Our own word on the style. The style's text follows the opening paragraph. */
function markIn(text: string, link: Link): Line | undefined {
  const mark = markOf(text);
  return mark && { ...mark, ...link, textHash: textHashOf(/\n\n(.*)/s.exec(text)?.[1]) };
}

const stringsIn = (list: unknown): string[] => asArray(list).filter((item) => typeof item === "string");

function attachmentOf(line: JsonRecord, link: Link, known: Voices): Line {
  const { type, style, content, origin, prompt, row, askedOf, hookEvent } = asRecord(line.attachment);
  const other: Line = { kind: "other", ...link };
  const mark = (): Line | undefined =>
    stringsIn(content)
      .map((text) => markIn(text, link))
      .findLast(Boolean);
  switch (type) {
    case "output_style":
      if (style !== null && typeof style !== "string") return unfamiliar(line, link, false);
      return { kind: "style", ...link, name: asString(style) ?? null, instructions: false };
    case "output_style_instructions": {
      const { name, prompt: text } = asRecord(style);
      if (style && !asString(name)) return unfamiliar(line, link, false);
      const [textHash, altered] = [textHashOf(asString(text)), line.textRewritten !== undefined];
      return { kind: "style", ...link, name: asString(name) ?? null, instructions: true, textHash, altered };
    }
    case "attachment_answer": {
      // On a resume a mod can change instructions that were given earlier. Ours says so with a mark of its own.
      const isForeign = stringsIn(askedOf).some((mod) => !mod.startsWith("onstyle@"));
      return isForeign && asRecord(row).type === "output_style_instructions" ? { kind: "alteration", ...link } : other;
    }
    case "queued_command":
      return asRecord(origin).kind === "human" && isFromUser(blocksOf(prompt)) ? promptOf(line, link, true) : other;
    case "hook_additional_context":
      return mark() ?? { kind: "context", ...link, voices: voicesIn(stringsIn(content), known) };
    case "hook_success": {
      // Only these two hooks' plain output reaches the model.
      const isSent = hookEvent === "SessionStart" || hookEvent === "UserPromptSubmit";
      const voices = isSent ? voicesIn(stringsIn([content]), known) : [];
      return voices.length > 0 ? { kind: "context", ...link, voices } : other;
    }
    case "plugin_note":
      return mark() ?? other;
    default:
      return style !== undefined || /style/i.test(String(asString(type))) ? unfamiliar(line, link, false) : other;
  }
}

function costOf(line: JsonRecord): Line {
  const usd = asAmount(line.totalCostUSD);
  const models = Object.values(asRecord(line.modelUsage));
  const outputTokens = models.reduce<number>((sum, model) => sum + count(asRecord(model).outputTokens), 0);
  return usd === undefined || line.hasUnknownModelCost ? NOTHING : { kind: "cost", usd, outputTokens };
}

/** A line that a crash tore, or padded with NUL bytes, runs into the next one that was written. */
const splitTorn = (text: string): string[] => text.split(/(\0+)|(?=\{"parentUuid":)/).filter(Boolean);

const parsePiece = (text: string, voices: Voices): Line => {
  const json = parseJson(text);
  return isRecord(json) ? lineOf(json, voices) : text.trim() ? UNREADABLE : NOTHING;
};

/** One line, or where it is torn, each of its pieces. */
export const parseLines = (text: string): Line[] => parseLinesWith(text, KNOWN_VOICES);

export function parseLinesWith(text: string, voices: Voices): Line[] {
  const json = parseJson(text);
  return isRecord(json) ? [lineOf(json, voices)] : splitTorn(text).map((piece) => parsePiece(piece, voices));
}

function lineOf(line: JsonRecord, voices: Voices): Line {
  const sidechain = line.isSidechain === true;
  const parent =
    keyOf(line.parentUuid) ?? keyOf(line.logicalParentUuid) ?? (line.parentUuid === null ? null : undefined);
  const link: Link = { uuid: keyOf(line.uuid), parent };
  if (line.type === "assistant") return replyOf(line, link, sidechain ? "subagent" : "main");
  if (line.type === "progress") {
    // Some old subagent replies are recorded nowhere else.
    const embedded = asRecord(asRecord(line.data).message);
    if (embedded.type === "assistant") return replyOf(Object.assign(line, embedded), sidechain ? {} : link, "embedded");
  }
  if (sidechain) return NOTHING;
  // Copies of requests hold messages too, but have no place in the conversation.
  if (link.uuid && line.type !== "user" && asRecord(line.message).content) return unfamiliar(line, link, true);
  if (line.type === "user" && isPrompt(line)) return promptOf(line, link, false);
  if (line.type === "attachment") return attachmentOf(line, link, voices);
  if (line.type === "cost-state") return costOf(line);
  if (line.type === "queue-operation") return { kind: "queued", time: secondsOf(line.timestamp) };
  return { kind: line.subtype === "compact_boundary" ? "compaction" : "other", ...link };
}

export interface LineText {
  /** Of a prompt: what the user typed and pasted, without the notes of editors and agents. */
  texts: string[];
  /** Of a prompt: what they typed. */
  typed?: string;
  /** Of a reply: the notes that came as thinking blocks. One whose text the API left out is empty. */
  notes?: string[];
  hasImage: boolean;
}

/** What the prompt, reply or hook's context with this uuid says. */
export function textIn(text: string, uuid: number | undefined): LineText {
  const isWanted = (piece: unknown): boolean => keyOf(asRecord(piece).uuid) === uuid;
  const line = asRecord(parseJson(text) ?? splitTorn(text).map(parseJson).find(isWanted));
  const { content, prompt } = asRecord(line.attachment);
  const blocks = blocksOf(asRecord(line.message).content ?? prompt);
  if (line.type !== "user" && prompt === undefined)
    return {
      texts: [...stringsIn(content), ...textsOf(blocks)],
      notes: blocks.filter(isNarration).map(({ thinking }) => asString(thinking) ?? ""),
      hasImage: hasImage(blocks),
    };
  const { typed = "", withPastes = "" } = userWordsIn(textsOf(blocks).join("\n")) ?? {};
  return { texts: withPastes ? [withPastes] : [], typed, hasImage: hasImage(blocks) };
}
