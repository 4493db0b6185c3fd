import type { FilterOptions } from "../core/usage/filter.ts";
import { runAudit } from "../features/audit/audit.ts";
import { auditDocument, auditRecords } from "../render/audit.ts";
import type { Context } from "../system/context.ts";
import { projectsDir } from "../system/history/transcript-files.ts";
import { filterFrom, withProgress } from "./history.ts";
import { type Formats, presentInFormat, tell } from "./output.ts";

interface AuditOptions extends FilterOptions, Formats {
  rules?: string;
}

export async function audit(context: Context, options: AuditOptions): Promise<void> {
  const filter = await filterFrom(options);
  const data = await withProgress((onProgress) => runAudit(context, filter, options.rules, onProgress));
  const whyEmpty = `No reply in ${projectsDir(context)} matches. Use Claude Code once, widen the filters, or set CLAUDE_CONFIG_DIR to the folder that it uses.`;
  // The charts are of replies.
  const charted = { ...data, styles: data.styles.filter(({ replies }) => replies > 0) };
  await presentInFormat(context, options, {
    data,
    document: () => auditDocument(data, whyEmpty),
    records: () => auditRecords(data),
    page: async () => (await import("../render/pages.ts")).pages.audit(charted),
  });
  const notes = data.styles.length > 0 ? data.gaps : [whyEmpty, ...data.gaps];
  if (options.json || options.csv) for (const note of notes) tell(`onstyle: ${note}`);
  if (data.gaps.length > 0) process.exitCode = 1;
}
