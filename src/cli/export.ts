import { Failure } from "../core/text/failure.ts";
import { withHome } from "../core/text/path.ts";
import { examine } from "../features/doctor/examine.ts";
import { framed } from "../features/remote/ssh.ts";
import type { Context } from "../system/context.ts";
import { statOf } from "../system/disk/read.ts";
import { print } from "./output.ts";
import type { ExportOptions } from "./teams.ts";

interface Options extends ExportOptions {
  dir: string;
  orHome?: boolean;
}

function folderFor(context: Context, { dir, orHome }: Options): string {
  if (statOf(withHome(context, dir))?.isDirectory()) return withHome(context, dir);
  if (orHome) return context.home;
  throw new Failure(`there is no folder ${dir}`);
}

/** With a `question`, this answers `--host` on another machine. */
export async function exportCommand(context: Context, [question, more]: string[], options: Options): Promise<void> {
  if (question === "machine") return print(framed(await examine(context, folderFor(context, options))));
  const { ownExport, writeExport } = await import("./teams.ts");
  if (question === "usage") return print(framed(await ownExport(context, more === "scores")));
  const name = options.name?.trim();
  if (name && question === undefined) return writeExport(context, name, options);
  throw new Failure("An export needs a name for the team's report to show. Run: onstyle export --name NAME", 2);
}
