import { groupBy } from "../../core/text/maps.ts";
import { shortPath } from "../../core/text/path.ts";
import { printable } from "../../core/text/printable.ts";
import type { OnProgress } from "../../core/text/progress.ts";
import { joinReadings } from "../../core/usage/merge.ts";
import type { History, LocalSession } from "../../core/usage/session.ts";
import type { Context } from "../context.ts";
import { ProjectHistory } from "./project.ts";
import { readSessions } from "./readers.ts";
import { historyDir, unstoredBecause } from "./store.ts";
import { projectNamesIn, projectsDir, UNREAD } from "./transcript-files.ts";
import { readVoices } from "./voices.ts";

const CAUSES = {
  unread: UNREAD,
  damaged: "is damaged, and no transcript can rebuild it; restore it from a backup, or delete it.",
  newer: "was written by a newer onstyle; update this one.",
};

/** A conflict copy, or a transcript that moved to another project, is the same session. */
const joinedById = (sessions: LocalSession[]): LocalSession[] =>
  [...groupBy(sessions, ({ id }) => id).values()].map((readings) => joinReadings(readings));

/** Every session: those with transcripts, brought up to date, and those that only the store remembers. */
export async function readHistory(context: Context, onProgress: OnProgress): Promise<History> {
  const unread: string[] = [];
  const voices = await readVoices(context);
  const projects: ProjectHistory[] = [];
  for (const name of projectNamesIn([projectsDir(context), historyDir(context)], unread))
    projects.push(await ProjectHistory.load(context, name, voices));

  const unseen = projects.flatMap((project) => project.changed.filter((transcripts) => !project.hasGrown(transcripts)));
  const read = await readSessions(context, unseen, (done) => onProgress(done, unseen.length));
  for (const project of projects) {
    for (const transcripts of project.changed) {
      const session = read.get(transcripts);
      if (session) project.accept(session);
      else project.readOn(transcripts);
    }
  }
  const sessions = joinedById(projects.flatMap((project) => project.save()));

  const missing = [{ unread, damaged: [], newer: [] }, ...projects.map((project) => project.missing)];
  const gapsBy = (cause: keyof typeof CAUSES): string[] =>
    missing.flatMap((paths) => paths[cause]).map((path) => `${shortPath(context, path)} ${CAUSES[cause]}`);
  const versions = new Set(sessions.flatMap(({ unfamiliar }) => (unfamiliar ? (unfamiliar.version ?? "?") : [])));
  const misread = [...versions].map(
    (version) =>
      `Claude Code ${printable(version)} wrote transcripts that this onstyle does not understand; update onstyle, which then reads them again.`,
  );
  const failure = projects.find((project) => project.failure)?.failure;
  return {
    sessions: sessions.filter(({ replies }) => replies.length > 0),
    unreadableLines: sessions.reduce((sum, { unreadableLines }) => sum + unreadableLines, 0),
    gaps: [...gapsBy("unread"), ...gapsBy("damaged"), ...gapsBy("newer"), ...misread],
    unstored: failure ? unstoredBecause(context, failure) : undefined,
  };
}
