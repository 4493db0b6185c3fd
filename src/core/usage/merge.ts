import { hashOf } from "../text/hash.ts";
import { type Batch, contextOfRequest, fromBatches, type Reply, raiseCounts, toBatches } from "./reply.ts";
import { type LocalSession, replyCount, type Session } from "./session.ts";

// Records that hold the same replies: two readings of one session, a fork and its parent, or two machines' histories.

const NO_ID = hashOf("");

const lineKey = ({ id, line }: Reply): string => `${id} ${line}`;

/** Whether two replies with one id, on lines of different uuids, are still one response. A gateway's are not. */
function isCopy(a: Reply, b: Reply): boolean {
  if (a.weakId && b.weakId && a.origin !== "copied" && b.origin !== "copied") return false;
  return !(a.final && b.final) || (a.outputTokens === b.outputTokens && contextOfRequest(a) === contextOfRequest(b));
}

/** Finds among `replies` the copy of one of `earlier`, which are of the same session. */
function copyFinder(replies: Reply[], earlier: Reply[]): (reply: Reply) => Reply | undefined {
  const byLine = new Map(replies.map((reply) => [lineKey(reply), reply]));
  const ascending = replies.toSorted((a, b) => a.outputTokens - b.outputTokens);
  const byId = new Map(ascending.map((reply) => [reply.id, reply]));
  const withoutId = new Map(
    ascending.filter(({ id }) => id === NO_ID).map((reply) => [contextOfRequest(reply), reply]),
  );
  const isReused = new Map<number, boolean>();
  for (const { id } of earlier) isReused.set(id, isReused.has(id));
  return (reply) => {
    const namesake = byId.get(reply.id);
    // Format 1 kept no line, and keyed a response that had no id by the uuid of each of its lines.
    if (reply.line === 0) return namesake ?? withoutId.get(contextOfRequest(reply));
    const isSame = namesake && !isReused.get(reply.id) && isCopy(reply, namesake);
    return byLine.get(lineKey(reply)) ?? (isSame ? namesake : undefined);
  };
}

function mergeReplies(earlier: Reply[], replies: Reply[]): Reply[] {
  const copyOf = copyFinder(replies, earlier);
  const turns = new Map<number, number>();
  const lost: Reply[] = [];
  for (const reply of earlier) {
    const copy = copyOf(reply);
    if (!copy) lost.push(reply);
    else if (reply.outputTokens > copy.outputTokens) raiseCounts(copy, reply, reply.final);
    if (copy && reply.unknownCounts) copy.unknownCounts ??= reply.unknownCounts;
    if (copy?.thread === "main") turns.set(reply.turn, copy.turn);
  }
  if (lost.length === 0) return replies;
  let lastTurn = replies.reduce((last, { turn }) => Math.max(last, turn), 0);
  for (const reply of lost.filter(({ thread }) => thread === "main")) {
    const turn = turns.get(reply.turn) ?? ++lastTurn;
    turns.set(reply.turn, turn);
    reply.turn = turn;
  }
  return [...lost, ...replies].sort((a, b) => a.time - b.time);
}

/** Every response of either, once. Where both have one, `later` says what turn and style it is in. */
const mergeSessions = (earlier: LocalSession, later: LocalSession): LocalSession => ({
  ...earlier,
  ...later,
  unfamiliar: later.unfamiliar,
  project: earlier.replies.length > 0 ? earlier.project : later.project,
  root: earlier.root ?? later.root,
  firstTime: Math.min(earlier.firstTime || later.firstTime, later.firstTime || earlier.firstTime),
  lastTime: Math.max(earlier.lastTime, later.lastTime),
  cost: (earlier.cost?.usd ?? -1) > (later.cost?.usd ?? -1) ? earlier.cost : later.cost,
  replies: toBatches(mergeReplies(fromBatches(earlier.replies), fromBatches(later.replies))),
});

/**
 * History only grows: the readings of one session are joined, and none replaces another. The one that is of the
 * transcript as it stands has the last word, and after it the one that is of the most bytes.
 */
