import { Failure } from "../../core/text/failure.ts";
import { parseJson } from "../../core/text/json.ts";
import { quoted } from "../../core/text/printable.ts";
import type { History } from "../../core/usage/session.ts";
import { readText } from "../../system/disk/read.ts";
import { type Imported, importOf } from "./export.ts";

/** Below the longest string that Node can hold, and about five million replies. */
const MAX_EXPORT_BYTES = 400 * 2 ** 20;

const REFUSALS = {
  unread: "is not a readable file of up to 400 MiB. Check its path and permissions.",
  foreign: "is not a whole onstyle export. Make it again with `onstyle export --name NAME`.",
  damaged: "is damaged. Make it again with `onstyle export --name NAME`.",
  newer: "was written by a newer onstyle. Upgrade this one.",
};

export async function importFile(file: string): Promise<Imported> {
  const text = readText(file, MAX_EXPORT_BYTES);
  const imported = text === undefined ? "unread" : await importOf(parseJson(text));
  if (typeof imported === "string") throw new Failure(`${quoted(file)} ${REFUSALS[imported]}`, 1, "bad-export");
  return imported;
}

const HOST_FAULTS = {
  foreign: "its answer was not understood; upgrade onstyle there",
  damaged: "its answer was damaged; try again",
  newer: "it runs a newer onstyle; upgrade this one",
};

/** A host that cannot be had becomes a gap, so that the others still report. */
export async function importAnswer(answer: { host: string; records?: unknown[]; failure?: string }): Promise<Imported> {
  const { host, records: [value] = [], failure } = answer;
  const imported = await importOf(value, host);
  if (typeof imported !== "string") return imported;
  const cause = failure ?? HOST_FAULTS[imported];
  return { name: host, checksum: 0, sessions: [], unreadableLines: 0, gaps: [`${host}: ${cause}.`] };
}

/** Replies that several histories hold are left for `markBorrowed`. Of one name's exports, the fullest gives the notes. */
export function merged(own: History, imports: Imported[]): History {
  const distinct = [...new Map(imports.map((part) => [`${part.checksum} ${part.name}`, part])).values()];
  const bySize = distinct.toSorted((a, b) => a.sessions.length - b.sessions.length);
  const noted = [own, ...new Map(bySize.map((part) => [part.name, part])).values()];
  return {
    sessions: [own, ...distinct].flatMap(({ sessions }) => sessions),
    unreadableLines: noted.reduce((sum, { unreadableLines }) => sum + unreadableLines, 0),
    gaps: noted.flatMap(({ gaps }) => gaps),
    unstored: own.unstored,
  };
}
