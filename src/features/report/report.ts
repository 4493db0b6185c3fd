import { groupBy } from "../../core/text/maps.ts";
import type { Filter } from "../../core/usage/filter.ts";
import { againstDefault, againstEarlierVersion, type Observation } from "../../core/usage/observation.ts";
import type { History, Session } from "../../core/usage/session.ts";
import { type Group, spendingOf } from "../../core/usage/spending.ts";
import { type Costs, helpersOnly, mainBy, type Row, Tally, type Usage } from "../../core/usage/tally.ts";

export type Groups = [Group] | [Group, Group];

/** A row of `--by`, with its label under each group's name. */
export type GroupUsage = Usage & Partial<Record<Group, string>>;

/** A teammate or a machine that has work to show, and none of it in the project that was asked for. */
export interface LeftOut {
  host: string;
  projects: string[];
}

export interface Report {
  /** One group, or two with a comma. */
  by: string;
  from: string | null;
  to: string | null;
  /** The main conversations by style, and by `by`. */
  styles: Usage[];
  groups: GroupUsage[];
  subagents: Usage;
  advisor: Usage;
  total: Usage;
  /** The cost that is in the total but in no one group, and that of sessions which the filters take only part of. */
  sharedCost: Costs;
  filteredCost: Costs;
  /** An estimate: the share of the main conversations' output that is visible prose. */
  proseShare: number | null;
  /** Whose main conversations are counted. */
  hosts: string[];
  leftOut: LeftOut[];
  observed: Observation[];
  /** With `--by version`: each version of a style against the one before. */
  edits: Observation[];
  unreadableLines: number;
  /** Something could not be counted; `gaps` says what. */
  partial: boolean;
  gaps: string[];
  /** Why what was read could not be stored. The figures are whole. */
  storeError: string | null;
}

/** Days and weeks go by date, versions by first use, and everything else by most output. */
function sortBy(rows: Row[], group: Group): void {
  const ranks = new Map<string | undefined, number>();
  for (const { labels, firstTime, counts } of group === "day" || group === "week" ? [] : rows) {
    const rank = ranks.get(labels[group]);
    if (group === "version") ranks.set(labels[group], Math.min(rank ?? Infinity, firstTime));
    else ranks.set(labels[group], (rank ?? 0) - counts.outputTokens);
  }
  const compare = (a = "", b = ""): number =>
    (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0) || Number(a > b) - Number(a < b);
  rows.sort((a, b) => compare(a.labels[group], b.labels[group]));
}

function groupsOf(rows: Row[], by: Groups): GroupUsage[] {
  // A style's versions stay together. Sorting is stable, so the last sort decides first.
  const keys = by.flatMap((group): Group[] => (group === "version" ? ["style", group] : [group]));
  for (const group of keys.reverse()) sortBy(rows, group);
  const labelsOf = ({ labels }: Row): object => Object.fromEntries(by.map((group) => [group, labels[group]]));
  return rows.map((row) => Object.assign(row.usage(), labelsOf(row)));
}

/** Projects join by their folder's name, so a checkout under another name would drop out unseen. */
function leftOutBy(filter: Filter, anyProject: Filter, sessions: Session[]): LeftOut[] {
  return [...groupBy(sessions, ({ host }) => host)].flatMap(([host, own]) => {
    if (host === undefined || own.some((session) => spendingOf(session, filter).parts.length > 0)) return [];
    const projects = new Set(own.flatMap((session) => spendingOf(session, anyProject).parts[0]?.project ?? []));
    return projects.size > 0 ? { host, projects: [...projects].sort() } : [];
  });
}

/** The sessions have been through `markBorrowed`. `anyProject` is the filter without its `--project`, if it has one. */
export function buildReport(history: History, filter: Filter, by: Groups, anyProject?: Filter): Report {
  const { sessions, unreadableLines, gaps, unstored } = history;
  const all = new Tally(() => "total");
  const helpers = new Tally(helpersOnly);
  const byStyle = new Tally(mainBy("style"));
  const byModel = new Tally(mainBy("model", "style"));
  const byGroup = by.join() === "style" ? byStyle : new Tally(mainBy(by[0], by[1]));
  const byVersion = by.includes("version") ? new Tally(mainBy("model", "version")) : undefined;
  const tallies = [...new Set([all, byStyle, byModel, byGroup, byVersion])];
  // One session at a time, so that a long history's parts are never all in memory.
  for (const session of sessions) {
    const spending = spendingOf(session, filter);
    for (const tally of tallies) tally?.add(spending);
    // A session's cost is its main conversation's.
    helpers.add({ ...spending, costUsd: undefined });
  }

  const partial = gaps.length > 0;
  const whole = all.row("total");
  whole.lowerBound ||= partial;
  const total = whole.usage();
  const styles = byStyle.rows();
  const mainOutput = styles.reduce((sum, { counts }) => sum + counts.outputTokens, 0);
  return {
    by: by.join(),
    from: total.from,
    to: total.to,
    styles: styles.map((row) => row.usage()),
    groups: groupsOf(byGroup.rows(), by),
    subagents: helpers.row("subagents").usage(),
    advisor: helpers.row("advisor").usage(),
    total,
    sharedCost: byGroup.shared,
    filteredCost: all.cut,
    proseShare: mainOutput > 0 ? whole.proseTokens / mainOutput : null,
    hosts: [...new Set(styles.flatMap(({ rates }) => rates.map(({ host }) => host)))].sort(),
    leftOut: anyProject ? leftOutBy(filter, anyProject, sessions) : [],
    observed: againstDefault(byModel.rows()),
    edits: againstEarlierVersion(byVersion?.rows() ?? []),
    unreadableLines,
    partial,
    gaps,
    storeError: unstored ?? null,
  };
}
