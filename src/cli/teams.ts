import { resolve } from "node:path";
import { plural } from "../core/text/numbers.ts";
import { EVERYTHING, type FilterOptions } from "../core/usage/filter.ts";
import { type History, THIS_HOST } from "../core/usage/session.ts";
import { askHosts, type SshOptions } from "../features/remote/ssh.ts";
import { type Export, exportOf, type Imported, importAnswer, importFile, merged } from "../features/report/export.ts";
import { paragraph } from "../render/document.ts";
import type { Context } from "../system/context.ts";
import { writeOutput } from "../system/disk/write.ts";
import { filterFrom, readHistoryVisibly, tellOfLosses, whyEmpty } from "./history.ts";
import { type Formats, present, print, tell } from "./output.ts";

// History that leaves this machine, or comes from another. Its libraries would slow every report.

export interface ExportOptions extends FilterOptions, Formats {
  name?: string;
  output?: string;
}

export async function historyWithOthers(context: Context, options: SshOptions & { with?: string[] }): Promise<History> {
  const files: Imported[] = [];
  for (const file of options.with ?? []) files.push(await importFile(file));
  const hosts = await Promise.all((await askHosts(context, ["usage"], options)).map(importAnswer));
  return merged(await readHistoryVisibly(context), [...files, ...hosts]);
}

export const ownExport = async (context: Context): Promise<Export> =>
  exportOf(await readHistoryVisibly(context), THIS_HOST, EVERYTHING, context.home);

export async function writeExport(context: Context, name: string, options: ExportOptions): Promise<void> {
  const filter = await filterFrom(options);
  const history = await readHistoryVisibly(context);
  const data = exportOf(history, name, filter, context.home);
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
