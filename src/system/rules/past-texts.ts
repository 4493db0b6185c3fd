import type { WrittenKind } from "../../core/style/rules.ts";
import { asRecord, asString } from "../../core/text/json.ts";
import type { Sources } from "../../core/written/call.ts";
import { fileOf } from "../../core/written/changes.ts";
import { writtenBy } from "../../core/written/written.ts";
import type { PastTurn } from "../history/turns.ts";
import { within } from "./deadline.ts";

/** The text is null where it cannot be read. */
export interface PastText {
  kind: WrittenKind;
  text: string | null;
}

const READING_MS = 2000;
/** A deadline costs more than reading a shorter text does. */
const LONG_TEXT = 100_000;

const inTime: Sources["inTime"] = (work, characters) => within(characters < LONG_TEXT ? Infinity : READING_MS, work);

/** Each text that a turn's new calls wrote. */
export async function writtenIn(turn: PastTurn, isNew: (key: number) => boolean): Promise<PastText[]> {
  const texts: PastText[] = [];
  // Today's files say nothing of then, but a message's file was mostly written in the same turn.
  const files = new Map<string, string | undefined>();
  const sources: Sources = { readFile: (path) => files.get(path), inTime };
  const messages = new Set<string | null>();
  for (const call of turn.calls()) {
    if (call.tool !== "Bash") files.set(fileOf(call).replaceAll("\\", "/"), asString(asRecord(call.input).content));
    if (!isNew(call.key)) continue;
    for (const { kind, text } of await writtenBy(call, sources)) {
      // A command that failed is tried again with the same message.
      if (call.tool === "Bash" && text !== null && messages.has(kind + text)) continue;
      if (call.tool === "Bash") messages.add(kind + text);
      texts.push({ kind, text });
    }
  }
  return texts;
}
