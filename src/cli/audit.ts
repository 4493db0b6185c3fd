import type { Audit } from "../core/audit/style-audit.ts";
import { styleInForce } from "../core/style/resolve.ts";
import { plural } from "../core/text/numbers.ts";
import { printable } from "../core/text/printable.ts";
import type { FilterOptions } from "../core/usage/filter.ts";
import { runAudit } from "../features/audit/audit.ts";
import { auditDocument, auditRecords } from "../render/audit.ts";
import { paragraph } from "../render/document.ts";
import type { Context } from "../system/context.ts";
import { projectsDir } from "../system/history/transcript-files.ts";
import { resolveHere } from "../system/styles/find.ts";
import { filterFrom, withProgress } from "./history.ts";
import { canAsk, type Formats, loadPrompts, presentInFormat, show, tell } from "./output.ts";

interface AuditOptions extends FilterOptions, Formats {
  rules?: string;
}

/** Offers the tics that no rule bans, and saves those that are ticked. */
async function offerBans(context: Context, { tics, suggestions }: Audit): Promise<void> {
  const options = tics
    .filter(({ text }) => suggestions.includes(text))
    .map(({ text, messages }) => ({ value: text, label: `${printable(text)} (${plural(messages, "message")})` }));
  const { tickSome } = await loadPrompts(context);
  const ticked = await tickSome("Ban any of these? Space ticks, Enter ends.", options);
  if (ticked.length === 0) return;
  const { addRules } = await import("../system/rules/edit.ts");
  const here = await resolveHere(context);
  show(context, [
    paragraph(
      addRules(
        { context, settings: here, inForce: styleInForce(here) },
        "avoid",
        ticked.map((phrase) => `"${phrase}"`),
      ).summary,
    ),
  ]);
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
  const isForAPerson = canAsk() && process.stdout.isTTY && !options.json && !options.csv && !options.markdown;
  if (isForAPerson && data.suggestions.length > 0) await offerBans(context, data);
}
