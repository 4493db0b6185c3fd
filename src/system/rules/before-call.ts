import { SHELL_TOOLS } from "../../core/shell/signs.ts";
import { UNSEEN } from "../../core/shell/words.ts";
import { mayWrite } from "../../core/shell/writers.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import type { WriteRule } from "../../core/style/rules.ts";
import { asRecord, asString } from "../../core/text/json.ts";
import { withHome } from "../../core/text/path.ts";
import { actsOfCommand } from "../../core/written/acts.ts";
import { type Act, type Call, commandOf, EDITING_TOOLS, type Sources } from "../../core/written/call.ts";
import { followCall } from "../../core/written/command.ts";
import type { Context } from "../context.ts";
import { physicalPath } from "../disk/read.ts";
import { projectRoot } from "../host/repository.ts";
import { resolve } from "../platform.ts";
import { type Inspection, inspectWrites } from "./matches.ts";
import { projectFilesOf } from "./project-files.ts";
import { sourcesBefore } from "./sources.ts";

// What can be known of a call before it runs: the paths that it writes, and the texts that it publishes.

export interface Foreseen extends Inspection {
  acts: Act[];
  sources: Sources;
}

function writesOfEdit(context: Context, { tool, input, cwd }: Call): Map<string, boolean> {
  const { file_path, notebook_path } = asRecord(input);
  const file = EDITING_TOOLS.includes(tool) && asString(file_path ?? notebook_path);
  return new Map(file ? [[physicalPath(resolve(cwd, withHome(context, file))), true]] : []);
}

/** A command that cannot be followed, and that names anything that writes, may write anywhere. */
export function foresee(context: Context, call: Call, rules: WriteRule[], settings: Resolution): Foreseen {
  const sources = sourcesBefore(context, projectFilesOf(context, settings));
  const followed = SHELL_TOOLS.includes(call.tool)
    ? followCall(call, sources)
    : { writes: writesOfEdit(context, call), acts: [] };
  const writes = followed?.writes ?? new Map(mayWrite(commandOf(call)) ? [[`/${UNSEEN}`, true]] : []);
  const ofProject = [...writes].filter(([path]) => !sources.isHostFile(path));
  const inspection = inspectWrites(ofProject, rules, projectRoot(settings.launch.dir));
  return { ...inspection, acts: actsOfCommand(call, followed?.acts), sources };
}
