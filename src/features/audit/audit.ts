import { type Audit, Auditor } from "../../core/audit/auditor.ts";
import { clausesOf } from "../../core/style/clauses.ts";
import type { TextRule } from "../../core/style/rules.ts";
import { draftRules } from "../../system/audit/draft.ts";
import { judgedTurns, type Reading } from "../../system/audit/judged-turns.ts";
import type { Context } from "../../system/context.ts";

interface AuditRequest extends Pick<Reading, "filter" | "onProgress"> {
  /** Names rules to use in place of each style's own. */
  draft?: string;
  /** Rules that get a row even where no session has come under them. */
  listed: TextRule[];
}

/** It stores no text. */
export async function runAudit(context: Context, { draft, listed, ...reading }: AuditRequest): Promise<Audit> {
  const gaps = new Set<string>();
  const { name, rules } = draft === undefined ? { name: null, rules: {} } : await draftRules(context, draft);
  const auditor = new Auditor();
  for (const clause of listed.flatMap((rule) => clausesOf(rule))) auditor.rules.list(clause);
  for await (const judged of judgedTurns(context, { ...reading, rules, gaps })) auditor.add(judged);
  return auditor.findings(name, [...gaps]);
}