export const joinReadings = (readings: LocalSession[], current?: LocalSession): LocalSession =>
  readings
    .toSorted((a, b) => Number(a === current) - Number(b === current) || a.source.bytes - b.source.bytes)
    .reduce(mergeSessions);

/** A session's claim to have paid for a reply. */
interface Claim {
  session: Session;
  /** How many replies the session has. */
  size: number;
  reply: Reply;
}

const EVIDENCE = { copied: 0, other: 1, unstated: 2, own: 3 };

const strengthOf = ({ reply }: Claim): number => EVIDENCE[reply.origin] + (reply.thread === "main" ? 4 : 0);

/** Without evidence, the fuller copy of one session wins, and of two sessions the one that ended first. */
function beats(a: Claim, b: Claim): boolean {
  const [own, other] = [a.session, b.session];
  const byLength = a.size - b.size;
  const byEnd =
    own.id === other.id ? byLength || (own.cost?.usd ?? -1) - (other.cost?.usd ?? -1) : other.lastTime - own.lastTime;
  return (strengthOf(a) - strengthOf(b) || byEnd || -byLength) > 0;
}

/** Leaves the better of the two claims in `owner`. */
function contest(owner: Claim, claim: Claim): void {
  const { reply: lost } = beats(claim, owner) ? owner : claim;
  if (lost !== claim.reply) Object.assign(owner, claim);
  raiseCounts(owner.reply, lost, lost.final);
  lost.borrowed = true;
}

/** A sorted array takes eight bytes a reply, where a set of every id would take ten times that. */
function repeatedIds(sessions: Session[]): Set<number> {
  const ids = new Float64Array(sessions.reduce((sum, session) => sum + replyCount(session), 0));
  let count = 0;
  for (const { id } of sessions.flatMap(({ replies }) => replies)) {
    ids.set(id, count);
    count += id.length;
  }
  ids.sort();
  const repeated = new Set<number>();
  for (let at = 1; at < count; at++) if (ids[at] === ids[at - 1]) repeated.add(ids[at] as number);
  return repeated;
}

const repeats = (a: Claim, b: Claim): boolean =>
  a.session !== b.session && (a.reply.line === b.reply.line || isCopy(a.reply, b.reply));

/** Forks, and sessions copied between machines, repeat replies. Each keeps one owner, at its largest counts. */
export function markBorrowed(sessions: Session[]): void {
  const repeated = repeatedIds(sessions);
  if (repeated.size === 0) return;
  const hasRepeat = ({ id }: Batch): boolean => id.some((one) => repeated.has(one));
  /** Null for an id that has stood for more than one response. Those go by their lines. */
  const byId = new Map<number, Claim | null>();
  const byLine = new Map<string, Claim>();
  function settle(claim: Claim): void {
    const { session, reply } = claim;
    const first = byId.get(reply.id);
    if (first === undefined) byId.set(reply.id, claim);
    else if (first && repeats(claim, first)) contest(first, claim);
    else {
      if (first) byLine.set(lineKey(first.reply), first);
      byId.set(reply.id, null);
      const owner = byLine.get(lineKey(reply));
      if (owner && owner.session !== session) contest(owner, claim);
      else byLine.set(lineKey(reply), claim);
    }
  }
  /** Only a batch with a repeated id is taken apart. */
  const opened = new Map<Batch, Reply[]>();
  const sharing = sessions.filter(({ replies }) => replies.some(hasRepeat));
  for (const session of sharing) {
    const size = replyCount(session);
    for (const batch of session.replies.filter(hasRepeat)) {
      const replies = fromBatches([batch]);
      opened.set(batch, replies);
      for (const reply of replies) if (repeated.has(reply.id)) settle({ session, size, reply });
    }
  }
  for (const session of sharing)
    session.replies = session.replies.flatMap((batch) =>
      opened.has(batch) ? toBatches(opened.get(batch) ?? []) : batch,
    );
}
