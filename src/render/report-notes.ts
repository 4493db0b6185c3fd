import { VOICE_JOINER } from "../core/host/voices.ts";
import { UNKNOWN_NAME } from "../core/style/style.ts";
import { dollars, fullCount, plural } from "../core/text/numbers.ts";
import { type Places, shortPath } from "../core/text/path.ts";
import { SESSIONS_FOR_RATIO } from "../core/usage/observation.ts";
import { SCROLLBACK_LINES } from "../core/usage/tally.ts";
import type { Report } from "../features/report/report.ts";
import { type Block, type Cell, fields } from "./document.ts";

// What a report says under its tables.

const MAX_NAMED = 5;

const namesSome = (names: string[]): string =>
  names.slice(0, MAX_NAMED).join(", ") + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "");

function costNote({ total, sharedCost, filteredCost }: Report): string {
  const unrecorded = total.sessions - total.costSessions - filteredCost.sessions;
  const sentences = [
    sharedCost.sessions > 0 &&
      `${dollars(sharedCost.usd)} is for ${plural(sharedCost.sessions, "session")} spanning several rows.`,
    filteredCost.sessions > 0 &&
      `Leaves out ${dollars(filteredCost.usd)} for ${plural(filteredCost.sessions, "session")} that the filters take only part of.`,
    unrecorded > 0 &&
      total.costUsd !== null &&
      `Leaves out ${plural(unrecorded, "session")} for which Claude Code recorded no separate cost.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** A team's rows can differ only in who is in them. */
function hostsNote({ hosts, styles, observed, edits }: Report): string {
  if (hosts.length < 2 || styles.length + edits.length < 2) return "";
  const compared = new Set([...observed, ...edits].flatMap((observation) => observation.hosts));
  const others = hosts.filter((host) => !compared.has(host));
  const need = `A host needs ${SESSIONS_FOR_RATIO} sessions under each style, on one model`;
  const lacking = compared.size === 0 ? "and no host has them" : `so the ratios leave out ${namesSome(others)}`;
  return `A style's figures depend on who used it. So a ratio compares each host only with itself.${others.length > 0 ? ` ${need}, ${lacking}.` : ""}`;
}

function observedNote({ by, observed, edits, styles, hosts }: Report, isWide: boolean): string {
  if (observed.length + edits.length > 0)
    return "These sessions did different work. `onstyle compare` measures a style.";
  if (!isWide || by !== "style" || styles.length < 2 || hosts.length > 1) return "";
  return `A ratio to Default needs ${SESSIONS_FOR_RATIO} sessions of each on one model.`;
}

function proseNote({ proseShare, styles }: Report): string {
  if (proseShare === null) return "";
  const share = proseShare < 0.005 ? "Under 1%" : `About ${Math.round(proseShare * 100)}%`;
  const output = styles.some(({ lowerBound }) => lowerBound) ? "the output on record" : "the output";
  return `${share} of ${output} is prose on screen. A style can also trim comments, commits and documents, which are not in that share.`;
}

type Note = [label: Cell, text: string | false];

const noteBlock = (notes: Note[]): Block | undefined =>
  fields(notes.filter((note): note is [Cell, string] => Boolean(note[1])));

export const leftOutNotes = ({ leftOut }: Report, places: Places): string[] =>
  leftOut.map(
    ({ host, projects }) =>
      `--project matches nothing from ${host}, whose work is in ${namesSome(projects.map((path) => shortPath(places, path)))}.`,
  );

const lossesOf = (report: Report, places: Places): Note[] => [
  ...report.gaps.map((gap): Note => [{ text: "Missing", tone: "red" }, gap]),
  ...leftOutNotes(report, places).map((text): Note => [{ text: "Left out", tone: "yellow" }, text]),
  ["Unread", report.unreadableLines > 0 && `${plural(report.unreadableLines, "line")} could not be read.`],
];

export const lossBlock = (report: Report, places: Places): Block | undefined => noteBlock(lossesOf(report, places));

export function notesBlock(report: Report, places: Places, isWide: boolean): Block | undefined {
  const { styles, subagents, advisor } = report;
  const isInexact = [...styles, subagents, advisor].some(({ lowerBound }) => lowerBound);
  const namesStyles = report.by.split(",").some((group) => group === "style" || group === "version");
  const hasUnknown = namesStyles && styles.some(({ name }) => name.split(VOICE_JOINER)[0] === UNKNOWN_NAME);
  return noteBlock([
    ...lossesOf(report, places),
    ["Prose", proseNote(report)],
    [UNKNOWN_NAME, hasUnknown && "Claude Code before 2.1.100 recorded no style, or a plugin rewrote its text."],
    ["Tokens", isInexact && "Some replies have no final count on record, so >= marks a lower bound."],
    ["Cost", costNote(report)],
    ["Hosts", hostsNote(report)],
    ["Observed", observedNote(report, isWide)],
    [
      "Columns",
      isWide &&
        `Median and Quartiles are of tokens a turn, and Lines is the median turn's. Long counts the turns that fill tmux's default ${fullCount(SCROLLBACK_LINES)} lines of scrollback.`,
    ],
  ]);
}
