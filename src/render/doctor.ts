import type { Examined, Machine } from "../core/doctor/machine.ts";
import type { Problem } from "../core/style/problem.ts";
import { displayName } from "../core/style/style.ts";
import { UNKNOWN } from "../core/text/numbers.ts";
import { type Cell, type Document, fields, hasProblem, paragraph, problemBlock, table } from "./document.ts";

const machineFacts = (machine: Machine): [label: string, value: string][] => [
  ["Folder", machine.dir],
  ["Claude Code", machine.claudeVersion ?? UNKNOWN],
  ["onstyle", machine.onstyleVersion],
  ["Setting", machine.layer ? `${machine.configured} (${machine.layer})` : "not set"],
  ["Loaded style", machine.restored ? `${machine.restored} (restored)` : displayName(machine.style)],
  ["Text hash", machine.textHash ?? "-"],
  ["Rules hash", machine.rulesHash ?? "-"],
  ["Reminder hash", machine.reminderHash ?? "-"],
  ["Keeps coding", machine.keepCodingInstructions === null ? "-" : machine.keepCodingInstructions ? "yes" : "no"],
  ["Hooks", machine.hooks],
  ["Statusline", machine.statusline],
  ["Mod", machine.mod],
];

/** `fixed` is undefined where no repair was asked for. */
export function machineDocument(machine: Machine, fixed: string[] | undefined): Document {
  const fixable = machine.problems.filter(({ repair }) => repair).length;
  return [
    fields((fixed ?? []).map((text) => [{ text: "fixed", tone: "green" }, text])),
    fields(machineFacts(machine)),
    problemBlock(machine.problems),
    !hasProblem(machine.problems) && paragraph("No problems.", "green"),
    !fixed && fixable > 0 && paragraph(`\`onstyle doctor --fix\` repairs ${fixable} of these.`),
  ];
}

export function fleetDocument(all: Examined[], problems: Problem[]): Document {
  const facts = all.map(({ machine }) => machine && machineFacts(machine));
  const rows = (facts[0] ?? []).map(([label], index): Cell[] => {
    const values = facts.map((column) => column?.[index]?.[1]);
    const differs = new Set(values.filter((value) => value !== undefined)).size > 1;
    const tone = differs ? "yellow" : undefined;
    return [
      { text: `${differs ? "!" : " "} ${label}`, tone },
      ...values.map((text): Cell => ({ text: text ?? UNKNOWN, tone })),
    ];
  });
  return [
    table([{ title: "" }, ...all.map(({ host }) => ({ title: host }))], rows),
    problemBlock(problems) ?? paragraph("The machines load the same style, and none has a problem.", "green"),
  ];
}
