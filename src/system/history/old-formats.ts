import * as z from "zod/mini";
import type { StyleRecord } from "../../core/host/style-record.ts";
import type { Counts, Line, ReplyLine } from "../../core/host/transcript-line.ts";
import { has } from "../../core/host/versions.ts";
import { DEFAULT, UNKNOWN_NAME } from "../../core/style/style.ts";
import { crc32 } from "../../core/text/checksum.ts";
import { shortHash } from "../../core/text/hash.ts";
import { indexReply, newConversation, newCursor, type Place, START } from "../../core/usage/conversation.ts";
import { newReply, type Reply, toBatches } from "../../core/usage/reply.ts";
import { type LocalSession, type Session, sourceOf } from "../../core/usage/session.ts";
import { finishedSession, mainRootOf } from "./scan.ts";
import type { Loaded } from "./store.ts";

// Reads what onstyle 0.1.0 (format 1) and 0.2.0 (format 2) wrote. It is loaded only when such a file is met.
// Both kept replies as rows of 32-bit cells, whose styles and models are places in lists of names.

/** The first two cells hold the hash of the id. Format 1 lacks the last. */
const CELL = {
  time: 2,
  turn: 3,
  style: 4,
  model: 5,
  flags: 6,
  output: 7,
  thinking: 8,
  input: 9,
  cacheWrite: 10,
  cacheRead: 11,
  lines: 12,
  proseBytes: 13,
  line: 14,
};
const FLAG = { subagent: 1, final: 2, copied: 4, own: 8, other: 16, advisor: 32, weakId: 64 };
const ROW_CELLS = 15;
/** A line of the conversation: two cells for the hash of its uuid, its turn, and its style. */
const NODE_CELLS = 4;

type OldCounts = Partial<
  Record<"output" | "thinking" | "input" | "cacheWrite" | "cacheRead" | "lines" | "proseBytes", number>
>;

interface Names {
  styles: string[];
  versions: (string | null)[];
  models: string[];
}

const countsOf = (old: OldCounts): Counts => ({
  outputTokens: old.output ?? 0,
  thinkingTokens: old.thinking ?? 0,
  inputTokens: old.input ?? 0,
  cacheWriteTokens: old.cacheWrite ?? 0,
  cacheReadTokens: old.cacheRead ?? 0,
  replyLines: old.lines ?? 0,
  proseBytes: old.proseBytes ?? 0,
});

const rowsOf = (cells: Uint32Array, width: number): Uint32Array[] =>
  Array.from({ length: cells.length / width }, (_, at) => cells.subarray(at * width, (at + 1) * width));

const keyOf = ([low = 0, high = 0]: Uint32Array): number => low + high * 2 ** 32;

function replyOf(row: Uint32Array, { styles, versions, models }: Names): Reply {
  const cells = Object.fromEntries(Object.entries(CELL).map(([name, at]) => [name, row[at] ?? 0])) as typeof CELL;
  const is = (flag: keyof typeof FLAG): boolean => (cells.flags & FLAG[flag]) !== 0;
  const reply = newReply(keyOf(row), {
    thread: is("advisor") ? "advisor" : is("subagent") ? "subagent" : "main",
    style: is("subagent") ? null : (styles[cells.style] ?? UNKNOWN_NAME),
    version: is("subagent") ? null : (versions[cells.style] ?? null),
    model: models[cells.model] ?? UNKNOWN_NAME,
    final: is("final"),
    weakId: is("weakId"),
    origin: (["copied", "other", "own"] as const).find(is) ?? "unstated",
  });
  return Object.assign(reply, { line: cells.line, time: cells.time, turn: cells.turn }, countsOf(cells));
}

const repliesOf = (cells: Uint32Array, names: Names, width = ROW_CELLS): Reply[] =>
  rowsOf(cells, width).map((row) => replyOf(row, names));

const wordsOf = (bytes: Uint8Array): Uint32Array => new Uint32Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 2);

const checksumOf = (words: Uint32Array): number =>
  words.reduce((sum, word, at) => (sum + Math.imul(word, 2 * at + 1)) | 0, 0) >>> 0;

// A ledger held one session, with the lines that it had read and not yet counted.

type OldLine = Line & OldCounts & { advisor?: OldCounts & { model: string }; subagent?: boolean; finished?: boolean };

interface Head extends Partial<Pick<Session, "root" | "firstTime" | "lastTime" | "cost">> {
  id: string;
  cwd?: string;
  version?: string;
  opened?: number;
  unreadable: number;
  turns: number;
  lastUuid?: number;
  afterDamage?: boolean;
  styles: { name: string; version?: string | null }[];
  models: string[];
  waiting: { entry: OldLine; after?: number }[];
  cursors: Record<
    string,
    { size: number; modified: number; tail?: OldLine | OldLine[]; row?: number; uuid?: number; request?: number }
  >;
}

interface Ledger {
  format: 1 | 2;
  head: Head;
  rows: Uint32Array;
  nodes: Uint32Array;
  /** The file does not end with what was read. */
  isTorn?: boolean;
}

