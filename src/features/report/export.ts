import * as z from "zod/mini";
import type { ScoredTurn, Scores } from "../../core/audit/scores.ts";
import { scoresSchema } from "../../core/audit/scores.ts";
import { UNKNOWN_NAME } from "../../core/style/style.ts";
import { crc32 } from "../../core/text/checksum.ts";
import { Failure } from "../../core/text/failure.ts";
import { shortHash } from "../../core/text/hash.ts";
import { asRecord, parseJson } from "../../core/text/json.ts";
import { plural } from "../../core/text/numbers.ts";
import { isAbsolute } from "../../core/text/path.ts";
import { quoted } from "../../core/text/printable.ts";
import type { OnProgress } from "../../core/text/progress.ts";
import type { Filter } from "../../core/usage/filter.ts";
import { HISTORY_FORMAT } from "../../core/usage/reply.ts";
import { type History, projectName, rootOf, type Session } from "../../core/usage/session.ts";
import { spendingOf } from "../../core/usage/spending.ts";
import { readText } from "../../system/disk/read.ts";

// A history as it leaves its machine, in a file or over ssh. docs/architecture.md has the layout.

const KIND = "onstyle-export";

const count = z.int().check(z.nonnegative());
const numbers = z.array(z.number().check(z.nonnegative()));

const batchSchema = z
  .catchall(
    z.object({
      thread: z.enum(["main", "subagent", "advisor"]),
      style: z.nullable(z.string()),
      version: z.nullable(z.string()),
      voice: z.optional(z.string()),
      model: z.string(),
      final: z.boolean(),
      weakId: z.boolean(),
      origin: z.enum(["own", "unstated", "other", "copied"]),
      id: numbers,
      line: numbers,
      time: numbers,
      turn: numbers,
    }),
    numbers,
  )
  .check(
    z.refine((batch) => Object.values(batch).every((list) => !Array.isArray(list) || list.length === batch.id.length)),
  );

const sessionSchema = z.object({
  id: z.string(),
  project: z.string(),
  firstTime: count,
  lastTime: count,
  cost: z.nullable(z.object({ usd: z.number(), outputTokens: z.number() })),
  replies: z.array(batchSchema),
});

/** What every format of export has. */
const envelopeSchema = z.object({
  format: count,
  name: z.string(),
  unreadableLines: count,
  /** A number only, as a gap's message holds a path. */
  gaps: count,
  checksum: count,
});

export interface Export extends z.infer<typeof envelopeSchema> {
  kind: typeof KIND;
  sessions: Omit<Session, "root">[];
  /** Only a question about scores is answered with them, so they have a checksum of their own. */
  scores?: Scores & { checksum: number };
}

/** A history that came from elsewhere. */
export interface Imported extends History {
  name: string;
  checksum: number;
  scores?: Scores;
  /** A host that gave no answer. */
  isMissing?: boolean;
}

const checksumOf = (value: unknown): number => crc32(JSON.stringify(value));

/** The same as `checksumOf`, without the text of the whole list in memory. */
const checksumOfList = (list: unknown[]): number =>
  crc32(
    "]",
    list.reduce<number>((before, item, at) => crc32((at > 0 ? "," : "") + JSON.stringify(item), before), crc32("[")),
  );

/** A session goes by its file's name, which someone may have changed to anything. */
const opaqueId = (id: string): string => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/.exec(id)?.[0] ?? shortHash(id);

/** A local server names a model by its file, and a cloud by its account. An old host records any setting as a style. */
const withoutPath = (name: string): string =>
  /^([/~.]|[a-z]:[\\/]|arn:|projects\/)/i.test(name) ? name.replace(/^.*[/\\]/s, "") : name;

/** Where a transcript names no folder, the project is a folder name that spells out a whole path. */
const exportedProject = (root: string, home: string): string =>
  isAbsolute(root) ? projectName(root, home) : UNKNOWN_NAME;

export function exportedScores({ turns, ...rest }: Scores, home: string): Scores {
  const withoutPaths = ({ session, project, style, model, ...counts }: ScoredTurn): ScoredTurn => ({
    session: opaqueId(session),
    project: exportedProject(project, home),
    style: withoutPath(style),
    model: withoutPath(model),
    ...counts,
  });
  return { ...rest, turns: turns.map(withoutPaths) };
}

