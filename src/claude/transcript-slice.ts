import { type Entry, linesIn, NOTHING, SYNTHETIC_MODEL, secondsOf } from "./transcript-line.ts";

// A short cut past JSON.parse for the four shapes that make up nearly all of a transcript. Each pattern
// spans its whole line and passes over only keys that parseLine ignores; any other line is left to parseLine.

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const PLAIN = String.raw`[ !#-\[\]-~]*`;
const COUNT = String.raw`(\d{1,9})`;

const nested = (depth: number): string =>
  String.raw`[{\[][^"{}\[\]]*(?:(?:${STRING}${depth > 1 ? `|${nested(depth - 1)}` : ""})[^"{}\[\]]*)*[}\]]`;
const value = (depth: number): string => String.raw`(?:${STRING}|[\w.+-]+|${nested(depth)})`;
const passOver = (readKeys: string, depth: number): string =>
  String.raw`(?:,"(?!(?:${readKeys})")\w+":${value(depth)})*`;

const LINE_KEYS =
  "parentUuid|logicalParentUuid|isSidechain|message|attachment|type|subtype|uuid|timestamp|session_id|cwd|version|forkedFrom";
const inLine = passOver(LINE_KEYS, 2);
const inMessage = passOver("id|model|content|usage|stop_reason", 2);
const inUsage = passOver("(?:cache_creation_|cache_read_)?input_tokens|output_tokens(?:_details)?", 3);

const HEAD = String.raw`^\{"parentUuid":"(${PLAIN})","isSidechain":(?:(true)|false)${inLine}`;
const STOP = `(?:,"stop_reason":(?:null|(")${PLAIN}")${inMessage})?`;
const BLOCK = String.raw`\{"type":(?:"text","text":(${STRING})|"(?:thinking|tool_use)"${passOver("type", 4)})\}`;
const USAGE =
  String.raw`\{"input_tokens":${COUNT},"cache_creation_input_tokens":${COUNT},"cache_read_input_tokens":${COUNT}${inUsage}` +
  String.raw`,"output_tokens":${COUNT}(?:,"output_tokens_details":\{"thinking_tokens":${COUNT}\})?${inUsage}\}`;
const TAIL =
  `,"uuid":"(${PLAIN})","timestamp":"(${PLAIN})"${inLine}(?:,"session_id":"(${PLAIN})"${inLine})?` +
  String.raw`,"cwd":(${STRING})${inLine},"version":"(${PLAIN})"${inLine}\}\r?$`;

const REPLY = new RegExp(
  String.raw`${HEAD},"message":\{(?:"id":"(\w+)"${inMessage},"model":"(${PLAIN})"|"model":"(${PLAIN})","id":"(\w+)")${inMessage}` +
    String.raw`,"content":\[${BLOCK}\]${inMessage}${STOP},"usage":${USAGE}${inMessage}${STOP}\}${inLine},"type":"assistant"${TAIL}`,
);
const STYLE_MARKER = new RegExp(
  String.raw`${HEAD},"attachment":\{"type":"output_style","style":(${STRING})${passOver("type|style", 1)}\},"type":"attachment"${TAIL}`,
);
const BOOKKEEPING = new RegExp(
  String.raw`^\{"type":"(?:api-request[\w-]*|last-prompt|ai-title|mode|permission-mode|atis-latch|file-history-snapshot)"${passOver("type|subtype|uuid", 5)}\}\r?$`,
);
const RESULT_HEAD =
  /^\{"parentUuid":"([\w-]+)","isSidechain":(?:(true)|false)(?:,"(?:promptId|agentId)":"[\w-]+")*,"type":"user","message":\{"role":"user","content":\[\{(?:"tool_use_id":"\w+",)?"type":"tool_result"/;
const RESULT_UUID = /^\]\},"uuid":"([\w-]+)","timestamp":"/;
const RESULT_TAIL = /,"sourceToolAssistantUUID":"([\w-]+)"(?:,"\w+":"[^"\\]*")*\}\r?$/;
const UUID_AFTER_CONTENT = Buffer.from(']},"uuid":"');

const HEAD_BYTES = 320;
const TAIL_BYTES = 512;
/** Past this, JSON.parse is as fast, and a pattern's backtracking stack grows. */
const MAX_MATCHED_BYTES = 32_768;

/** Lines are matched as Latin-1, which is a plain copy, so a captured string is decoded afterwards. */
function decode(literal: string): string | undefined {
  if (!/[^ -[\]-~]/.test(literal)) return literal.slice(1, -1);
  try {
    return JSON.parse(/[\x80-\xff]/.test(literal) ? Buffer.from(literal, "latin1").toString() : literal);
  } catch {
    return undefined;
  }
}

function sliceReply(line: string): Entry | undefined {
  const match = REPLY.exec(line);
  if (!match) return undefined;
  const subagent = match[2] !== undefined;
  const model = match[4] ?? match[5] ?? "";
  const text = match[7] === undefined ? "" : decode(match[7]);
  const cwd = decode(match[18] ?? "");
  if (text === undefined || cwd === undefined || model === SYNTHETIC_MODEL) return undefined;
  return {
    kind: "reply",
    uuid: subagent ? undefined : match[15],
    parent: subagent ? undefined : match[1],
    id: match[3] ?? match[6] ?? "",
    model,
    subagent,
    time: secondsOf(match[16]),
    version: match[19],
    cwd,
    origin: match[17],
    branched: false,
    finished: (match[8] ?? match[14]) !== undefined,
    output: Number(match[12]),
    thinking: Number(match[13] ?? 0),
    input: Number(match[9]),
    cacheWrite: Number(match[10]),
    cacheRead: Number(match[11]),
    lines: text ? linesIn(text) : 0,
    proseBytes: text ? Buffer.byteLength(text) : 0,
  };
}

function sliceStyleMarker(line: string): Entry | undefined {
  const match = STYLE_MARKER.exec(line);
  const name = match && !match[2] ? decode(match[3] ?? "") : undefined;
  return name === undefined
    ? undefined
    : { kind: "style", uuid: match?.[4], parent: match?.[1], name, instructions: false };
}

/** Tool results are most of the bytes, and we need only their link. */
function sliceToolResult(head: RegExpExecArray, bytes: Buffer, start: number, end: number): Entry | undefined {
  // Both ends name the same tool call, so this is one line and not a torn one glued to the next.
  if (RESULT_TAIL.exec(bytes.toString("latin1", Math.max(start, end - TAIL_BYTES), end))?.[1] !== head[1])
    return undefined;
  if (head[2]) return NOTHING;
  const at = bytes.indexOf(UUID_AFTER_CONTENT, start + head[0].length);
  const uuid = at >= 0 && at < end ? RESULT_UUID.exec(bytes.toString("latin1", at, at + 80))?.[1] : undefined;
  return uuid === undefined ? undefined : { kind: "other", uuid, parent: head[1] };
}

/** What parseLine would give for these bytes, or undefined where only parseLine can tell. */
export function sliceLine(bytes: Buffer, start: number, end: number): Entry | undefined {
  const isSmall = end - start <= 2048;
  const opening = bytes.toString("latin1", start, isSmall ? end : start + HEAD_BYTES);
  const result = RESULT_HEAD.exec(opening);
  if (result) return sliceToolResult(result, bytes, start, end);
  if (end - start > MAX_MATCHED_BYTES) return undefined;
  const line = isSmall ? opening : bytes.toString("latin1", start, end);
  if (line.startsWith('{"type"')) return BOOKKEEPING.test(line) ? NOTHING : undefined;
  return sliceReply(line) ?? sliceStyleMarker(line);
}
