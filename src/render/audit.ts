import type { Audit } from "../core/audit/auditor.ts";
import { kindKey } from "../core/audit/kinds.ts";
import { ENOUGH, type Period, type RuleFindings } from "../core/audit/rule-audit.ts";
import type { WordsPerTurn } from "../core/audit/words.ts";
import { KINDS, type Kind } from "../core/checks/kinds.ts";
import { displayName } from "../core/style/style.ts";
import { followedPercent, fullCount, plural } from "../core/text/numbers.ts";
import { truncate } from "../core/text/width.ts";
import { auditDetails } from "./audit-details.ts";
import { type Block, type Document, heading, numeric, paragraph, table } from "./document.ts";
import { fittingOneScreen } from "./terminal.ts";

const STYLES_SHOWN = 3;
const NAME_COLUMNS = 24;
const TOO_FEW = "too few";
const NO_CAUSE =
  "The Since column counts texts written after onstyle told Claude the rule. Your work changed too, so the rule may not be the cause of a difference.";
const NO_RULES = "No style here has rules. To get some, run: onstyle rules suggest";

export const auditTitle = ({ from, to }: Audit): string =>
  `Replies observed ${from === to ? `on ${from}` : `from ${from} to ${to}`}`;

function brokenCell(rule: RuleFindings, period: Period): string {
  const { texts, broken, unchecked, turns } = rule[period];
  if (texts >= ENOUGH) return `${followedPercent(broken / texts)} of ${fullCount(texts)}`;
  if (texts > 0) return `${broken} of ${texts} (${TOO_FEW})`;
  if (unchecked > 0) return "unchecked";
  return period === "since" && turns === 0 ? "not told yet" : "no text";
}

function wordsCell({ turns, wordsPerTurn }: WordsPerTurn, kinds: readonly Kind[]): string {
  if (!wordsPerTurn || turns < ENOUGH) return TOO_FEW;
  return fullCount(kinds.reduce((sum, kind) => sum + wordsPerTurn[kindKey(kind)], 0));
}

/** In the kinds of text that the rule holds for. */
function wordsBeside({ before, since, kinds }: RuleFindings): string {
  const cells = [before, since].flatMap((period) => (period.turns > 0 ? wordsCell(period, kinds) : []));
  return cells.includes(TOO_FEW) ? TOO_FEW : cells.join(" to ");
}

function rulesTable(rules: RuleFindings[], shown: number): Block | false {
  const rows = rules
    .slice(0, shown)
    .map((rule) => [rule.rule, brokenCell(rule, "before"), brokenCell(rule, "since"), wordsBeside(rule)]);
  const more = rules.length > shown ? [[`and ${fullCount(rules.length - shown)} more, in --details`]] : [];
  const figures = ["Broken before", "Since", "Words a turn"].map(numeric);
  return rules.length > 0 && table([{ title: "Rule", flexible: true }, ...figures], [...rows, ...more]);
}

/** A ban that only changed the wording leaves these as they were. Until a rule has been told, the rows are the styles. */
function wordsTable({ before, since, styles }: Audit): Block {
  const rows: [string, WordsPerTurn][] =
    since.turns > 0
      ? [
          ["Before rules", before],
          ["Since", since],
        ]
      : styles.slice(0, STYLES_SHOWN).map((style) => [displayName(style.name), style]);
  const kinds = KINDS.filter((kind) => kind === "reply" || rows.some(([, row]) => row.wordsPerTurn?.[kindKey(kind)]));
  const titles = kinds.map((kind) =>
    kind === "pull-request" ? "PR" : kind.replace(/^./, (first) => first.toUpperCase()),
  );
  return table(
    [{ title: "Words a turn", flexible: true }, ...titles.map(numeric)],
    rows
      .filter(([, { turns }]) => turns > 0)
      .map(([name, row]) => [name, ...(row.turns < ENOUGH ? [TOO_FEW] : kinds.map((kind) => wordsCell(row, [kind])))]),
  );
}

function followedLine({ styles }: Audit): Block | false {
  const shares = styles.flatMap(({ name, rate }) =>
    rate
      ? `${truncate(displayName(name), NAME_COLUMNS)} ${fullCount(rate.followed)} of ${fullCount(rate.replies)}`
      : [],
  );
  return (
    shares.length > 0 &&
    paragraph(`Turns that followed all of today's rules: ${shares.slice(0, STYLES_SHOWN).join(", ")}.`)
  );
}

function summary(audit: Audit, shown: number): Document {
  const { rules, since, gaps } = audit;
  return [
    rulesTable(rules, shown),
    wordsTable(audit),
    followedLine(audit),
    rules.length > 0 && since.turns > 0 && paragraph(NO_CAUSE, "dim"),
    rules.length === 0 && gaps.length === 0 && paragraph(NO_RULES),
  ];
}

const gapBlocks = (gaps: string[]): Document => gaps.map((gap) => paragraph(gap, "yellow"));

/** Every rule, and then each style on its own. */
export const auditBody = (audit: Audit): Document => [
  ...summary(audit, Infinity),
  ...auditDetails(audit),
  ...gapBlocks(audit.gaps),
];

function oneScreen(audit: Audit): Document {
  const { rules, gaps, styles } = audit;
  const unchecked = styles.flatMap(({ kinds }) => Object.values(kinds)).reduce((sum, kind) => sum + kind.unchecked, 0);
  const closing = [
    gaps.length > 1 && `There are ${fullCount(gaps.length)} such problems.`,
    unchecked > 0 && `${plural(unchecked, "text")} could not be checked.`,
    "For more, add --details or --html FILE.",
  ];
  return fittingOneScreen(rules.length, (shown) => [
    heading(auditTitle(audit)),
    ...summary(audit, shown),
    ...gapBlocks(gaps.slice(0, 1)),
    paragraph(closing.filter(Boolean).join(" "), "dim"),
  ]);
}

export function auditDocument(audit: Audit, whyEmpty: string, hasDetails = false): Document {
  if (audit.styles.length === 0) return [whyEmpty, ...audit.gaps].map((text) => paragraph(text));
  return hasDetails ? [heading(auditTitle(audit)), ...auditBody(audit)] : oneScreen(audit);
}
