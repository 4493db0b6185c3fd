import { Auditor, type Judged } from "../../core/audit/auditor.ts";
import type { Audit } from "../../core/audit/style-audit.ts";
import { rulesFor } from "../../core/rules/turn.ts";
import { kindOf } from "../../core/style/rules.ts";
import { withVoice } from "../../core/style/voiced.ts";
import { entryOf } from "../../core/text/maps.ts";
import type { Filter } from "../../core/usage/filter.ts";
import { rootOf } from "../../core/usage/session.ts";
import type { Turn } from "../../core/usage/turns.ts";
import type { Context } from "../../system/context.ts";
import { statOf } from "../../system/disk/read.ts";
import { allTranscripts, turnsIn } from "../../system/history/turns.ts";
import { readVoices } from "../../system/history/voices.ts";
import { repositoryOf } from "../../system/host/repository.ts";
import { sharingOneDeadline } from "../../system/rules/deadline.ts";
import { type PastText, writtenIn } from "../../system/rules/past-texts.ts";
import { promptLanguageOf } from "../../system/rules/reply-check.ts";
import { rulebookFor, type StyleCheck } from "./rulebook.ts";

const BATCH_TEXTS = 300;
const BATCH_MS = 1000;

function turnTest(filter: Filter): (turn: Turn) => boolean {
  const projects = new Map<string, string>();
  const projectOf = (folder: string): string =>
    entryOf(projects, folder, () => rootOf({ project: folder, root: repositoryOf(folder)?.project }));
  return ({ time, cwd: folder = "", model, style, voice, session }) =>
    time >= filter.from &&
    time < filter.to &&
    filter.matches({ folder, project: projectOf(folder), model, style: withVoice(style, voice), session });
}

/** A turn with what it takes to check it. */
interface Case extends StyleCheck {
  turn: Turn;
  /** For each of its messages. */
  areNew: boolean[];
  written: PastText[];
  promptLanguage?: string;
}

function judge({ turn, areNew, written, rules, checker, promptLanguage }: Case): Judged[] {
  const { verdict, messages } = checker.turn(areNew.includes(true) ? turn.messages : [], promptLanguage);
  const turnRules = rules.filter((rule) => kindOf(rule) === "reply" || kindOf(rule) === "narration");
  const avoided = rulesFor("reply", rules).flatMap(({ avoid }) => avoid);
  const whole = turnRules.length > 0 ? { rules: turnRules, verdict } : undefined;
  return [
    ...messages.flatMap((message, index) => (areNew[index] ? { ...message, turn, avoided, whole } : [])),
    ...written.map(({ kind, text }) => ({
      ...(text === null ? { kind } : checker.text({ kind, text }, promptLanguage)),
      turn,
      avoided,
      isUnknown: text === null,
    })),
  ];
}

function addCases(cases: Case[], auditor: Auditor, gaps: Set<string>): void {
  for (const one of sharingOneDeadline(BATCH_MS, () => cases.flatMap(judge))) {
    const { turn, isUnknown, prose, verdict } = one;
    if (prose) for (const why of verdict?.unchecked ?? []) gaps.add(why);
    else if (!isUnknown)
      gaps.add(`Turn ${turn.index} of session ${turn.session} is too long or too deeply nested to read in time.`);
    auditor.add(one);
  }
}

/** Reads every transcript, a few turns at a time, and stores no text. `draft` names rules to use in place of each style's own. */
export async function runAudit(
  context: Context,
  filter: Filter,
  draft: string | undefined,
  onProgress: (done: number, total: number) => void,
): Promise<Audit> {
  const { transcripts, gaps: unread } = allTranscripts(context);
  const gaps = new Set(unread);
  const rulebook = await rulebookFor(context, draft, gaps);
  const voices = await readVoices(context);
  const isWanted = turnTest(filter);
  const auditor = new Auditor();
  const seen = new Set<number>();
  // A fork holds copies of its parent's texts.
  const isNew = (key: number): boolean => !seen.has(key) && Boolean(seen.add(key));
  const cases: Case[] = [];
  let waiting = 0;

  for (const [done, transcript] of transcripts.entries()) {
    onProgress(done, transcripts.length);
    if (filter.from > 0 && (statOf(transcript)?.mtimeMs ?? 0) < filter.from * 1000) continue;
    let promptLanguage: string | undefined;
    for (const turn of turnsIn(transcript, voices)) {
      if (!isWanted(turn)) continue;
      const check = await rulebook.checkFor(turn.style, turn.cwd ?? "");
      promptLanguage = (await promptLanguageOf(turn.typed, check.rules)) ?? promptLanguage;
      const areNew = turn.messages.map(({ key }) => isNew(key));
      const written = await writtenIn(turn, isNew);
      cases.push({ turn, areNew, written, promptLanguage, ...check });
      waiting += areNew.length + written.length + 1;
      if (waiting < BATCH_TEXTS) continue;
      addCases(cases.splice(0), auditor, gaps);
      waiting = 0;
    }
  }
  addCases(cases, auditor, gaps);
  return auditor.findings(rulebook.draft, [...gaps]);
}
