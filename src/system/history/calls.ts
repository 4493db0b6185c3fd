import type { Line, ReplyLine } from "../../core/host/transcript-line.ts";
import { SHELL_TOOLS } from "../../core/shell/signs.ts";
import { hashOf } from "../../core/text/hash.ts";
import { asArray, asRecord, asString, type JsonRecord, parseJson } from "../../core/text/json.ts";
import { type Call, commandOf, EDITING_TOOLS, mayChangeText, mayPublish } from "../../core/written/call.ts";
import { readAt } from "../disk/read.ts";

/** A line, and where it is in its file. */
export interface Located {
  line: Line;
  start: number;
  end: number;
}

export interface PastCall extends Call {
  /** The same in a fork's copy. */
  key: number;
  /** In milliseconds since the epoch. */
  time: number;
}

const WRITING_TOOLS = [...EDITING_TOOLS, ...SHELL_TOOLS];
const MAY_WRITE = new RegExp(`"name": ?"(?:${WRITING_TOOLS.join("|")})"`);
/** How the result of a command opens where it ran and failed. After any other error, such as a refusal, it never ran. */
const RAN_AND_FAILED = /^(Error: )?(Exit code \d|Command (failed|timed out))/;

const blocksIn = ({ message }: JsonRecord): JsonRecord[] => asArray(asRecord(message).content).map(asRecord);

function callsOn(line: ReplyLine, bytes: Buffer): [id: string, PastCall][] {
  if (!bytes.includes('"tool_use"') || !MAY_WRITE.test(bytes.toString("latin1"))) return [];
  const record = asRecord(parseJson(bytes.toString()));
  const time = Date.parse(asString(record.timestamp) ?? "") || 0;
  return blocksIn(record).flatMap(({ type, id, name, input }): [string, PastCall][] => {
    const call = { tool: asString(name) ?? "", input, cwd: line.cwd ?? "", key: hashOf(`${line.uuid} ${id}`), time };
    return type === "tool_use" && WRITING_TOOLS.includes(call.tool) ? [[String(id), call]] : [];
  });
}

const isCommand = ({ tool }: Call): boolean => SHELL_TOOLS.includes(tool);

const mayMatter = (call: PastCall): boolean =>
  !isCommand(call) || mayPublish(commandOf(call)).length > 0 || mayChangeText(commandOf(call));

/** Undefined for a call that did nothing. */
function withResult(call: PastCall, { is_error, content }: JsonRecord, result: unknown): PastCall | undefined {
  if (!is_error) return { ...call, result };
  const failure = asString(content) ?? asString(asRecord(asArray(content)[0]).text) ?? "";
  return isCommand(call) && RAN_AND_FAILED.test(failure) ? { ...call, failure } : undefined;
}

/** The calls in these lines that may have written prose, each with its result. One that was refused is left out. */
export function* callsIn(fd: number, lines: Located[]): Generator<PastCall> {
  const waiting = new Map<string, PastCall>();
  /** A command with no result is taken to have run. An edit is left out, since only its result shows what it replaced. */
  function* unanswered(): Generator<PastCall> {
    for (const call of waiting.values()) if (isCommand(call) && mayMatter(call)) yield call;
    waiting.clear();
  }
  let response: number | undefined;
  for (const { line, start, end } of lines) {
    if (line.kind === "reply" && line.thread !== "embedded") {
      // Every result is in before the next response starts.
      if (line.id !== response) yield* unanswered();
      response = line.id;
      for (const [id, call] of callsOn(line, readAt(fd, start, end - start))) waiting.set(id, call);
    } else if (line.kind === "other" && waiting.size > 0) {
      const bytes = readAt(fd, start, end - start);
      const isWanted = [...waiting.values()].some(mayMatter) || bytes.includes('"bashEditDiff"');
      if (!isWanted || !bytes.includes('"tool_result"')) continue;
      const record = asRecord(parseJson(bytes.toString()));
      for (const block of blocksIn(record)) {
        const call = waiting.get(String(block.tool_use_id));
        waiting.delete(String(block.tool_use_id));
        const done = call && withResult(call, block, record.toolUseResult);
        if (done) yield done;
      }
    }
  }
  yield* unanswered();
}
