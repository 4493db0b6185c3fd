import { VOICE_JOINER } from "../host/voices.ts";
import { anytimeRatio, type Ratio, type Stratum } from "../stats/ratio.ts";
import { DEFAULT, UNKNOWN_NAME } from "../style/style.ts";
import { groupBy } from "../text/maps.ts";
import type { Row } from "./tally.ts";

export const SESSIONS_FOR_RATIO = 5;

/** A figure a turn against a baseline's. The unit is the session, as turns are not independent. */
export interface Change extends Ratio {
  sessions: number;
  baselineSessions: number;
  /** Whose sessions those are. */
  hosts: string[];
}

/** The change in tokens a turn, within one model. */
export interface Observation extends Change {
  style: string;
  baseline: string;
  model: string;
  /** Null where too few sessions have a cost of their own. */
  cost: Change | null;
}

type Figure = "tokens" | "usd";

type HostStratum = Stratum & { host: string };

function figuresByHost({ rates }: Row, figure: Figure): Map<string, number[]> {
  const byHost = [...groupBy(rates, ({ host }) => host)].map(([host, own]): [string, number[]] => [
    host,
    own.flatMap((session) => session[figure] ?? []),
  ]);
  return new Map(byHost.filter(([, figures]) => figures.length >= SESSIONS_FOR_RATIO));
}

/** People differ more than styles do, so each is set only against themselves. Pooled, a rise can look like a saving. */
function strataOf(cell: Row, baseline: Row, figure: Figure): HostStratum[] {
  const baselines = figuresByHost(baseline, figure);
  return [...figuresByHost(cell, figure)].flatMap(([host, style]) => {
    const own = baselines.get(host);
    return own ? { host, style, baseline: own } : [];
  });
}

const changeIn = (strata: HostStratum[], alpha: number): Change => ({
  sessions: strata.flatMap(({ style }) => style).length,
  baselineSessions: strata.flatMap(({ baseline }) => baseline).length,
  hosts: strata.map(({ host }) => host).sort(),
  ...anytimeRatio(strata, alpha),
});

/** The rows that a cell may be set against, with the one to prefer last. */
type BaselinesOf = (cell: Row, ofItsModel: Row[]) => Row[];

/** Passes over cells with too few sessions. The intervals of a figure are widened so that all of them hold together. */
function observe(cells: Row[], group: "style" | "version", baselinesOf: BaselinesOf): Observation[] {
  const large = cells.filter(({ rates }) => rates.length >= SESSIONS_FOR_RATIO);
  const pairs = large.flatMap((cell) => {
    const ofItsModel = large.filter(({ labels }) => labels.model === cell.labels.model);
    const baseline = baselinesOf(cell, ofItsModel).findLast(
      (other) => other !== cell && strataOf(cell, other, "tokens").length > 0,
    );
    return baseline ? { cell, baseline } : [];
  });
  const alpha = 0.05 / pairs.length;
  return pairs.map(({ cell, baseline }) => {
    const costs = strataOf(cell, baseline, "usd");
    return {
      style: cell.labels[group] ?? "",
      baseline: baseline.labels[group] ?? "",
      model: cell.labels.model ?? "",
      ...changeIn(strataOf(cell, baseline, "tokens"), alpha),
      cost: costs.length > 0 ? changeIn(costs, alpha) : null,
    };
  });
}

/** `cells` are rows by model and style. */
export function againstDefault(cells: Row[]): Observation[] {
  const known = cells.filter(({ labels }) => labels.style?.split(VOICE_JOINER)[0] !== UNKNOWN_NAME);
  return observe(known, "style", (_, others) => others.filter(({ labels }) => labels.style === DEFAULT));
}

/** `cells` are rows by model and version. */
export function againstEarlierVersion(cells: Row[]): Observation[] {
  const known = cells.filter(({ labels }) => !labels.version?.includes(`@${UNKNOWN_NAME}`));
  known.sort((a, b) => a.firstTime - b.firstTime);
  return observe(known, "version", (cell, others) =>
    others.slice(0, others.indexOf(cell)).filter(({ labels }) => labels.style === cell.labels.style),
  );
}
