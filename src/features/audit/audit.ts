import { Auditor } from "../../core/audit/auditor.ts";
import type { Kind } from "../../core/audit/kinds.ts";
import type { Audit } from "../../core/audit/style-audit.ts";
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
import { type PastText, textsOf } from "./texts.ts";

const BATCH_TEXTS = 300;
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

/** A text with what it takes to check it. */
type Case = PastText & Partial<Checker> & { turn: Turn; avoided: string[]; promptLanguage?: string };

function addCases(cases: Case[], auditor: Auditor, gaps: Set<string>): void {
  const judged = sharingOneDeadline(BATCH_MS, () =>
    cases.map(({ turn, kind, text, avoided, rules = [], check, promptLanguage }) => {
      const prose = text === null ? undefined : proseOf(text);
      return { turn, kind, text, avoided, rules, prose, verdict: prose && check?.(prose, promptLanguage) };
    }),
  );
  for (const one of judged) {
    const { turn, text, prose, verdict } = one;
    for (const why of verdict?.unchecked ?? []) gaps.add(why);
    if (text !== null && !prose)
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
  const isWanted = turnTest(filter);
  const auditor = new Auditor();
  const seen = new Set<number>();
  const cases: Case[] = [];

  for (const [done, transcript] of transcripts.entries()) {
    onProgress(done, transcripts.length);
    if (filter.from > 0 && (statOf(transcript)?.mtimeMs ?? 0) < filter.from * 1000) continue;
    let promptLanguage: string | undefined;
    for (const turn of turnsIn(transcript)) {
      if (!isWanted(turn)) continue;
      const checkerFor = (kind: Kind): Promise<Checker | undefined> =>
        rulebook.checkerFor(kind, turn.style, turn.cwd ?? "");
      const { rules = [] } = (await checkerFor("reply")) ?? {};
      const avoided = rules.flatMap(({ avoid }) => avoid);
      promptLanguage = (await promptLanguageOf(turn.prompt, rules)) ?? promptLanguage;
      for (const { kind, text } of await textsOf(turn, seen)) {
        const checker = kind === "aside" ? undefined : await checkerFor(kind);
        cases.push({ turn, kind, text, avoided, promptLanguage, ...checker });
        if (cases.length === BATCH_TEXTS) addCases(cases.splice(0), auditor, gaps);
      }
    }
  }
  addCases(cases, auditor, gaps);
  return auditor.findings(rulebook.draft, [...gaps]);
}
