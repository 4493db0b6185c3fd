import type { FilterOptions } from "../core/usage/filter.ts";
import { markBorrowed } from "../core/usage/merge.ts";
import { unifyProjects } from "../core/usage/session.ts";
import type { SshOptions } from "../features/remote/ssh.ts";
import { diffSessions } from "../features/report/diff.ts";
import { buildReport, type Groups } from "../features/report/report.ts";
import { diffDocument } from "../render/diff.ts";
import { reportDocument, reportRecords } from "../render/report.ts";
import { leftOutNotes } from "../render/report-notes.ts";
import type { Context } from "../system/context.ts";
import { filterFrom, readHistoryVisibly, tellOfLosses, whyEmpty } from "./history.ts";
import { type Formats, present, presentInFormat, tell } from "./output.ts";

// The commands that count the whole history, and so share a bundle.

interface ReportOptions extends FilterOptions, Formats, SshOptions {
  by: Groups;
  wide?: boolean;
  with?: string[];
}

export async function report(context: Context, options: ReportOptions): Promise<void> {
  const filter = await filterFrom(options);
  const hasOthers = options.with || options.host;
  const history = hasOthers
    ? await (await import("./teams.ts")).historyWithOthers(context, options)
    : await readHistoryVisibly(context);
  unifyProjects(history.sessions, context.home);
  markBorrowed(history.sessions);
  const anyProject = options.project ? await filterFrom({ ...options, project: undefined }) : undefined;
  const data = buildReport(history, filter, options.by, anyProject);
  const look = { places: context, isWide: options.wide === true };
  const daily = () => buildReport(history, filter, ["day", "style"]).groups;
  await presentInFormat(context, options, {
    data,
    document: () => reportDocument(data, look, whyEmpty(context, history, options)),
    records: () => reportRecords(data),
    page: async () => (await import("../render/pages.ts")).pages.report(data, daily(), look),
  });
  const hasNoNotes = options.json || options.csv;
  if (hasNoNotes && data.total.sessions === 0) tell(`onstyle: ${whyEmpty(context, history, options)}`);
  tellOfLosses(history, hasNoNotes ? [...history.gaps, ...leftOutNotes(data, context)] : []);
}

export async function diff(context: Context, names: (string | undefined)[], formats: Formats): Promise<void> {
  const history = await readHistoryVisibly(context);
  for (const gap of history.gaps) tell(`onstyle: ${gap}`);
  const data = diffSessions(context, history.sessions, names);
  present(context, formats, data, () => diffDocument(data));
}
