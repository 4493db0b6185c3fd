import type { Audit } from "../core/audit/auditor.ts";
import { kindKey } from "../core/audit/kinds.ts";
import type { BrokenTurn } from "../core/audit/latest.ts";
import { EARLY_TURNS, type Rate, type StyleFindings, traitKey } from "../core/audit/style-audit.ts";
import { KINDS } from "../core/checks/kinds.ts";
import { TRAITS, type Trait } from "../core/checks/no.ts";
import { displayName } from "../core/style/style.ts";
import { groupBy } from "../core/text/maps.ts";
import { followedPercent, fullCount, plural } from "../core/text/numbers.ts";
import { localDay } from "../core/usage/filter.ts";
import { type Cell, type Document, fields, heading, numeric, paragraph, table } from "./document.ts";

// What `audit --details` and the page add: each style on its own.

const FACTS_SHOWN = 3;
const STYLE = { title: "Style", flexible: true };
const METHOD =
  "A reply is a turn's last message. Lines and words are medians, without code. Each style was used for different work, so the style may not be the cause of a difference.";

export const TRAIT_TITLES: Record<Trait, string> = {
  emoji: "Emoji",
  headings: "Headings",
  bullets: "Bullets",
  tables: "Tables",
  bold: "Bold",
  "em-dash": "Em dash",
};

function shapes({ styles }: Audit): Document {
  return [
    table(
      [STYLE, ...["Replies", "Lines", "Words", ...Object.values(TRAIT_TITLES)].map(numeric)],
      styles
        .filter(({ replies }) => replies > 0)
        .map(({ name, replies, lines, words, traits }) => [
          displayName(name),
          ...[replies, lines.median, words.median].map(fullCount),
          ...TRAITS.map((trait) => followedPercent(traits[traitKey(trait)] / replies)),
        ]),
    ),
    paragraph(METHOD, "dim"),
  ];
}

const rateCells = ({ followed, replies, share, low, high }: Rate): Cell[] => [
  `${fullCount(followed)}/${fullCount(replies)}`,
  followedPercent(share),
  `${followedPercent(low)} to ${followedPercent(high)}`,
];

function localTime(time: string): string {
  const date = new Date(time);
  return `${localDay(date.getTime() / 1000)} ${date.toTimeString().slice(0, 5)}`;
}

/** A long turn can break one rule in a hundred comments, so each kind gives only its first few. */
function factsOf(broken: BrokenTurn["broken"]): string {
  const shown = [...groupBy(broken, (one) => one.in).values()].flatMap((own) => own.slice(0, FACTS_SHOWN));
  const more = broken.length > shown.length ? [`and ${fullCount(broken.length - shown.length)} more`] : [];
  return [...shown.map(({ fact }) => fact), ...more].join("; ");
}

function rules({ rulesOf }: Audit, style: StyleFindings): Document {
  const { name, rate, drift, afterFeedback, broken, latest, unchecked } = style;
  const whose = rulesOf === null ? "its rules" : `the rules of ${displayName(rulesOf)}`;
  const breaks = Object.entries(broken).sort(([, a], [, b]) => b - a);
  const rates = Object.entries({
    All: rate,
    [`Early (1 to ${EARLY_TURNS})`]: drift.early,
    [`Late (from ${EARLY_TURNS + 1})`]: drift.late,
    "After a compaction": drift.afterCompaction,
    "After feedback": afterFeedback,
  });
  return [
    heading(`${displayName(name)}, under ${whose} (observed)`),
    rate !== null &&
      table(
        [{ title: "Turns" }, ...["Followed", "Share", "95% interval"].map(numeric)],
        rates.flatMap(([label, part]) => (part ? [[label, ...rateCells(part)]] : [])),
      ),
    unchecked > 0 &&
      paragraph(`Unchecked: ${plural(unchecked, "turn")} broke no rule, but left a text that could not be checked.`),
    fields([
      ["Breaks", breaks.map(([rule, count]) => `${rule} ${fullCount(count)}`).join(", ")],
      ...latest.map(({ session, time, turn, broken: facts }, index): [Cell, string] => [
        index === 0 ? "Latest" : "",
        `${localTime(time)}, session ${session.slice(0, 8)}, turn ${turn}: ${factsOf(facts)}`,
      ]),
    ]),
  ];
}

function kinds({ styles }: Audit): Document {
  const all = styles.flatMap(({ name, kinds }) => KINDS.map((kind) => ({ name, kind, ...kinds[kindKey(kind)] })));
  const rows = all.filter(({ texts, unchecked }) => texts + unchecked > 0);
  const hasRules = rows.some(({ checked }) => checked > 0);
  const hasUnchecked = rows.some(({ unchecked }) => unchecked > 0);
  const unreadable = all.reduce((sum, kind) => sum + kind.unreadable, 0);
  const figures = [
    "Texts",
    "Words",
    "Median",
    ...(hasRules ? ["Followed"] : []),
    ...(hasUnchecked ? ["Unchecked"] : []),
  ];
  return [
    table(
      [STYLE, { title: "Kind" }, ...figures.map(numeric)],
      rows.map(({ name, kind, texts, words, medianWords, checked, followed, unchecked }) => [
        displayName(name),
        kind,
        ...[texts, words, medianWords].map(fullCount),
        ...(hasRules ? [checked > 0 ? followedPercent((followed ?? 0) / checked) : ""] : []),
        ...(hasUnchecked ? [unchecked > 0 ? fullCount(unchecked) : ""] : []),
      ]),
    ),
    unreadable > 0 &&
      paragraph(
        `Texts and Words leave out ${plural(unreadable, "text")} that cannot be read from the transcripts.`,
        "dim",
      ),
  ];
}

export function auditDetails(audit: Audit): Document {
  const { styles, narrationShare } = audit;
  const checked = styles.filter(({ rate, unchecked, latest }) => rate || unchecked + latest.length > 0);
  const unruled = checked.reduce((sum, style) => sum + style.replies - style.checked - style.unchecked, 0);
  return [
    ...kinds(audit),
    narrationShare !== null &&
      paragraph(
        `${followedPercent(narrationShare)} of the words on screen were narration, written before a tool call.`,
      ),
    ...shapes(audit),
    ...checked.flatMap((style) => rules(audit, style)),
    unruled > 0 && paragraph(`These shares leave out ${plural(unruled, "turn")} that had no rules.`, "dim"),
  ];
}