function lineOf(old: OldLine, format: number): Line {
  if (old.kind !== "reply") return old;
  const advisor = old.advisor && { model: old.advisor.model, counts: countsOf(old.advisor) };
  const line: ReplyLine = { ...old, counts: countsOf(old), advisor };
  if (format === 2) return line;
  const thread = old.subagent ? "subagent" : "main";
  return { ...line, weakId: false, request: 0, origin: undefined, thread, stop: old.finished ? "unknown" : undefined };
}

/** A node's last cell held the loaded style, above it the one that we gave, and in format 2 some bits. */
function placeOf([, , turn = 0, cell = 0]: Uint32Array, { format, head }: Ledger): Place {
  const bits = format === 1 ? 15 : 12;
  const hasBit = (bit: number): boolean => format === 2 && (cell & (1 << bit)) !== 0;
  const textAt = (shift: number) => {
    const { name = UNKNOWN_NAME, version = null } = head.styles[(cell >> shift) % 2 ** bits] ?? {};
    return { name, version };
  };
  const [loaded, given] = [textAt(0), textAt(bits)];
  const isGiven = format === 1 ? given.name !== DEFAULT : hasBit(24) || hasBit(25);
  const style: StyleRecord = {
    loaded: loaded.name === DEFAULT ? null : loaded,
    isAltered: hasBit(27),
    given: isGiven ? { ...given, by: hasBit(25) ? "mod" : "hook", isFresh: hasBit(26) } : undefined,
  };
  return { turn, style, hasEnded: hasBit(28), isCompacted: hasBit(29) };
}

function sessionOf(ledger: Ledger, folder: string): LocalSession {
  const { format, head } = ledger;
  const { cwd = "", firstTime = 0, lastTime = 0, cost = null, turns, opened, lastUuid, afterDamage = false } = head;
  const styleTexts = head.styles.map(({ name, version = null }) => ({ name, version }));
  const names = {
    styles: styleTexts.map(({ name }) => name),
    versions: styleTexts.map(({ version }) => version),
    models: head.models,
  };
  const replies = repliesOf(ledger.rows, names, format === 1 ? ROW_CELLS - 1 : ROW_CELLS);
  // Format 1 took some placeholders for final counts. Its source is left unknown, so that a transcript corrects it.
  if (format === 1)
    for (const reply of replies) reply.final &&= reply.outputTokens > 0 && has(head.version, "finalCounts");
  const source = sourceOf(format === 1 ? [] : Object.values(head.cursors));
  const root = head.root === undefined ? mainRootOf(cwd) : head.root;

  const conversation = newConversation(head.id);
  const { session, progress, places } = conversation;
  Object.assign(session, {
    project: cwd,
    root,
    firstTime,
    lastTime,
    cost,
    source,
    unreadableLines: head.unreadable,
  });
  conversation.replies = replies;
  for (const reply of replies) indexReply(conversation, reply);
  let end = START;
  for (const node of rowsOf(ledger.nodes, NODE_CELLS)) {
    end = placeOf(node, ledger);
    places.set(keyOf(node), end);
  }
  places.delete(0);
  const waiting = head.waiting.map(({ entry, after }) => ({ line: lineOf(entry, format), after }));
  Object.assign(progress, { turns, opened, lastUuid, afterDamage, styleTexts, end, waiting });
  for (const [name, { tail = [], row = -1, uuid = 0, request = 0 }] of Object.entries(head.cursors)) {
    const reply = format === 2 ? replies[row / ROW_CELLS] : undefined;
    const latest = reply && { id: reply.id, line: reply.line, uuid, request };
    progress.cursors[name] = { ...newCursor(), tail: [tail].flat().map((old) => lineOf(old, format)), latest };
  }
  return finishedSession(conversation, folder);
}

/** A line of text, JSON, the rows and the nodes. */
function formatOneLedger(bytes: Buffer): Ledger | undefined {
  const [firstLine = "", length, hash] = /^onstyle-history 1 (\d+) (\w+)\n/.exec(bytes.toString("latin1", 0, 64)) ?? [];
  const start = firstLine.length + Number(length);
  const json = bytes.toString("utf8", firstLine.length, start);
  if (shortHash(json) !== hash) return undefined;
  type Table = [cells: number, checksum: number];
  const { head, replies, nodes: lines } = JSON.parse(json) as { head: Head; replies: Table; nodes: Table };
  if (bytes.length !== start + 4 * (replies[0] + lines[0])) return undefined;
  const cells = wordsOf(bytes.subarray(start));
  const [rows, nodes] = [cells.subarray(0, replies[0]), cells.subarray(replies[0])];
  const isIntact = checksumOf(rows) === replies[1] >>> 0 && checksumOf(nodes) === lines[1] >>> 0;
  return isIntact ? { format: 1, head, rows, nodes } : undefined;
}

