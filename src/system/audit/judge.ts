import { factsOf, type PackedText, packed, type TurnFacts } from "../../core/audit/judged.ts";
import { type Text, WRITTEN_KINDS } from "../../core/checks/kinds.ts";
import type { Voices } from "../../core/host/voices.ts";
import type { TextRule } from "../../core/style/rules.ts";
import { withVoice } from "../../core/style/voiced.ts";
import { entryOf } from "../../core/text/maps.ts";
import { type Filter, sourceTest } from "../../core/usage/filter.ts";
import { rootOf } from "../../core/usage/session.ts";
import type { Turn } from "../../core/usage/turns.ts";
import type { Context } from "../context.ts";
import { turnsIn } from "../history/turns.ts";
import { repositoryOf } from "../host/repository.ts";
import { promptLanguageOf } from "../rules/checker.ts";
import { BATCH_MS, BATCH_TEXTS, sharingOneDeadline } from "../rules/deadline.ts";
import { writtenIn } from "../rules/turn-texts.ts";
import type { Job } from "../threads/pool.ts";
import { type RuleSource, rulebookOf } from "./rulebook.ts";

// Holds the turns of one transcript to their rules. It needs nothing from another transcript, so any thread can do it.

export interface Judging {
  filter: Filter;
  rules: RuleSource;
  voices?: Voices;
  /** Leaves out the turns that are under no rule. */
  needsRules?: boolean;
}

export interface PackedTurn {
  facts: TurnFacts;
  /** The place of its rules in the transcript's `ruleSets`. */
  ruleSet: number;
  /** The keys of its calls, and the texts that those left. */
  calls: number[];
  written: PackedText[];
  messages: [key: number, PackedText][];
}

export interface JudgedTranscript {
  ruleSets: TextRule[][];
  turns: PackedTurn[];
  gaps: string[];
}

/** Gives the project that a session's folder is part of. */
export function projectFinder(): (folder: string) => string {
  const projects = new Map<string, string>();
  return (folder) => entryOf(projects, folder, () => rootOf({ project: folder, root: repositoryOf(folder)?.project }));
}

function turnTest(filter: Filter): (turn: Turn) => boolean {
  const [projectOf, matches] = [projectFinder(), sourceTest(filter)];
  return ({ time, cwd: folder = "", model, style, voice, session }) =>
    time >= filter.from &&
    time < filter.to &&
    matches({ folder, project: projectOf(folder), model, style: withVoice(style, voice), session });
}

/** `copiedCalls` are the keys of calls that count in another transcript. */
type Judge = (transcript: string, copiedCalls?: Set<number>) => Promise<JudgedTranscript>;

export function judgeFor(context: Context, { filter, rules: source, voices, needsRules }: Judging): Judge {
  const [rulebook, isWanted] = [rulebookOf(context, source), turnTest(filter)];
  return async (transcript, copiedCalls) => {
    const turns: PackedTurn[] = [];
    const [ruleSets, gaps, seenCalls] = [new Map<TextRule[], number>(), new Set<string>(), new Set<number>()];
    const batch: (() => PackedTurn)[] = [];
    let textsInBatch = 0;
    function judgeBatch(): void {
      if (batch.length > 0) turns.push(...sharingOneDeadline(BATCH_MS, () => batch.map((judge) => judge())));
      batch.length = textsInBatch = 0;
    }
    let lastLanguage: string | undefined;
    for (const turn of turnsIn(transcript, { voices })) {
      if (!isWanted(turn)) continue;
      const { rules, check, project, gaps: ownGaps } = await rulebook(turn.style, turn.cwd ?? "");
      for (const gap of ownGaps) gaps.add(gap);
      if (needsRules && rules.length === 0) continue;
      const language = (await promptLanguageOf(turn.typed, rules)) ?? lastLanguage;
      lastLanguage = language;
      const calls: number[] = [];
      const isNew = (key: number): boolean =>
        !seenCalls.has(key) && !copiedCalls?.has(key) && Boolean(seenCalls.add(key) && calls.push(key));
      const written = await writtenIn(turn, WRITTEN_KINDS, project, isNew);
      const judge = (text: Text): PackedText => packed(check(text, language));
      batch.push(() => ({
        facts: factsOf(turn),
        ruleSet: entryOf(ruleSets, rules, () => ruleSets.size),
        calls,
        written: written.map(judge),
        messages: turn.messages.map((message) => [message.key, judge(message)]),
      }));
      textsInBatch += written.length + turn.messages.length + 1;
      if (textsInBatch >= BATCH_TEXTS) judgeBatch();
    }
    judgeBatch();
    return { ruleSets: [...ruleSets.keys()], turns, gaps: [...gaps] };
  };
}

export const judging: Job<Judging, string, JudgedTranscript> = {
  name: "judging",
  bytesForAThread: 25e6,
  threadBytes: 100e6,
  start: judgeFor,
};
