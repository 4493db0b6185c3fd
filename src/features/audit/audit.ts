import { Auditor } from "../../core/audit/auditor.ts";
import type { Audit, JudgedTurn } from "../../core/audit/style-audit.ts";
import { isUnreadable, type Text, WRITTEN_KINDS } from "../../core/checks/kinds.ts";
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
import { promptLanguageOf } from "../../system/rules/checker.ts";
import { sharingOneDeadline } from "../../system/rules/deadline.ts";
import { writtenIn } from "../../system/rules/turn-texts.ts";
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
  texts: Text[];
  promptLanguage?: string;
}

const judge = ({ texts, check, promptLanguage, ...rest }: Case): JudgedTurn => ({
  ...rest,
  texts: texts.map((text) => check(text, promptLanguage)),
});

function addCases(cases: Case[], auditor: Auditor, gaps: Set<string>): void {
  for (const judged of sharingOneDeadline(BATCH_MS, () => cases.map(judge))) {
    const { index, session } = judged.turn;
    for (const { text, prose, doubts } of judged.texts) {
      if (prose) for (const { why, isFault } of doubts) if (isFault) gaps.add(why);
      if (!prose && !isUnreadable(text))
        gaps.add(`Turn ${index} of session ${session} is too long or too deeply nested to read in time.`);
    }
    auditor.add(judged);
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
    for (const turn of turnsIn(transcript, { voices })) {
      if (!isWanted(turn)) continue;
      const check = await rulebook.checkFor(turn.style, turn.cwd ?? "");
      promptLanguage = (await promptLanguageOf(turn.typed, check.rules)) ?? promptLanguage;
      const written = await writtenIn(turn, WRITTEN_KINDS, check.project, isNew);
      const texts = [...written, ...turn.messages.filter(({ key }) => isNew(key))];
      cases.push({ turn, texts, promptLanguage, ...check });
      waiting += texts.length + 1;
      if (waiting < BATCH_TEXTS) continue;
      addCases(cases.splice(0), auditor, gaps);
      waiting = 0;
    }
  }
  addCases(cases, auditor, gaps);
  return auditor.findings(rulebook.draft, [...gaps]);
}
