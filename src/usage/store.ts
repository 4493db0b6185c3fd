import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { SessionFiles } from "../claude/transcript-files.ts";
import { ownDir } from "../disk/paths.ts";
import { statOf } from "../disk/read.ts";
import { writePrivate } from "../disk/write.ts";
import { shortHash } from "../text/hash.ts";
import { type Head, type Ledger, NODE_WIDTH, REPLY_WIDTH } from "./ledger.ts";
import { Table } from "./table.ts";

// The layout is in docs/files.md. Users' history depends on it: change it only with a migration.
const FORMAT = 1;
const EXTENSION = ".ledger";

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
  const text = `onstyle-history ${FORMAT} ${shortHash(json)}\n${json}\n`;
  const padding = " ".repeat(-Buffer.byteLength(text) & 3);
  writePrivate(path, Buffer.concat([Buffer.from(text + padding), bytesOf(replies), bytesOf(nodes)]));
}

function bytesOf(table: Table): Uint8Array {
  const { buffer, byteOffset, byteLength } = table.used();
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** The head is checked here. Checking the tables takes a pass over them, which is `isIntact`'s job. */
export function loadLedger(path: string): Stored {
  if (!statOf(path)?.isFile()) return "absent";
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch {
    return "damaged";
  }
  const [firstLine = "", format, hash] = /^onstyle-history (\d+) (\w+)\n/.exec(bytes.toString("latin1", 0, 64)) ?? [];
  if (Number(format) > FORMAT) return "newer";
  const end = bytes.indexOf(10, firstLine.length);
  const json = bytes.toString("utf8", firstLine.length, end);
  if (Number(format) !== FORMAT || shortHash(json) !== hash) return "damaged";
  const { head, replies, nodes } = JSON.parse(json) as Envelope;
  const start = (end + 4) & ~3;
  if (bytes.length !== start + 4 * (replies[0] + nodes[0])) return "damaged";
  const cells = new Uint32Array(bytes.buffer, bytes.byteOffset + start, replies[0] + nodes[0]);
  return {
    head,
    replies: new Table(REPLY_WIDTH, cells.subarray(0, replies[0]), replies[1]),
    nodes: new Table(NODE_WIDTH, cells.subarray(replies[0]), nodes[1]),
  };
}

export const isIntact = ({ replies, nodes }: Ledger): boolean => replies.isIntact() && nodes.isIntact();
