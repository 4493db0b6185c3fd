import { hashOf } from "../text/hash.ts";
import { type Line, NOTHING, parseLines, parseLinesWith } from "./transcript-line.ts";
import { KNOWN_VOICES } from "./voices.ts";

// Tool results and progress lines are three quarters of a real transcript's bytes, and all that we need of one is its
// place in the conversation. Where both ends of a line show it to be one of these, the rest is not parsed.
// Inside a JSON string every quote is escaped, so no prompt or output can pass for these patterns.

const LINE_OPENING = Buffer.from('{"parentUuid":');
const SNAPSHOT_OPENING = '{"type":"file-history-snapshot",';
const LINK = /^\{"parentUuid":"([\w-]+)","isSidechain":(true|false),/;

/** What stands around the first brace inside a line. Any other progress line may hold a subagent's reply. */
const TOOL_RESULT = /(?<="type":"user","message":)\{"role":"user","content":\[\{"(?:tool_use_id"|type":"tool_result")/y;
const IDLE_PROGRESS =
  /(?<="type":"progress","data":)\{"(?:type":"(?:bash|hook|mcp)_progress"|message":\{"type":"user")/y;
const WORDLESS_REPLY =
  /\{"model":"[\w.-]+","id":"\w+",[^{]*\{"type":"(?:thinking|tool_use)"|\{"message":\{"type":"assistant"/y;

const AFTER_RESULT = Buffer.from(']},"uuid":"');
const RESULT_ENDING = /"sourceToolAssistantUUID":"([\w-]+)"[^{}]*\}$/y;
const PROGRESS_ENDING = /"uuid":"([\w-]+)"[^{}]*\}$/y;

/** The plain fields at either end of a line fit in this, unless its folder has a very long name. */
const FIELDS_BYTES = 600;

const textOf = (line: Buffer, start: number, length: number): string =>
  line.toString("latin1", Math.max(start, 0), start + length);

const lastOf = (line: Buffer, length: number): string => textOf(line, line.length - length, length);

function matchAt(pattern: RegExp, text: string, place: number): RegExpExecArray | null {
  pattern.lastIndex = place;
  return place < 0 ? null : pattern.exec(text);
}

/** A line that a crash tore runs into the next. */
const isGlued = (line: Buffer): boolean => line.includes(LINE_OPENING, 1);

/** Most results name their call at both ends, which shows them to be whole without a search. */
function uuidOfResult(line: Buffer, parent: string): string | undefined {
  const last = lastOf(line, FIELDS_BYTES);
  const call = matchAt(RESULT_ENDING, last, last.lastIndexOf('"sourceToolAssistantUUID"'))?.[1];
  const found = call === parent || (call && !isGlued(line)) ? line.indexOf(AFTER_RESULT) : -1;
  return found < 0 ? undefined : /^([\w-]+)"/.exec(textOf(line, found + AFTER_RESULT.length, 40))?.[1];
}

function uuidOfProgress(line: Buffer): string | undefined {
  const last = lastOf(line, FIELDS_BYTES / 2);
  return isGlued(line) ? undefined : matchAt(PROGRESS_ENDING, last, last.lastIndexOf('"uuid"'))?.[1];
}

/** Of thinking and tool calls we need the counts alone, so they are not decoded, unless a folder's name needs it. */
function wordlessReply(line: Buffer): Line | undefined {
  const [reply, ...others] = parseLines(line.toString("latin1"));
  if (reply?.kind !== "reply" || others.length > 0) return undefined;
  return reply.counts.proseBytes === 0 && !/[^ -~]/.test(reply.cwd ?? "") ? reply : undefined;
}

function skim(line: Buffer): Line | undefined {
  const opening = textOf(line, 0, FIELDS_BYTES);
  const link = LINK.exec(opening);
  if (!link)
    return opening.startsWith(SNAPSHOT_OPENING) && line.at(-1) === 0x7d && !isGlued(line) ? NOTHING : undefined;
  const parent = link[1] as string;
  const brace = opening.indexOf("{", 1);
  let uuid: string | undefined;
  if (matchAt(TOOL_RESULT, opening, brace)) uuid = uuidOfResult(line, parent);
  else if (matchAt(IDLE_PROGRESS, opening, brace)) uuid = uuidOfProgress(line);
  else if (matchAt(WORDLESS_REPLY, opening, brace)) return wordlessReply(line);
  if (!uuid) return undefined;
  return link[2] === "true" ? NOTHING : { kind: "other", uuid: hashOf(uuid), parent: hashOf(parent) };
}

/** What `parseLines` gives for these bytes. */
export function readLines(bytes: Buffer, voices = KNOWN_VOICES): Line[] {
  const skimmed = skim(bytes);
  return skimmed ? [skimmed] : parseLinesWith(bytes.toString(), voices);
}
