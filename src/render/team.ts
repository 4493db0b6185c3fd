import type { NamedTally, TeamAudit } from "../core/audit/team.ts";
import { followedPercent, fullCount } from "../core/text/numbers.ts";
import type { Records } from "./csv.ts";
import { type Block, type Document, heading, numeric, paragraph, table } from "./document.ts";

export const TEAM_TITLE = "Texts that followed the rules (observed)";
const NOTHING = "No text here or in these exports was checked against a rule.";
const METHOD = "Each machine checked its own texts, against the rules that it had when it made its export.";

function tallyTable(title: string, rows: NamedTally[]): Block {
  const hasUnchecked = rows.some(({ unchecked }) => unchecked > 0);
  return table(
    [
      { title, flexible: true },
      ...["Checked", "Followed", "Share", ...(hasUnchecked ? ["Unchecked"] : [])].map(numeric),
    ],
    rows.map(({ name, checked, followed, unchecked }) => [
      name,
      fullCount(checked),
      fullCount(followed),
      checked > 0 ? followedPercent(followed / checked) : "",
      ...(hasUnchecked ? [fullCount(unchecked)] : []),
    ]),
  );
}

export function teamBody({ by, groups, kinds, rules, total, notes, gaps }: TeamAudit): Document {
  const tables = [
    tallyTable(by === "host" ? "Host" : "Week of", [
      ...groups,
      ...(groups.length > 1 ? [{ ...total, name: "Total" }] : []),
    ]),
    tallyTable("Kind", kinds),
    tallyTable("Rule", rules),
    paragraph(METHOD, "dim"),
  ];
  return [
    ...(groups.length > 0 ? tables : [paragraph(NOTHING)]),
    ...[...notes, ...gaps].map((note) => paragraph(note, "yellow")),
  ];
}

export const teamDocument = (audit: TeamAudit): Document => [heading(TEAM_TITLE), ...teamBody(audit)];

export const teamRecords = ({ by, groups }: TeamAudit): Records => ({
  columns: [by, "checked", "followed", "unchecked"],
  rows: groups.map(({ name, ...tally }) => ({ [by]: name, ...tally })),
});
