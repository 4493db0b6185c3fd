import { type Audit, EARLY_TURNS, type Rate, type StyleFindings, traitKey } from "../core/audit/style-audit.ts";
import { TRAITS, type Trait } from "../core/style/rules.ts";
import { displayName } from "../core/style/style.ts";
import { atLeast, fullCount, plural } from "../core/text/numbers.ts";
import { localDay } from "../core/usage/filter.ts";
import type { Records } from "./csv.ts";
import { type Cell, type Document, fields, heading, numeric, paragraph, table, verbatim } from "./document.ts";

const PHRASES_SHOWN = 5;
const STYLE = { title: "Style", flexible: true };
const METHOD =
  "A reply is a turn's last message. Lines and words are medians, without code. The styles met different work, so a difference need not be their effect.";
const NO_RULES =
  "No style here has reply rules. Write some in ~/.claude/onstyle.yaml, or try a draft's with --rules FILE.";

export const TRAIT_TITLES: Record<Trait, string> = {
  emoji: "Emoji",
  headings: "Headings",
  bullets: "Bullets",
  tables: "Tables",
  bold: "Bold",
  "em-dash": "Em dash",
};

/** Only none is 0%, and only all is 100%. */
export const followedPercent = (share: number): string =>
  `${share > 0 && share < 1 ? Math.min(99, Math.max(1, Math.round(share * 100))) : share * 100}%`;

export const auditTitle = ({ from, to }: Audit): string =>
  `Replies observed ${from === to ? `on ${from}` : `from ${from} to ${to}`}`;

function shapes({ styles }: Audit): Document {
  return [
    table(
      [STYLE, ...["Replies", "Lines", "Words", ...Object.values(TRAIT_TITLES)].map(numeric)],
      styles.map(({ name, replies, lines, words, traits }) => [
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

function rules({ rulesOf }: Audit, { name, rate, drift, afterFeedback, broken, latest }: StyleFindings): Document {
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
    table(
      [{ title: "Turns" }, ...["Followed", "Share", "95% interval"].map(numeric)],
      rates.flatMap(([label, part]) => (part ? [[label, ...rateCells(part)]] : [])),
    ),
    fields([
      ["Breaks", breaks.map(([rule, count]) => `${rule} ${fullCount(count)}`).join(", ")],
      ...latest.map(({ session, time, turn, broken: facts }, index): [Cell, string] => [
        index === 0 ? "Latest" : "",
        `${localTime(time)}, session ${session.slice(0, 8)}, turn ${turn}: ${facts.map(({ fact }) => fact).join("; ")}`,
      ]),
    ]),
  ];
}

function phrases({ styles }: Audit): Document {
  const shown = styles.flatMap((style) =>
    style.phrases.slice(0, PHRASES_SHOWN).map((phrase) => ({ ...phrase, style })),
  );
  if (shown.length === 0) return [paragraph("No phrase recurs across sessions.", "dim")];
  const texts = new Map(
    shown.flatMap(({ text, isAvoided }) => (isAvoided ? [] : [[text.toLowerCase(), JSON.stringify(text)]])),
  );
  return [
    heading("Phrases that recur across sessions"),
    table(
      [STYLE, { title: "Phrase", flexible: true }, { title: "Place" }, numeric("Replies"), numeric("Sessions")],
      shown.map(({ style, text, place, replies, sessions }) => [
        displayName(style.name),
        text,
        place,
        ...[replies, sessions].map((count) => atLeast(style.phrasesAreLowerBounds, fullCount(count))),
      ]),
    ),
    texts.size > 0 && paragraph("To ban some, paste them into a reply rule:", "dim"),
    texts.size > 0 && verbatim(`avoid: [${[...texts.values()].join(", ")}]`),
  ];
}

export function auditBody(audit: Audit): Document {
  const checked = audit.styles.filter(({ rate }) => rate);
  const unchecked = checked.reduce((sum, style) => sum + style.replies - style.checked, 0);
  const leftOut = `These shares leave out ${plural(unchecked, "turn")} that had no rules, or could not be checked.`;
  return [
    ...shapes(audit),
    ...checked.flatMap((style) => rules(audit, style)),
    unchecked > 0 && paragraph(leftOut, "dim"),
    ...phrases(audit),
    checked.length === 0 && audit.gaps.length === 0 && paragraph(NO_RULES, "dim"),
    ...audit.gaps.map((gap) => paragraph(gap, "yellow")),
  ];
}

export const auditDocument = (audit: Audit, whyEmpty: string): Document =>
  audit.styles.length > 0
    ? [heading(auditTitle(audit)), ...auditBody(audit)]
    : [whyEmpty, ...audit.gaps].map((text) => paragraph(text));

export function auditRecords({ styles }: Audit): Records {
  const names = [...new Set(styles.flatMap(({ broken }) => Object.keys(broken)))].sort();
  const columns = [
    ...["style", "sessions", "replies", "medianLines", "medianWords", ...TRAITS.map(traitKey), "checked", "followed"],
    ...["share", "low", "high", "early", "late", "afterCompaction", "afterFeedback"],
    ...names.map((name) => `broken:${name}`),
  ];
  const rows = styles.map(({ name, sessions, replies, checked, lines, words, drift, afterFeedback, ...style }) => ({
    ...style.rate,
    ...style.traits,
    ...{ style: name, sessions, replies, checked, medianLines: lines.median, medianWords: words.median },
    ...Object.fromEntries(Object.entries({ ...drift, afterFeedback }).map(([part, rate]) => [part, rate?.share])),
    ...Object.fromEntries(Object.entries(style.broken).map(([rule, count]) => [`broken:${rule}`, count])),
  }));
  return { columns, rows };
}
