import { type JudgedTurn, type PackedText, unpackerFor } from "../../core/audit/judged.ts";
import type { Doubt } from "../../core/checks/check.ts";
import { entryOf } from "../../core/text/maps.ts";
import type { OnProgress } from "../../core/text/progress.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { allTranscripts } from "../history/turns.ts";
import { readVoices } from "../history/voices.ts";
import { resultsOf } from "../threads/pool.ts";
import { type Judging, judgeFor, judging, type PackedTurn } from "./judge.ts";

export interface Reading extends Omit<Judging, "voices"> {
  /** Gets what could not be read or checked. */
  gaps: Set<string>;
  onProgress?: OnProgress;
  /** Keeps to the latest transcripts that fit in this many bytes. */
  maxBytes?: number;
}

function wantedAmong(
  transcripts: string[],
  { filter, maxBytes = Infinity }: Reading,
): { items: string[]; bytes: number } {
  const items: string[] = [];
  let bytes = 0;
  for (const path of transcripts.toReversed()) {
    if (bytes >= maxBytes) break;
    const { size = 0, mtimeMs = 0 } = statOf(path) ?? {};
    if (mtimeMs < filter.from * 1000) continue;
    items.push(path);
    bytes += size;
  }
  return { items: items.reverse(), bytes };
}

/** In a text that could be read, the only fault is a pattern that took too long. */
const runawaysIn = ({ measures, doubts = [] }: Pick<PackedText, "measures" | "doubts">): Doubt[] =>
  measures ? doubts.filter(({ isFault }) => isFault) : [];

const metRunaway = ({ written, messages }: PackedTurn): boolean =>
  [...written, ...messages.map(([, text]) => text)].some((text) => runawaysIn(text).length > 0);

function noteGaps({ turn: { index, session }, texts }: JudgedTurn, gaps: Set<string>): void {
  for (const text of texts) {
    for (const { why } of runawaysIn(text)) gaps.add(why);
    if (text.isTooLong)
      gaps.add(`Turn ${index} of session ${session} is too long or too deeply nested to read in time.`);
  }
}

/** Every turn of the history, held to its rules. A fork holds copies of its parent's texts, and each counts once. */
export async function* judgedTurns(context: Context, reading: Reading): AsyncGenerator<JudgedTurn> {
  const { filter, rules, needsRules, gaps, onProgress } = reading;
  const all = allTranscripts(context);
  for (const gap of all.gaps) gaps.add(gap);
  const wanted = wantedAmong(all.transcripts, reading);
  const setting = { filter, rules, needsRules, voices: await readVoices(context) };
  const judgeAgain = judgeFor(context, setting);
  const unpackers = new Map<string, ReturnType<typeof unpackerFor>>();
  const seen = new Set<number>();
  const isNew = (key: number): boolean => !seen.has(key) && Boolean(seen.add(key));
  const isPartlyCopied = ({ calls }: PackedTurn): boolean => new Set(calls.map((key) => seen.has(key))).size > 1;
  let done = 0;
  let hasRunaway = false;

  for await (const [transcript, first] of resultsOf(judging, context, { setting, ...wanted })) {
    onProgress?.(done++, wanted.items.length);
    // A judge stops trying a pattern that ran away. From then on one judge does the rest, so that threads change no result.
    hasRunaway ||= first.turns.some(metRunaway);
    // A fork that was made in the middle of a turn leaves other texts once the copied calls are taken out.
    const judged = hasRunaway || first.turns.some(isPartlyCopied) ? await judgeAgain(transcript, seen) : first;
    for (const gap of judged.gaps) gaps.add(gap);
    const unpackerAt = judged.ruleSets.map((set) => entryOf(unpackers, JSON.stringify(set), () => unpackerFor(set)));
    for (const { facts, ruleSet, calls, written, messages } of judged.turns) {
      const own = calls.filter(isNew).length > 0 ? written : [];
      const unpack = unpackerAt[ruleSet] as ReturnType<typeof unpackerFor>;
      const turn = unpack(facts, [...own, ...messages.flatMap(([key, text]) => (isNew(key) ? text : []))]);
      noteGaps(turn, gaps);
      yield turn;
    }
  }
}
