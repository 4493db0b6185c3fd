import type { Line } from "../../core/host/transcript-line.ts";
import { hashOf } from "../../core/text/hash.ts";
import { asArray, asRecord, asString, type JsonRecord, parseJson } from "../../core/text/json.ts";
import { type Call, EDITING_TOOLS } from "../../core/written/call.ts";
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
}

const MAY_WRITE = new RegExp(`"name": ?"(?:${EDITING_TOOLS.join("|")})"| (?:commit|pr)\\b`);

const blocksIn = ({ message }: JsonRecord): JsonRecord[] => asArray(asRecord(message).content).map(asRecord);

/** The calls in these lines that may have written prose. An edit comes with its result, and is left out if it failed. */
export function* callsIn(fd: number, lines: Located[]): Generator<PastCall> {
  const edits = new Map<string, PastCall>();
  let response: number | undefined;
  for (const { line, start, end } of lines) {
    if (line.kind === "reply" && line.thread !== "embedded") {
      // Every result is in before the next response starts.
      if (line.id !== response) edits.clear();
      response = line.id;
      const bytes = readAt(fd, start, end - start);
      if (!bytes.includes('"tool_use"') || !MAY_WRITE.test(bytes.toString("latin1"))) continue;
      for (const { type, id, name, input } of blocksIn(asRecord(parseJson(bytes.toString())))) {
        if (type !== "tool_use") continue;
        const call = { tool: asString(name) ?? "", input, cwd: line.cwd ?? "", key: hashOf(`${line.uuid} ${id}`) };
        if (call.tool === "Bash") yield call;
        else if (EDITING_TOOLS.includes(call.tool)) edits.set(String(id), call);
      }
    } else if (line.kind === "other" && edits.size > 0) {
      const record = asRecord(parseJson(readAt(fd, start, end - start).toString()));
      for (const { tool_use_id, is_error } of blocksIn(record)) {
        const edit = edits.get(String(tool_use_id));
        edits.delete(String(tool_use_id));
        if (edit && !is_error) yield { ...edit, result: record.toolUseResult };
      }
    }
  }
}
