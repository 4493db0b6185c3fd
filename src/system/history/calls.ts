import type { Line, ReplyLine } from "../../core/host/transcript-line.ts";
import { SHELL_TOOLS } from "../../core/shell/signs.ts";
import { hashOf } from "../../core/text/hash.ts";
import { asArray, asRecord, asString, type JsonRecord, parseJson } from "../../core/text/json.ts";
import { type Call, commandOf, EDITING_TOOLS, mayChangeText, mayPublish } from "../../core/written/call.ts";
import { lineAt, type OnLine } from "./scan.ts";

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
const RESULT_MARK = Buffer.from('"tool_result"');
const DIFF_MARK = Buffer.from('"bashEditDiff"');
/** How the result of a command opens where it ran and failed. After any other error, such as a refusal, it never ran. */
const RAN_AND_FAILED = /^(Error: )?(Exit code \d|Command (failed|timed out))/;

const blocksIn = ({ message }: JsonRecord): JsonRecord[] => asArray(asRecord(message).content).map(asRecord);

const mayWrite = ({ tools }: ReplyLine): boolean => tools?.some((tool) => WRITING_TOOLS.includes(tool)) ?? false;

/** Gives a listener for a scan, which passes on only the lines that `callsIn` needs. */
export function keepingCallLines(keep: (located: Located) => void): OnLine {
  let response: number | undefined;
  let awaitsResults = false;
  return (line, start, end, bytes) => {
    if (line.kind === "reply" && line.thread !== "embedded") {
      awaitsResults = mayWrite(line) || (awaitsResults && line.id === response);
      response = line.id;
      keep({ line, start, end });
    } else if (line.kind === "other" && awaitsResults && (bytes?.includes(RESULT_MARK) ?? true))
      keep({ line, start, end });
  };
}

function callsOn(line: ReplyLine, bytes: Buffer): [id: string, PastCall][] {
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
  const waiting = new Map<string, { call: PastCall; matters: boolean }>();
  /** A command with no result is taken to have run. An edit is left out, since only its result shows what it replaced. */
  function* unanswered(): Generator<PastCall> {
    for (const { call, matters } of waiting.values()) if (isCommand(call) && matters) yield call;
    waiting.clear();
  }
  let response: number | undefined;
  for (const located of lines) {
    const { line } = located;
    if (line.kind === "reply") {
      // Every result is in before the next response starts.
      if (line.id !== response && waiting.size > 0) yield* unanswered();
      response = line.id;
      if (mayWrite(line))
        for (const [id, call] of callsOn(line, lineAt(fd, located)))
          waiting.set(id, { call, matters: mayMatter(call) });
    } else if (waiting.size > 0) {
      const bytes = lineAt(fd, located);
      const isWanted = [...waiting].some(([id, { matters }]) => matters && bytes.includes(id));
      if (!isWanted && !bytes.includes(DIFF_MARK)) continue;
      const record = asRecord(parseJson(bytes.toString()));
      for (const block of blocksIn(record)) {
        const call = waiting.get(String(block.tool_use_id))?.call;
        waiting.delete(String(block.tool_use_id));
        const done = call && withResult(call, block, record.toolUseResult);
        if (done) yield done;
      }
    }
  }
  yield* unanswered();
}
