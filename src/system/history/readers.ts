import { type LocalSession, sourceOf } from "../../core/usage/session.ts";
import type { Context } from "../context.ts";
import { type Job, resultsOf } from "../threads/pool.ts";
import { readSession } from "./scan.ts";
import type { Transcripts } from "./transcript-files.ts";

export const reading: Job<undefined, Transcripts, { session: LocalSession; unread: string[] }> = {
  name: "reading",
  bytesForAThread: 30e6,
  threadBytes: 40e6,
  start: () => (transcripts) => {
    const unread: string[] = [];
    return { session: readSession({ ...transcripts, unread }), unread };
  },
};

const bytesOf = ({ files }: Transcripts): number => sourceOf(files).bytes;

/** Reads each session from its start. */
export async function readSessions(
  context: Context,
  wanted: Transcripts[],
  onProgress: (done: number) => void,
): Promise<Map<Transcripts, LocalSession>> {
  // The largest first, so that the threads end together.
  const items = wanted.toSorted((a, b) => bytesOf(b) - bytesOf(a));
  const bytes = items.reduce((sum, transcripts) => sum + bytesOf(transcripts), 0);
  const read = new Map<Transcripts, LocalSession>();
  for await (const [transcripts, { session, unread }] of resultsOf(reading, context, {
    setting: undefined,
    items,
    bytes,
  })) {
    transcripts.unread.push(...unread);
    onProgress(read.size);
    read.set(transcripts, session);
  }
  return read;
}
