import { isMessage, type Text, unreadable } from "../../core/checks/kinds.ts";
import type { HookInput } from "../../core/host/hook.ts";
import { parseLines } from "../../core/host/transcript-line.ts";
import { score, type Verdict } from "../../core/rules/verdict.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { kindOf, kindsUnder, type TextRule } from "../../core/style/rules.ts";
import type { Context } from "../context.ts";
import { readAt, statOf, withOpenFile } from "../disk/read.ts";
import { turnsIn } from "../history/turns.ts";
import { checkTexts } from "./checker.ts";
import { projectFilesOf } from "./project-files.ts";

// What the hooks read of the turn that is under way, or has just ended.

const CHUNK_BYTES = 2 ** 18;
// Inside a JSON string these quotes would be escaped, so no text can pass for them.
const TOOL_RESULT = '"type":"tool_result"';
const MAY_BE_PROMPT = ['"type":"user"', '"type":"queued_command"'];
/** A slash command starts a turn too, though it is not counted as a prompt. */
const COMMAND = '"role":"user","content":"<command-';

/** Each line after `floor` with the place at which it starts, the last one first. */
function* linesFromTheEnd(fd: number, size: number, floor: number): Generator<[Buffer, number]> {
  let pieces: Buffer[] = [];
  for (let end = size; end > floor; end -= CHUNK_BYTES) {
    const start = Math.max(end - CHUNK_BYTES, floor);
    let chunk = readAt(fd, start, end - start);
    for (let at = chunk.lastIndexOf(10); at >= 0; at = chunk.lastIndexOf(10)) {
      const opening = chunk.subarray(at + 1);
      yield [pieces.length > 0 ? Buffer.concat([opening, ...pieces]) : opening, start + at + 1];
      [chunk, pieces] = [chunk.subarray(0, at), []];
    }
    pieces.unshift(chunk);
  }
}

const startsTurn = (bytes: Buffer): boolean =>
  !bytes.includes(TOOL_RESULT) &&
  MAY_BE_PROMPT.some((mark) => bytes.includes(mark)) &&
  (bytes.includes(COMMAND) || parseLines(bytes.toString()).some(({ kind }) => kind === "prompt"));

/** The place of the last prompt after `floor`, and the end of the last whole line. Undefined with no transcript. */
function extentOfTurn(transcript: string, floor = 0): { start: number; end: number } | undefined {
  const stats = statOf(transcript);
  if (!stats?.isFile()) return undefined;
  return withOpenFile(transcript, (fd) => {
    let end: number | undefined;
    for (const [bytes, start] of linesFromTheEnd(fd, stats.size, floor)) {
      end ??= start;
      if (startsTurn(bytes)) return { start, end };
    }
    return { start: floor, end: end ?? floor };
  });
}

/** The narration after the place `from` in the transcript, and the place from which to go on next time. */
export async function checkNarration(
  rules: TextRule[],
  transcript: string,
  from: number | undefined,
  promptLanguage?: string,
): Promise<{ verdict: Verdict; next?: number }> {
  const extent = extentOfTurn(transcript, from);
  const turns = extent ? [...turnsIn(transcript, { from: extent.start })] : [];
  const texts = turns.flatMap(({ messages }) => messages.filter(({ kind }) => kind === "narration"));
  return { verdict: score(await checkTexts(texts, rules, promptLanguage)), next: extent?.end };
}

/** The reply may or may not be on the disk yet, so the hook's own copy takes its place. */
function withReply(messages: Text[], reply: string): Text[] {
  const last = messages.at(-1);
  const isReply = last && last.kind !== "narration" && reply.includes(last.text.trim());
  const earlier = messages.slice(0, isReply ? -1 : undefined);
  return [
    ...earlier.map((one): Text => (one.kind === "reply" ? { ...one, kind: "aside" } : one)),
    { kind: "reply", text: reply },
  ];
}

/** Everything that the turn left, which has just ended with `reply`. No earlier turn is read. */
export async function checkEndedTurn(
  context: Context,
  settings: Resolution,
  rules: TextRule[],
  { transcript = "", reply }: HookInput,
  promptLanguage?: string,
): Promise<Verdict> {
  const kinds = kindsUnder(rules);
  const needsTranscript = kinds.some((kind) => kind !== "reply");
  const extent = needsTranscript ? extentOfTurn(transcript) : undefined;
  const [messages, written]: [Text[], Text[]] = [[], []];
  for (const turn of extent ? turnsIn(transcript, { from: extent.start }) : []) {
    messages.push(...turn.messages);
    if (kinds.every(isMessage)) continue;
    const { writtenIn } = await import("./turn-texts.ts");
    written.push(...(await writtenIn(turn, kinds, projectFilesOf(context, settings))));
  }
  // A session that keeps no transcript shows only its replies.
  const unseen = extent
    ? []
    : kindsUnder(rules.filter((rule) => kindOf(rule) !== "reply")).flatMap((kind) =>
        kind === "reply" ? [] : unreadable(kind),
      );
  return score(await checkTexts([...written, ...unseen, ...withReply(messages, reply)], rules, promptLanguage));
}