function exportedSession(session: Session, home: string): Export["sessions"][number] {
  const { id, firstTime, lastTime, cost } = session;
  return {
    id: opaqueId(id),
    project: exportedProject(rootOf(session), home),
    firstTime,
    lastTime,
    cost,
    replies: session.replies.map((batch) => ({
      ...batch,
      style: batch.style && withoutPath(batch.style),
      model: withoutPath(batch.model),
    })),
  };
}

/** A session that the filter takes any part of goes whole, so that its cost stays true. */
export function exportOf(history: History, name: string, filter: Filter, home: string, own?: Scores): Export {
  const { unreadableLines, gaps } = history;
  const sessions = history.sessions
    .filter((session) => spendingOf(session, filter).parts.length > 0)
    .map((session) => exportedSession(session, home));
  const scores = own && exportedScores(own, home);
  return {
    kind: KIND,
    format: HISTORY_FORMAT,
    name,
    unreadableLines,
    gaps: gaps.length,
    checksum: checksumOfList(sessions),
    sessions,
    scores: scores && { ...scores, checksum: checksumOf(scores) },
  };
}

/** Undefined where they are damaged. */
function scoresIn(written: unknown): Scores | undefined {
  const { checksum, ...scores } = asRecord(written);
  return checksumOf(scores) === checksum ? scoresSchema.safeParse(scores).data : undefined;
}

/** Undefined where they are damaged. */
function sessionsIn(written: unknown, checksum: number, onProgress?: OnProgress): Session[] | undefined {
  if (!Array.isArray(written) || checksumOfList(written) !== checksum) return undefined;
  const sessions: Session[] = [];
  for (const one of written) {
    onProgress?.(sessions.length, written.length);
    const { data } = sessionSchema.safeParse(one);
    if (!data) return undefined;
    // The replies are most of an export, so zod's copy of them is dropped.
    sessions.push({ ...data, replies: one.replies, root: null });
  }
  return sessions;
}

/** `host` takes the place of the name in the export. */
async function importOf(
  value: unknown,
  { host, onProgress }: { host?: string; onProgress?: OnProgress },
): Promise<Imported | "foreign" | "newer" | "damaged"> {
  const { kind, format, sessions: written, scores: writtenScores } = asRecord(value);
  if (kind !== KIND) return "foreign";
  if (Number(format) > HISTORY_FORMAT) return "newer";
  const { data } = envelopeSchema.safeParse(value);
  if (!data) return "damaged";
  const { gaps, checksum, unreadableLines } = data;
  const sessions =
    format === HISTORY_FORMAT
      ? sessionsIn(written, checksum, onProgress)
      : (await import("../../system/history/old-formats.ts")).loadOldExport(value);
  const scores = writtenScores === undefined ? undefined : scoresIn(writtenScores);
  if (!sessions || (writtenScores !== undefined && !scores)) return "damaged";
  const name = host ?? data.name;
  for (const session of sessions) session.host = name;
  const gap = `${name}: ${plural(gaps, "part")} of its history could not be read; \`onstyle export\` on that machine says why.`;
  return { name, checksum, sessions, scores, unreadableLines, gaps: gaps > 0 ? [gap] : [] };
}

/** Below the longest string that Node can hold, and about five million replies. */
const MAX_EXPORT_BYTES = 400 * 2 ** 20;

const REFUSALS = {
  unread: "is not a readable file of up to 400 MiB. Check its path and permissions.",
  foreign: "is not a whole onstyle export. Make it again with `onstyle export --name NAME`.",
  damaged: "is damaged. Make it again with `onstyle export --name NAME`.",
  newer: "was written by a newer onstyle. Upgrade this one.",
};

/** The file's text is let go before what it holds is checked. */
function valueIn(file: string): { parsed: unknown } | "unread" {
  const text = readText(file, MAX_EXPORT_BYTES);
  return text === undefined ? "unread" : { parsed: parseJson(text) };
}

export async function importFile(file: string, onProgress: OnProgress): Promise<Imported> {
  const value = valueIn(file);
  const imported = value === "unread" ? value : await importOf(value.parsed, { onProgress });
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
  const imported = await importOf(value, { host });
  if (typeof imported !== "string") return imported;
  const cause = failure ?? HOST_FAULTS[imported];
  return { name: host, isMissing: true, checksum: 0, sessions: [], unreadableLines: 0, gaps: [`${host}: ${cause}.`] };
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
