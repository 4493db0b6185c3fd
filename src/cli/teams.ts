import type { Scores } from "../core/audit/scores.ts";
import type { TeamAudit } from "../core/audit/team.ts";
import { teamAudit } from "../core/audit/team.ts";
import { clausesOf } from "../core/style/clauses.ts";
import { styleInForce } from "../core/style/resolve.ts";
import { textRulesOf } from "../core/style/rules.ts";
import { plural } from "../core/text/numbers.ts";
import type { Filter } from "../core/usage/filter.ts";
import { EVERYTHING, type FilterOptions } from "../core/usage/filter.ts";
import { type History, THIS_HOST } from "../core/usage/session.ts";
import { askHosts, type SshOptions } from "../features/remote/ssh.ts";
import {
  type Export,
  exportedScores,
  exportOf,
  type Imported,
  importAnswer,
  importFile,
  merged,
} from "../features/report/export.ts";
import { paragraph } from "../render/document.ts";
import { toHtml, toPage } from "../render/html.ts";
import { TEAM_TITLE, teamBody, teamDocument, teamRecords } from "../render/team.ts";
import { ownScores } from "../system/audit/scores.ts";
import type { Context } from "../system/context.ts";
import { writeOutput } from "../system/disk/write.ts";
import { resolve } from "../system/platform.ts";
import { resolveHere } from "../system/styles/find.ts";
import { filterFrom, readHistoryVisibly, tellOfLosses, whyEmpty } from "./history.ts";
import { type Formats, present, presentInFormat, print, tell } from "./output.ts";
import { ASKING_HOSTS, READING_SESSIONS, withProgress } from "./progress.ts";

// History that leaves this machine, or comes from another. Its libraries would slow every report.

export interface ExportOptions extends FilterOptions, Formats {
  name?: string;
  output?: string;
}

export interface TeamOptions extends SshOptions {
  with?: string[];
}

const READING_EXPORTS = "Reading exports";

/** `question` is what each host is asked. */
async function importsOf(context: Context, options: TeamOptions, question: string[]): Promise<Imported[]> {
  const imports: Imported[] = [];
  await withProgress(READING_EXPORTS, async (onProgress) => {
    for (const file of options.with ?? []) {
      const doing = `Reading the sessions of export ${imports.length + 1}`;
      imports.push(await importFile(file, (done, total) => onProgress(done, total, doing)));
    }
  });
  const answers = await withProgress(ASKING_HOSTS, () => askHosts(context, question, options));
  return [...imports, ...(await Promise.all(answers.map(importAnswer)))];
}

export async function historyWithOthers(context: Context, options: TeamOptions): Promise<History> {
  const imports = await importsOf(context, options, ["usage"]);
  return merged(await readHistoryVisibly(context), imports);
}

const scoresVisibly = (context: Context, filter: Filter, gaps: Set<string>): Promise<Scores> =>
  withProgress(READING_SESSIONS, (onProgress) => ownScores(context, { filter, gaps, onProgress }));

export async function auditTeam(
  context: Context,
  options: TeamOptions & FilterOptions & Formats & { by?: TeamAudit["by"] },
): Promise<void> {
  const filter = await filterFrom(options);
  // An older onstyle passes over the second word, and answers with no scores.
  const imports = await importsOf(context, options, ["usage", "scores"]);
  const gaps = new Set(imports.flatMap((one) => one.gaps));
  const own = exportedScores(await scoresVisibly(context, filter, gaps), context.home);
  const rules = textRulesOf(styleInForce(await resolveHere(context))?.rules);
  const known = rules.flatMap((rule) => clausesOf(rule));
  const shared = rules.flatMap((rule) => (rule.isShared ? clausesOf(rule) : []));
  const members = [{ name: THIS_HOST, scores: own, isOwn: true }, ...imports.filter(({ isMissing }) => !isMissing)];
  const data = teamAudit(members, { by: options.by ?? "host", filter, known, shared }, [...gaps]);
  await presentInFormat(context, options, {
    data,
    document: () => teamDocument(data),
    records: () => teamRecords(data),
    page: async () => toPage(TEAM_TITLE, [toHtml(teamBody(data))]),
  });
  if (options.json || options.csv) for (const note of [...data.notes, ...data.gaps]) tell(`onstyle: ${note}`);
  if (gaps.size > 0) process.exitCode = 1;
}

/** What keeps a text from being scored counts as a gap in the history. */
async function exportHere(
  context: Context,
  name: string,
  filter: Filter,
  hasScores: boolean,
): Promise<[Export, History]> {
  const read = await readHistoryVisibly(context);
  const gaps = new Set(read.gaps);
  const scores = hasScores ? await scoresVisibly(context, filter, gaps) : undefined;
  const history = { ...read, gaps: [...gaps] };
  return [exportOf(history, name, filter, context.home, scores), history];
}

export const ownExport = async (context: Context, hasScores: boolean): Promise<Export> =>
  (await exportHere(context, THIS_HOST, EVERYTHING, hasScores))[0];

export async function writeExport(context: Context, name: string, options: ExportOptions): Promise<void> {
  const [data, history] = await exportHere(context, name, await filterFrom(options), true);
  // Nobody wants the rows on a terminal.
  const output =
    options.output ?? (process.stdout.isTTY ? `${name.replace(/[^\p{L}\p{N}_-]+/gu, "-")}.onstyle.json` : "-");
  if (output === "-") print(JSON.stringify(data));
  else {
    const sessions = data.sessions.length;
    writeOutput(output, `${JSON.stringify(data)}\n`);
    const done = `Wrote ${plural(sessions, "session")} to ${output}: numbers, names and ids, with no prompt, reply or path.`;
    present(context, options, { file: resolve(output), name, sessions }, () => [paragraph(done)]);
  }
  if (data.sessions.length === 0) tell(`onstyle: ${whyEmpty(context, history, options)}`);
  tellOfLosses(history, history.gaps);
}
