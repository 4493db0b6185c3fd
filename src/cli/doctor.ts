import { fails } from "../core/doctor/fail-on.ts";
import { fleetProblems } from "../core/doctor/machine.ts";
import { Failure, messageOf } from "../core/text/failure.ts";
import { withHome } from "../core/text/path.ts";
import { quoted } from "../core/text/printable.ts";
import { THIS_HOST } from "../core/usage/session.ts";
import { examine } from "../features/doctor/examine.ts";
import { repairAll } from "../features/doctor/repair.ts";
import type { SshOptions } from "../features/remote/ssh.ts";
import { examineHosts } from "../features/remote/ssh.ts";
import { fleetDocument, machineDocument } from "../render/doctor.ts";
import { problemLists } from "../render/document.ts";
import type { Context } from "../system/context.ts";
import { statOf } from "../system/disk/read.ts";
import { resolve } from "../system/platform.ts";
import { type Formats, present, tell } from "./output.ts";
import { ASKING_HOSTS, withProgress } from "./progress.ts";

interface DoctorOptions extends Formats, SshOptions {
  fix?: boolean;
  dir?: string;
  failOn?: string[];
}

async function acrossHosts(context: Context, dir: string, options: DoctorOptions): Promise<void> {
  // The folder may be one that only the servers have.
  const [remote, local] = await Promise.all([
    withProgress(ASKING_HOSTS, () => examineHosts(context, dir, options.dir !== undefined, options)),
    examine(context, statOf(dir) ? dir : context.cwd),
  ]);
  const all = [{ host: THIS_HOST, machine: local }, ...remote];
  const problems = fleetProblems(all);
  const machines = all.map(({ host, machine }) => ({
    host,
    reached: Boolean(machine),
    ...machine,
    ...problemLists(machine?.problems ?? []),
  }));
  present(context, options, { machines, ...problemLists(problems) }, () => fleetDocument(all, problems));
  if (fails(problems, options.failOn)) process.exitCode = 1;
}

export async function doctor(context: Context, options: DoctorOptions): Promise<void> {
  const dir = resolve(withHome(context, options.dir ?? "."));
  if (options.host) return acrossHosts(context, dir, options);
  if (!statOf(dir)?.isDirectory()) throw new Failure(`--dir ${quoted(dir)} is not a folder. Check the path.`, 2);
  const { machine, fixed } = options.fix
    ? await repairAll(context, dir, (error) => tell(`onstyle: not repaired: ${messageOf(error)}`))
    : { machine: await examine(context, dir), fixed: undefined };
  present(context, options, { ...machine, ...problemLists(machine.problems), fixed: fixed ?? [] }, () =>
    machineDocument(machine, fixed),
  );
  if (fails(machine.problems, options.failOn)) process.exitCode = 1;
}
