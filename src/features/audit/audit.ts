import { type Audit, auditOf, StyleAudit } from "../../core/audit/style-audit.ts";
import { entryOf } from "../../core/text/maps.ts";
import type { Filter } from "../../core/usage/filter.ts";
import { rootOf } from "../../core/usage/session.ts";
import type { Turn } from "../../core/usage/turns.ts";
import type { Context } from "../../system/context.ts";
import { statOf } from "../../system/disk/read.ts";
import { allTranscripts, turnsIn } from "../../system/history/turns.ts";
import { repositoryOf } from "../../system/host/repository.ts";
import { sharingOneDeadline } from "../../system/rules/deadline.ts";
import { promptLanguageOf, proseOf } from "../../system/rules/reply-check.ts";
import { type Checker, rulebookFor } from "./rulebook.ts";

const BATCH_TURNS = 100;
const BATCH_MS = 1000;

function turnTest(filter: Filter): (turn: Turn) => boolean {
  const projects = new Map<string, string>();
  const projectOf = (folder: string): string =>
    entryOf(projects, folder, () => rootOf({ project: folder, root: repositoryOf(folder)?.project }));
  return ({ time, cwd: folder = "", model, style, session }) =>
    time >= filter.from &&
    time < filter.to &&
    filter.matches({ folder, project: projectOf(folder), model, style, session });
}

/** A turn with what it takes to check it. */
type Case = Partial<Checker> & { turn: Turn; promptLanguage?: string };

function addCases(cases: Case[], byStyle: Map<string, StyleAudit>, gaps: Set<string>): void {
  const judged = sharingOneDeadline(BATCH_MS, () =>
    cases.map(({ turn, rules = [], check, promptLanguage }) => {
      const prose = proseOf(turn.reply);
      return { turn, rules, prose, verdict: prose && check?.(prose, promptLanguage) };
    }),
  );
  for (const { turn, rules, prose, verdict } of judged) {
    for (const why of verdict?.unchecked ?? []) gaps.add(why);
    if (prose) entryOf(byStyle, turn.style, () => new StyleAudit()).add(turn, prose, rules, verdict);
    else gaps.add(`Turn ${turn.index} of session ${turn.session} is too long or too deeply nested to read in time.`);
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
  const isWanted = turnTest(filter);
  const byStyle = new Map<string, StyleAudit>();
  // A fork holds copies of its parent's turns.
  const seen = new Set<number>();
  const cases: Case[] = [];

  for (const [done, transcript] of transcripts.entries()) {
    onProgress(done, transcripts.length);
    if (filter.from > 0 && (statOf(transcript)?.mtimeMs ?? 0) < filter.from * 1000) continue;
    let promptLanguage: string | undefined;
    for (const turn of turnsIn(transcript)) {
      if (!isWanted(turn)) continue;
      const checker = await rulebook.checkerFor(turn.style, turn.cwd ?? "");
      promptLanguage = (await promptLanguageOf(turn.prompt, checker?.rules ?? [])) ?? promptLanguage;
      if (!turn.finished || !turn.reply.trim() || seen.has(turn.key)) continue;
      seen.add(turn.key);
      if (cases.push({ turn, promptLanguage, ...checker }) === BATCH_TURNS) addCases(cases.splice(0), byStyle, gaps);
    }
  }
  addCases(cases, byStyle, gaps);
  return auditOf(byStyle, rulebook.draft, [...gaps]);
}
