import { sum } from "simple-statistics";
import { betaQuantile } from "./interval.ts";

/** Turns that belong together, such as one session's. */
export interface Cluster {
  hits: number;
  total: number;
}

/** Each from 0 to 1. */
export interface Share {
  share: number;
  low: number;
  high: number;
}

/** How many independent turns the groups are worth: the more they differ, the nearer to one turn a group. */
function effectiveSize(groups: Cluster[], share: number, total: number): number {
  const count = groups.length;
  // The jackknife: how far the share moves as each group is left out.
  const variance = sum(groups.map((group) => ((group.hits - share * group.total) / (total - group.total)) ** 2));
  // One imagined group that goes wholly one way, so that groups which happen to agree are not certainty.
  const doubt = 0.25 / count;
  return Math.min(total, (share * (1 - share) + doubt) / (variance + doubt / count));
}

/** The exact binomial interval, at the size that the groups are worth. One group alone says nothing about the next. */
export function shareInterval(all: Cluster[], alpha = 0.05): Share | null {
  const groups = all.filter((group) => group.total > 0);
  if (groups.length === 0) return null;
  const total = sum(groups.map((group) => group.total));
  const share = sum(groups.map((group) => group.hits)) / total;
  if (groups.length === 1) return { share, low: 0, high: 1 };
  const size = effectiveSize(groups, share, total);
  const lowest = (part: number): number => (part > 0 ? betaQuantile(alpha / 2, part * size, (1 - part) * size + 1) : 0);
  return { share, low: lowest(share), high: 1 - lowest(1 - share) };
}
