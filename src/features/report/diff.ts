import { Failure } from "../../core/text/failure.ts";
import { shortPath } from "../../core/text/path.ts";
import { quoted } from "../../core/text/printable.ts";
import { type Diff, diffOf, sideOf, sidesByStyle } from "../../core/usage/diff.ts";
import { markBorrowed } from "../../core/usage/merge.ts";
import { replyCount, rootOf, type Session } from "../../core/usage/session.ts";
import { isMain, spendingOf } from "../../core/usage/spending.ts";
import type { Context } from "../../system/context.ts";
import { statOf } from "../../system/disk/read.ts";
import { readTranscript } from "../../system/history/scan.ts";
import { repositoryOf } from "../../system/host/repository.ts";
import { resolve } from "../../system/platform.ts";

function fromFile(path: string): Session {
  if (!statOf(path)?.isFile()) throw new Failure(`There is no transcript at ${quoted(path)}. Check the path.`);
  const session = readTranscript(resolve(path));
  if (session.replies.length > 0) return session;
  throw new Failure(`${quoted(path)} contains no replies. Give a Claude Code transcript (.jsonl).`);
}

function withPrefix(prefix: string, sessions: Session[]): Session {
  const matches = sessions.filter(({ id }) => id.startsWith(prefix));
  const found = matches.find(({ id }) => id === prefix) ?? (matches.length === 1 ? matches[0] : undefined);
  if (found) return found;
  const some = matches.slice(0, 3).map(({ id }) => id);
  const cause = matches.length > 0 ? `fits ${matches.length} sessions (${some.join(", ")})` : "fits no session";
  throw new Failure(`${quoted(prefix)} ${cause}. \`onstyle report --by session\` lists the ids.`);
}

/** The repository's last two sessions that have replies of their own, in any of its worktrees. */
function lastTwo(context: Context, sessions: Session[]): Session[] {
  const root = repositoryOf(context.cwd)?.project ?? context.cwd;
  markBorrowed(sessions);
  const found = sessions
    .filter((session) => session.project === context.cwd || rootOf(session) === root)
    .filter((session) => spendingOf(session).parts.some(isMain))
    .sort((a, b) => a.lastTime - b.lastTime);
  if (found.length > 0) return found.slice(-2);
  throw new Failure(
    `${shortPath(context, root)} has no sessions. Do a task under each style first, or name two: onstyle diff A B`,
  );
}

/** One session where both names mean it. */
function named(sessions: Session[], first: string, second = first): Session[] {
  const find = (name: string): Session => (/\/|\.jsonl$/.test(name) ? fromFile(name) : withPrefix(name, sessions));
  const [a, b] = [find(first), find(second)];
  // Two files can have one name, and one session can have two files. Copies open with the same reply.
  const isOne = a.id === b.id && a.replies[0]?.id[0] === b.replies[0]?.id[0];
  const found = isOne ? [replyCount(a) > replyCount(b) ? a : b] : [a, b];
  markBorrowed([...found, ...sessions.filter(({ id }) => id !== a.id && id !== b.id)]);
  return found;
}

export function diffSessions(context: Context, sessions: Session[], [first, second]: (string | undefined)[]): Diff {
  const [a, b] = first ? named(sessions, first, second) : lastTwo(context, sessions);
  if (a && b) return diffOf([sideOf(a), sideOf(b)], false);
  const parts = a && sidesByStyle(a);
  if (parts) return diffOf(parts, true);
  const cause = first ? `The session ${quoted(first)}` : "This project has only one session, which";
  throw new Failure(`${cause} kept one style. Do a task under another style, or name two sessions: onstyle diff A B`);
}
