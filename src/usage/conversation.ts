import type { Entry } from "../claude/transcript-line.ts";
import { countReply } from "./count.ts";
import { type Ledger, MAIN_CURSOR, NODE, NODE_WIDTH } from "./ledger.ts";
import { styleIn, stylingAt } from "./styling.ts";

// A transcript is a tree: a rewind starts a new branch. Each line takes its turn and style from its parent.

const ROOT = -1;
/** A parent that has not come within this many lines is lost, and the line before stands in for it. */
const MAX_WAITING = 48;

const lastNode = ({ nodes }: Ledger): number => (nodes.length > 0 ? nodes.length - NODE_WIDTH : ROOT);

const nodeOf = ({ nodes }: Ledger, uuid: number | null | undefined): number => (uuid ? nodes.find(uuid) : ROOT);

/** The styling at the end of the conversation. */
export const latestStyling = (ledger: Ledger): number =>
  ledger.nodes.length > 0 ? ledger.nodes.get(lastNode(ledger) + NODE.styling) : 0;

function place(ledger: Ledger, entry: Entry, parent: number): void {
  const { head, nodes } = ledger;
  const parentTurn = parent === ROOT ? 0 : nodes.get(parent + NODE.turn);
  const turn = entry.kind === "prompt" ? ++head.turns : parentTurn;
  const styling = stylingAt(head, entry, parent === ROOT ? 0 : nodes.get(parent + NODE.styling));
  if (entry.kind === "reply") countReply(ledger, entry, entry.subagent ? undefined : { turn, style: styleIn(styling) });
  const node = nodes.add(entry.uuid ?? 0);
  nodes.set(node + NODE.turn, turn);
  nodes.set(node + NODE.styling, styling);

  for (let index = 0; index < head.waiting.length; index++) {
    const child = head.waiting[index]?.entry;
    if (!child || !entry.uuid || child.parent !== entry.uuid) continue;
    head.waiting.splice(index, 1);
    place(ledger, child, node);
    index = -1;
  }
}

function placeOldestWaiting(ledger: Ledger): void {
  const orphan = ledger.head.waiting.shift();
  if (orphan) place(ledger, orphan.entry, nodeOf(ledger, orphan.after));
}

function link(ledger: Ledger, entry: Entry): void {
  const { head } = ledger;
  const after = head.lastUuid;
  head.lastUuid = entry.uuid;
  const parent = entry.parent === undefined ? lastNode(ledger) : nodeOf(ledger, entry.parent);
  if (parent !== ROOT || !entry.parent) place(ledger, entry, parent);
  else if (head.waiting.push({ entry: { ...entry }, after }) > MAX_WAITING) placeOldestWaiting(ledger);
}

/** Takes one line into the ledger. Only the main file holds the conversation. */
export function record(ledger: Ledger, entry: Entry, inMainFile: boolean): void {
  const { head } = ledger;
  if (entry.kind === "unreadable") {
    head.unreadable++;
    return;
  }
  if (entry.kind === "reply" || entry.kind === "prompt") {
    head.cwd ??= entry.cwd;
    if (entry.time > 0) {
      head.firstTime = Math.min(head.firstTime ?? entry.time, entry.time);
      head.lastTime = Math.max(head.lastTime ?? 0, entry.time);
    }
  }
  if (entry.kind === "reply" && (!inMainFile || (entry.subagent && !entry.uuid))) countReply(ledger, entry);
  else if (!inMainFile) return;
  else if (entry.kind === "cost") head.cost = { usd: entry.usd, outputTokens: entry.outputTokens };
  else if (entry.kind === "queued") head.opened ??= head.lastUuid === undefined ? entry.time : 0;
  else if (entry.uuid || entry.kind !== "other") link(ledger, entry);
}

/** Counts what is still provisional. The ledger must not be saved afterwards. */
export function settle(ledger: Ledger): Ledger {
  for (const [file, { tail }] of Object.entries(ledger.head.cursors))
    if (tail) record(ledger, tail, file === MAIN_CURSOR);
  while (ledger.head.waiting.length > 0) placeOldestWaiting(ledger);
  return ledger;
}
