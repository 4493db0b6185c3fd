import type { TextRule } from "../core/style/rules.ts";
import { textRulesOf } from "../core/style/rules.ts";
import type { FilterOptions } from "../core/usage/filter.ts";
import { runAudit } from "../features/audit/audit.ts";
import { auditDocument } from "../render/audit.ts";
import { auditRecords } from "../render/audit-records.ts";
import type { Context } from "../system/context.ts";
import { projectsDir } from "../system/history/transcript-files.ts";
import { hereOf } from "../system/session/style-here.ts";
import { filterFrom } from "./history.ts";
import { type Formats, presentInFormat, tell } from "./output.ts";
import { READING_SESSIONS, withProgress } from "./progress.ts";
import type { TeamOptions } from "./teams.ts";
import { auditTeam } from "./teams.ts";

interface AuditOptions extends FilterOptions, Formats, TeamOptions {
  by?: "host" | "week";
  rules?: string;
  details?: boolean;
}

/** A rule that was just saved for this project has a row before any session has run here. */
async function rulesHere(context: Context, { rules, project, style, session }: AuditOptions): Promise<TextRule[]> {
  return (rules ?? project ?? style ?? session) ? [] : textRulesOf((await hereOf(context)).inForce?.rules);
}

export async function audit(context: Context, options: AuditOptions): Promise<void> {
  if (options.with || options.host || options.by) return auditTeam(context, options);
  const request = {
    filter: await filterFrom(options),
    draft: options.rules,
    listed: await rulesHere(context, options),
  };
  const data = await withProgress(READING_SESSIONS, (onProgress) => runAudit(context, { ...request, onProgress }));
  const whyEmpty = `No reply in ${projectsDir(context)} matches. Use Claude Code once, widen the filters, or set CLAUDE_CONFIG_DIR to the folder that it uses.`;
  // The charts are of replies.
  const charted = { ...data, styles: data.styles.filter(({ replies }) => replies > 0) };
  await presentInFormat(context, options, {
    data,
    document: () => auditDocument(data, whyEmpty, options.details),
    records: () => auditRecords(data),
    page: async () => (await import("../render/pages.ts")).pages.audit(charted),
  });
  const notes = data.styles.length > 0 ? data.gaps : [whyEmpty, ...data.gaps];
  if (options.json || options.csv) for (const note of notes) tell(`onstyle: ${note}`);
  if (data.gaps.length > 0) process.exitCode = 1;
}