/** Format 2 is a line of text and then frames: a marker, a checksum and two lengths, then JSON, then cells. */
function intactFrames<Value>(bytes: Buffer): { checksum: number; value: Value; cells: Uint32Array; isLast: boolean }[] {
  const MARKER = 0x6d_61_72_46;
  const words = wordsOf(bytes);
  const frames = [];
  for (let start = words.indexOf(MARKER); start >= 0; ) {
    const [, checksum = 0, jsonWords = 0, cellWords = 0] = words.subarray(start, start + 4);
    const cellsStart = start + 4 + jsonWords;
    const end = cellsStart + cellWords;
    const isIntact = end <= words.length && checksumOf(words.subarray(start + 2, end)) === checksum && jsonWords > 0;
    if (isIntact) {
      const value: Value = JSON.parse(bytes.toString("utf8", 4 * (start + 4), 4 * cellsStart));
      frames.push({ checksum, value, cells: words.subarray(cellsStart, end), isLast: 4 * end === bytes.length });
    }
    start = words.indexOf(MARKER, isIntact ? end : start + 1);
  }
  return frames;
}

/** The first frame holds both tables. Each later one holds the head and all that has changed since. */
function formatTwoLedger(bytes: Buffer): Ledger | undefined {
  type Change = [from: number, length: number];
  type Patch = { base: { checksum: number; replies: number }; head: Head; replies: Change; nodes: Change };
  const [base, ...patches] = intactFrames<Patch | null>(bytes);
  const last = patches.findLast(({ value }) => value?.base.checksum === base?.checksum);
  if (!base || !last?.value) return undefined;
  const { head, replies, nodes } = last.value;
  const patched = (cells: Uint32Array, [from, length]: Change, changed: Uint32Array): Uint32Array => {
    cells.set(changed.subarray(0, length - from), from);
    return cells.subarray(0, length);
  };
  const nodesStart = last.value.base.replies;
  return {
    format: 2,
    head,
    rows: patched(base.cells.subarray(0, nodesStart), replies, last.cells),
    nodes: patched(base.cells.subarray(nodesStart), nodes, last.cells.subarray(replies[1] - replies[0])),
    isTorn: !last.isLast,
  };
}

/** A frame for each session, between two lists of their names. */
function loadPack(bytes: Buffer): Loaded {
  type Packed = Names &
    Pick<LocalSession, "name" | "id" | "project" | "firstTime" | "lastTime"> &
    Partial<Session> & { stamp: string; unreadable: number };
  const sessions: LocalSession[] = [];
  let names: string[] | undefined;
  for (const { value, cells } of intactFrames<Packed | string[]>(bytes)) {
    if (Array.isArray(value)) {
      names = value;
      continue;
    }
    const { name, id, project, root = null, firstTime, lastTime, cost = null, unreadable: unreadableLines } = value;
    const [size = 0, modified = 0] = value.stamp.split(" ").map(Number);
    const source = { bytes: size, modified };
    sessions.push({
      name,
      id,
      project,
      root,
      firstTime,
      lastTime,
      cost,
      source,
      unreadableLines,
      replies: toBatches(repliesOf(cells, value)),
    });
  }
  const read = new Set(sessions.map(({ name }) => name));
  return { sessions, lost: names?.filter((name) => !read.has(name)) };
}

/** A `.pack` or a `.ledger` of the project whose transcripts are in `folder`. */
export function loadOldFile(bytes: Buffer, file: string, folder: string): Loaded | "newer" {
  const format = Number(/^onstyle-history (\d+) /.exec(bytes.toString("latin1", 0, 32))?.[1]);
  if (format > 2) return "newer";
  if (file.endsWith(".pack")) return loadPack(bytes);
  const ledger = format === 1 ? formatOneLedger(bytes) : formatTwoLedger(bytes);
  const name = ledger?.head.id ?? file.replace(/(\.\d+-\d+)?\.ledger$/, "");
  return { sessions: ledger ? [sessionOf(ledger, folder)] : [], lost: ledger && !ledger.isTorn ? [] : [name] };
}

const count = z.int().check(z.nonnegative());
const oldExportSchema = z.object({
  checksum: count,
  rows: z.string(),
  // In the order in which the checksum took them.
  sessions: z.array(
    z.object({
      id: z.string(),
      project: z.string(),
      firstTime: count,
      lastTime: count,
      cost: z.optional(z.object({ usd: z.number(), outputTokens: z.number() })),
      styles: z.array(z.string()),
      versions: z.array(z.nullable(z.string())),
      models: z.array(z.string()),
      replies: count,
    }),
  ),
});

/** The sessions of a format 2 export, whose rows are in base64. Undefined where it is damaged. */
export function loadOldExport(value: unknown): Session[] | undefined {
  const { data } = oldExportSchema.safeParse(value);
  const bytes = Buffer.from(data?.rows ?? "", "base64");
  if (!data || crc32(bytes, crc32(JSON.stringify(data.sessions))) !== data.checksum) return undefined;
  const cells = wordsOf(bytes);
  let end = 0;
  return data.sessions.map(({ id, project, firstTime, lastTime, cost = null, replies, ...names }) => {
    const start = end;
    end += replies * ROW_CELLS;
    return {
      id,
      project,
      root: null,
      firstTime,
      lastTime,
      cost,
      replies: toBatches(repliesOf(cells.subarray(start, end), names)),
    };
  });
}
