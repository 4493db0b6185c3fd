import type { JudgedTurn } from "../../core/audit/style-audit.ts";
import { isUnreadable, type Text, WRITTEN_KINDS } from "../../core/checks/kinds.ts";
import { withVoice } from "../../core/style/voiced.ts";
import { entryOf } from "../../core/text/maps.ts";
import type { Filter } from "../../core/usage/filter.ts";
import { rootOf } from "../../core/usage/session.ts";
import type { Turn } from "../../core/usage/turns.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { allTranscripts, turnsIn } from "../history/turns.ts";
import { readVoices } from "../history/voices.ts";
import { repositoryOf } from "../host/repository.ts";
import { promptLanguageOf } from "../rules/checker.ts";
import { sharingOneDeadline } from "../rules/deadline.ts";
import { writtenIn } from "../rules/turn-texts.ts";
import type { Rulebook, StyleCheck } from "./rulebook.ts";

const BATCH_TEXTS = 300;
const BATCH_MS = 1000;

/** Gives the project that a session's folder is part of. */
export function projectFinder(): (folder: string) => string {
  const projects = new Map<string, string>();
  return (folder) => entryOf(projects, folder, () => rootOf({ project: folder, root: repositoryOf(folder)?.project }));
}

function turnTest(filter: Filter): (turn: Turn) => boolean {
  const projectOf = projectFinder();
  return ({ time, cwd: folder = "", model, style, voice, session }) =>
    time >= filter.from &&
    time < filter.to &&
    filter.matches({ folder, project: projectOf(folder), model, style: withVoice(style, voice), session });
}

/** A turn with what it takes to check it. */
interface Case extends StyleCheck {
  turn: Turn;
  texts: Text[];
  promptLanguage?: string;
}

const judge = ({ texts, check, promptLanguage, ...rest }: Case): JudgedTurn => ({
  ...rest,
  texts: texts.map((text) => check(text, promptLanguage)),
});

function* judged(cases: Case[], gaps: Set<string>): Generator<JudgedTurn> {
  for (const one of sharingOneDeadline(BATCH_MS, () => cases.map(judge))) {
    const { index, session } = one.turn;
    for (const { text, prose, doubts } of one.texts) {
      if (prose) for (const { why, isFault } of doubts) if (isFault) gaps.add(why);
      if (!prose && !isUnreadable(text))
        gaps.add(`Turn ${index} of session ${session} is too long or too deeply nested to read in time.`);
    }
    yield one;
  }
}

export interface Reading {
  filter: Filter;
  rulebook: Rulebook;
  /** Gets what could not be read or checked. */
  gaps: Set<string>;
  onProgress?(done: number, total: number): void;
  /** Keeps to the latest transcripts that fit in this many bytes. */
  maxBytes?: number;
  /** Leaves out the turns that are under no rule. */
  needsRules?: boolean;
}

function latestWithin(maxBytes: number, transcripts: string[]): string[] {
  let bytes = 0;
  const lastLeftOut = transcripts.findLastIndex((path) => {
    const isFull = bytes >= maxBytes;
    bytes += statOf(path)?.size ?? 0;
    return isFull;
  });
  return transcripts.slice(lastLeftOut + 1);
}

/** Reads the transcripts a few turns at a time, and holds each turn to its rules. */
export async function* judgedTurns(context: Context, reading: Reading): AsyncGenerator<JudgedTurn> {
  const { filter, rulebook, gaps, onProgress, maxBytes, needsRules } = reading;
  const all = allTranscripts(context);
  for (const gap of all.gaps) gaps.add(gap);
  const transcripts = maxBytes ? latestWithin(maxBytes, all.transcripts) : all.transcripts;
  const voices = await readVoices(context);
  const isWanted = turnTest(filter);
  const seen = new Set<number>();
  // A fork holds copies of its parent's texts.
  const isNew = (key: number): boolean => !seen.has(key) && Boolean(seen.add(key));
  const cases: Case[] = [];
  let waiting = 0;

  for (const [done, transcript] of transcripts.entries()) {
    onProgress?.(done, transcripts.length);
    if (filter.from > 0 && (statOf(transcript)?.mtimeMs ?? 0) < filter.from * 1000) continue;
    let promptLanguage: string | undefined;
    for (const turn of turnsIn(transcript, { voices })) {
      if (!isWanted(turn)) continue;
      const check = await rulebook.checkFor(turn.style, turn.cwd ?? "");
      if (needsRules && check.rules.length === 0) continue;
      promptLanguage = (await promptLanguageOf(turn.typed, check.rules)) ?? promptLanguage;
      const written = await writtenIn(turn, WRITTEN_KINDS, check.project, isNew);
      const texts = [...written, ...turn.messages.filter(({ key }) => isNew(key))];
      cases.push({ turn, texts, promptLanguage, ...check });
      waiting += texts.length + 1;
      if (waiting < BATCH_TEXTS) continue;
      yield* judged(cases.splice(0), gaps);
      waiting = 0;
    }
  }
  yield* judged(cases, gaps);
}
