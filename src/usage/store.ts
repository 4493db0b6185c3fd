import { fstatSync, readSync } from "node:fs";
import { basename } from "node:path";
import type { SessionFiles } from "../claude/transcript-files.ts";
import { ownDir } from "../disk/paths.ts";
import { readAt, statOf, withOpenFile } from "../disk/read.ts";
import { writePrivate } from "../disk/write.ts";
import { shortHash } from "../text/hash.ts";
import { type Head, type Ledger, NODE_WIDTH, REPLY_WIDTH } from "./ledger.ts";
import { Table } from "./table.ts";

// The layout is in docs/files.md. Users' history depends on it: change it only with a migration.
const FORMAT = 1;
const EXTENSION = ".ledger";
const SPARE_ROWS = 64;

interface Envelope {
  head: Head;
  replies: [cells: number, checksum: number];
  nodes: [cells: number, checksum: number];
}

export type Stored = Ledger | "absent" | "damaged" | "newer";

export const historyDir = (): string => `${ownDir()}/history`;

export const isLedgerName = (name: string): boolean => name.endsWith(EXTENSION);

/** `retiredAt` names the earlier part of a session whose transcript was deleted while it ran. */
export const ledgerPath = ({ folder, id }: SessionFiles, retiredAt?: number): string =>
  `${historyDir()}/${basename(folder)}/${id}${retiredAt ? `.${retiredAt}` : ""}${EXTENSION}`;

export function saveLedger(path: string, { head, replies, nodes }: Ledger): void {
  const envelope: Envelope = {
    head,
    replies: [replies.length, replies.checksum],
    nodes: [nodes.length, nodes.checksum],
  };
  const json = JSON.stringify(envelope);
  const text = `onstyle-history ${FORMAT} ${Buffer.byteLength(json)} ${shortHash(json)}\n${json}`;
  writePrivate(path, [text, replies.used(), nodes.used()]);
}

/** With room for a few more rows, so that a statusline need not copy the table to add one. */
function readTable(fd: number, position: number, width: number, [length, checksum]: Envelope["nodes"]): Table {
  const cells = new Uint32Array(length + Math.min(length, SPARE_ROWS * width));
  readSync(fd, cells, 0, 4 * length, position);
  return new Table(width, cells, checksum, length);
}

function readLedger(fd: number): Stored {
  // Another run may have replaced the file since its path was looked at.
  const { size } = fstatSync(fd);
  const [firstLine = "", format, bytes, hash] =
    /^onstyle-history (\d+) (?:(\d+) (\w+)\n)?/.exec(readAt(fd, 0, 64).toString()) ?? [];
  if (Number(format) > FORMAT) return "newer";
  const start = firstLine.length + Number(bytes);
  if (Number(format) !== FORMAT || !(start <= size)) return "damaged";
  const json = readAt(fd, firstLine.length, Number(bytes)).toString();
  if (shortHash(json) !== hash) return "damaged";
  const { head, replies, nodes } = JSON.parse(json) as Envelope;
  if (size !== start + 4 * (replies[0] + nodes[0])) return "damaged";
  return {
    head,
    replies: readTable(fd, start, REPLY_WIDTH, replies),
    nodes: readTable(fd, start + 4 * replies[0], NODE_WIDTH, nodes),
  };
}

/** The head is checked here. Checking the tables takes a pass over them, which is `isIntact`'s job. */
export const loadLedger = (path: string): Stored =>
  statOf(path)?.isFile() ? (withOpenFile(path, readLedger) ?? "damaged") : "absent";

export const isIntact = ({ replies, nodes }: Ledger): boolean => replies.isIntact() && nodes.isIntact();
