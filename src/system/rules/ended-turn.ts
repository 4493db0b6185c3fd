import { parseLines, type ReplyLine, textIn } from "../../core/host/transcript-line.ts";
import { readAt, statOf, withOpenFile } from "../disk/read.ts";

const CHUNK_BYTES = 2 ** 18;
// Inside a JSON string these quotes would be escaped, so no text can pass for them.
const TOOL_RESULT = '"type":"tool_result"';
const WANTED = ['"type":"text"', '"type":"user"', '"type":"queued_command"'];
/** A slash command starts a turn too, though it is not counted as a prompt. */
const COMMAND = '"role":"user","content":"<command-';

interface Earlier {
  kind: "narration" | "aside";
  text: string;
}

function* linesFromTheEnd(fd: number, size: number): Generator<Buffer> {
  let pieces: Buffer[] = [];
  for (let end = size; end > 0; end -= CHUNK_BYTES) {
    let chunk = readAt(fd, Math.max(end - CHUNK_BYTES, 0), Math.min(end, CHUNK_BYTES));
    for (let at = chunk.lastIndexOf(10); at >= 0; at = chunk.lastIndexOf(10)) {
      const start = chunk.subarray(at + 1);
      yield pieces.length > 0 ? Buffer.concat([start, ...pieces]) : start;
      [chunk, pieces] = [chunk.subarray(0, at), []];
    }
    pieces.unshift(chunk);
  }
  yield Buffer.concat(pieces);
}

/** The lines with text since the last prompt, latest first. */
function* textsFromTheEnd(fd: number, size: number): Generator<[ReplyLine, string]> {
  for (const bytes of linesFromTheEnd(fd, size)) {
    if (bytes.includes(TOOL_RESULT) || !WANTED.some((mark) => bytes.includes(mark))) continue;
    const json = bytes.toString();
    for (const line of parseLines(json).reverse()) {
      if (line.kind === "prompt" || (line.kind === "other" && json.includes(COMMAND))) return;
      if (line.kind === "reply" && line.thread === "main") yield [line, textIn(json, line.uuid).texts.join("\n")];
    }
  }
}

/** The messages that came before `reply` in the turn that it ends. No earlier turn is read. */
export function messagesBefore(transcript: string, reply: string): Earlier[] {
  const stats = statOf(transcript);
  const texts = stats?.isFile() ? withOpenFile(transcript, (fd) => [...textsFromTheEnd(fd, stats.size)]) : [];
  const messages: Earlier[] = [];
  let later: ReplyLine | undefined;
  for (const [line, text] of texts ?? []) {
    const last = messages.at(-1);
    // The reply itself may or may not be on the disk yet.
    if (!text.trim() || (!last && line.stop !== "tool_use" && reply.includes(text.trim()))) continue;
    if (last && !line.weakId && line.id === later?.id) last.text = `${text}\n${last.text}`;
    else messages.push({ kind: (line.stop ?? "tool_use") === "tool_use" ? "narration" : "aside", text });
    later = line;
  }
  return messages.reverse();
}
