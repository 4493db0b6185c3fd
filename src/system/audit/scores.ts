import { ScoreSheet, type Scores } from "../../core/audit/scores.ts";
import type { Context } from "../context.ts";
import { judgedTurns, projectFinder, type Reading } from "./judged-turns.ts";
import { rulebookFor } from "./rulebook.ts";

/** Of this machine's transcripts, under today's rules. Each project is still a whole path. */
export async function ownScores(context: Context, reading: Omit<Reading, "rulebook">): Promise<Scores> {
  const rulebook = await rulebookFor(context, undefined, reading.gaps);
  const [sheet, projectOf] = [new ScoreSheet(), projectFinder()];
  for await (const judged of judgedTurns(context, { ...reading, rulebook, needsRules: true }))
    sheet.add(judged, projectOf(judged.turn.cwd ?? ""));
  return sheet.scores(Date.now());
}
