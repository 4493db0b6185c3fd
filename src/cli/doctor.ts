import { resolve } from "node:path";
import { withHome } from "../disk/paths.ts";
import { statOf } from "../disk/read.ts";
import { examine, type Machine } from "../doctor/examine.ts";
import { applyRepair } from "../doctor/repair.ts";
import { machineFacts } from "../doctor/view.ts";
import { examineHosts, fleetDocument, fleetProblems } from "../remote/machines.ts";
import { THIS_HOST } from "../remote/protocol.ts";
import type { SshOptions } from "../remote/ssh.ts";
import { fields, paragraph } from "../render/document.ts";
import { hasProblem, problemBlock, problemLists } from "../render/problems.ts";
import { Failure, messageOf } from "../text/failure.ts";
import { quoted } from "../text/printable.ts";
import { type Formats, present, tell } from "./output.ts";

interface DoctorOptions extends Formats, SshOptions {
  fix?: boolean;
  dir?: string;
}

// One repair can uncover the next: a renamed key may hold a name in the wrong case.
const REPAIR_ROUNDS = 4;

async function repairAll(dir: string, fixed: string[]): Promise<Machine> {
  const tried = new Set<string>();
  let machine = await examine(dir);
  for (let round = 0; round < REPAIR_ROUNDS; round++) {
    const repairs = machine.problems.flatMap(({ repair }) =>
      repair && !tried.has(JSON.stringify(repair)) ? [repair] : [],
    );
    if (repairs.length === 0) break;
    for (const repair of repairs) {
      tried.add(JSON.stringify(repair));
      try {
        fixed.push(applyRepair(repair));
      } catch (error) {
        tell(`onstyle: not repaired: ${messageOf(error)}`);
      }
    }
    machine = await examine(dir);
  }
  return machine;
}

async function acrossHosts(dir: string, options: DoctorOptions): Promise<void> {
  // The folder may be one that only the servers have.
  const [remote, local] = await Promise.all([
    examineHosts(dir, options.dir !== undefined, options),
    examine(statOf(dir) ? dir : process.cwd()),
  ]);
  const all = [{ host: THIS_HOST, machine: local }, ...remote];
  const problems = fleetProblems(all);
  const machines = all.map(({ host, machine }) => ({
    host,
    reached: Boolean(machine),
    ...machine,
    ...problemLists(machine?.problems ?? []),
  }));
  present(options, { machines, ...problemLists(problems) }, () => fleetDocument(all, problems));
  if (hasProblem(problems)) process.exitCode = 1;
}

export async function doctor(options: DoctorOptions): Promise<void> {
  const dir = resolve(withHome(options.dir ?? "."));
  if (options.host) return acrossHosts(dir, options);
  if (!statOf(dir)?.isDirectory()) throw new Failure(`--dir ${quoted(dir)} is not a folder. Check the path.`, 2);
  const fixed: string[] = [];
  const machine = options.fix ? await repairAll(dir, fixed) : await examine(dir);
  const { problems } = machine;
  const fixable = problems.filter(({ repair }) => repair).length;
  present(options, { ...machine, ...problemLists(problems), fixed }, () => [
    fields(fixed.map((text) => [{ text: "fixed", tone: "green" }, text])),
    fields(machineFacts(machine)),
    problemBlock(problems),
    !hasProblem(problems) && paragraph("No problems.", "green"),
    !options.fix && fixable > 0 && paragraph(`\`onstyle doctor --fix\` repairs ${fixable} of these.`),
  ]);
  if (hasProblem(problems)) process.exitCode = 1;
}
