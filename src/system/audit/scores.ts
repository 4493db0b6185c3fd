import { ScoreSheet, type Scores } from "../../core/audit/scores.ts";
import type { Context } from "../context.ts";
import { projectFinder } from "./judge.ts";
import { judgedTurns, type Reading } from "./judged-turns.ts";

/** Of this machine's transcripts, under today's rules. Each project is still a whole path. */
export async function ownScores(context: Context, reading: Omit<Reading, "rules">): Promise<Scores> {
  const [sheet, projectOf] = [new ScoreSheet(), projectFinder()];
  for await (const judged of judgedTurns(context, { ...reading, rules: {}, needsRules: true }))
    sheet.add(judged, projectOf(judged.turn.cwd ?? ""));
  return sheet.scores(Date.now());
}
