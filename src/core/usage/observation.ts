import { VOICE_JOINER } from "../host/voices.ts";
import type { Ratio } from "../stats/ratio.ts";
import { anytimeRatio } from "../stats/ratio.ts";
import { DEFAULT, UNKNOWN_NAME } from "../style/style.ts";
import type { Row } from "./tally.ts";

export const SESSIONS_FOR_RATIO = 5;

/** Tokens a turn against a baseline, within one model. The unit is the session, as turns are not independent. */
export interface Observation extends Ratio {
  style: string;
  baseline: string;
  model: string;
  sessions: number;
  baselineSessions: number;
}

type BaselineOf = (cell: Row, ofItsModel: Row[]) => Row | undefined;

/** Passes over cells with too few sessions. The intervals are widened so that all of them hold together. */
function observe(cells: Row[], group: "style" | "version", baselineOf: BaselineOf): Observation[] {
  const large = cells.filter(({ sessionMeans }) => sessionMeans.length >= SESSIONS_FOR_RATIO);
  const pairs = large.flatMap((cell) => {
    const ofItsModel = large.filter(({ labels }) => labels.model === cell.labels.model);
    const baseline = baselineOf(cell, ofItsModel);
    return baseline && baseline !== cell ? { cell, baseline } : [];
  });
  return pairs.map(({ cell, baseline }) => ({
    style: cell.labels[group] ?? "",
    baseline: baseline.labels[group] ?? "",
    model: cell.labels.model ?? "",
    sessions: cell.sessionMeans.length,
    baselineSessions: baseline.sessionMeans.length,
    ...anytimeRatio({ style: cell.sessionMeans, baseline: baseline.sessionMeans }, 0.05 / pairs.length),
  }));
}

/** `cells` are rows by model and style. */
export function againstDefault(cells: Row[]): Observation[] {
  const known = cells.filter(({ labels }) => labels.style?.split(VOICE_JOINER)[0] !== UNKNOWN_NAME);
  return observe(known, "style", (_, others) => others.find(({ labels }) => labels.style === DEFAULT));
}

/** `cells` are rows by model and version. */
export function againstEarlierVersion(cells: Row[]): Observation[] {
  const known = cells.filter(({ labels }) => !labels.version?.includes(`@${UNKNOWN_NAME}`));
  known.sort((a, b) => a.firstTime - b.firstTime);
  return observe(known, "version", (cell, others) =>
    others.slice(0, others.indexOf(cell)).findLast(({ labels }) => labels.style === cell.labels.style),
  );
}
