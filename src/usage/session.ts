import { sessionAt, sessionsIn } from "../claude/transcript-files.ts";
import { has } from "../claude/versions.ts";
import { latestStyling } from "./conversation.ts";
import { DEFAULT_STYLE, REPLY, type StyleTotal } from "./ledger.ts";
import { refresh } from "./refresh.ts";
import { ledgerPath, loadLedger } from "./store.ts";
import { restoredIn, styleIn } from "./styling.ts";

/** One transcript as it stands, with the history that a fork copied into it. */
export interface SessionUsage {
  /** False where there is no transcript to read. */
  exists: boolean;
  caughtUp: boolean;
  cwd?: string;
  /** In force at the end; undefined until the transcript shows one. */
  style?: string;
  restored: boolean;
  replies: number;
  output: number;
  lastReplyOutput: number | null;
  subagentOutput: number;
  subagentsIncomplete: boolean;
  /** Those that have replies, latest first. */
  styles: StyleTotal[];
}

const SCAN_BUDGET_MS = 700;

/** `version` is that of the Claude Code that writes the transcript. */
export async function currentUsage(
  transcript: string,
  version?: string,
  budgetMs = SCAN_BUDGET_MS,
): Promise<SessionUsage> {
  const deadline = Date.now() + budgetMs;
  const named = sessionAt(transcript);
  const session =
    (!has(version, "styleMarkers") && sessionsIn(named.folder).find(({ id }) => id === named.id)) || named;
  const isOutOfTime = (): boolean => Date.now() > deadline;
  const { ledger, caughtUp, onDisk, unopened } = await refresh(session, loadLedger(ledgerPath(session)), {
    isOutOfTime,
  });
  const { head, replies } = ledger;
  const styling = latestStyling(ledger);
  const showsStyle = caughtUp && (head.replies > 0 || styleIn(styling) !== DEFAULT_STYLE);
  return {
    exists: onDisk && unopened.length === 0,
    caughtUp,
    cwd: head.cwd,
    style: showsStyle ? head.styles[styleIn(styling)]?.name : undefined,
    restored: restoredIn(styling) !== 0,
    replies: head.replies,
    output: head.styles.reduce((sum, style) => sum + style.output, 0),
    lastReplyOutput: head.lastReply < 0 ? null : replies.get(head.lastReply + REPLY.output),
    subagentOutput: head.subagentOutput,
    subagentsIncomplete: head.unfinishedSubagentReplies > 0,
    styles: head.styles.filter((style) => style.turns > 0).sort((a, b) => b.latest - a.latest),
  };
}
