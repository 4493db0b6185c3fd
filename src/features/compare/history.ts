import { sum } from "simple-statistics";
import type { Sample } from "../../core/comparison/estimate.ts";
import { spendingOf } from "../../core/usage/spending.ts";
import type { Context } from "../../system/context.ts";
import { statOf } from "../../system/disk/read.ts";
import { readTranscript } from "../../system/history/scan.ts";
import { projectFolderOf, transcriptsByAge } from "../../system/history/transcript-files.ts";

const SESSIONS_SAMPLED = 12;
const MAX_SAMPLED_BYTES = 2 ** 26;

/** A run is a session's first turn. Its cost is taken to be its share of the session's output. */
function firstTurnOf(transcript: string): Sample[] {
  const session = readTranscript(transcript);
  const { parts, costUsd } = spendingOf(session);
  const first = parts.filter(({ turn }) => turn === parts[0]?.turn);
  const [own = 0, all = 0] = [first, parts].map((part) => sum(part.map(({ counts }) => counts.outputTokens)));
  if (!costUsd || own === 0) return [];
  const seconds = Math.max(...first.map(({ lastTime }) => lastTime)) - session.firstTime;
  return [{ costUsd: (costUsd * own) / all, seconds: Math.max(1, seconds) }];
}

export function recentSamples(context: Context, dir: string): Sample[] {
  const recent = transcriptsByAge(projectFolderOf(context, dir)).slice(0, SESSIONS_SAMPLED);
  const readable = recent.filter(({ transcript }) => (statOf(transcript)?.size ?? 0) < MAX_SAMPLED_BYTES);
  return readable.flatMap(({ transcript }) => firstTurnOf(transcript));
}
