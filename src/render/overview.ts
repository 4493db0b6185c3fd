import { displayName } from "../core/style/style.ts";
import { fullCount, plural } from "../core/text/numbers.ts";
import { truncate } from "../core/text/width.ts";
import { type Overview, RECENT_DAYS } from "../features/status/overview.ts";
import { type Cell, type Document, fields } from "./document.ts";
import { wrap } from "./terminal.ts";

// It fits a phone's screen: 16 lines of 50 columns, whatever the style holds.

const MAX_LINES = 16;
const VALUE_COLUMNS = 40;

type Row = [label: Cell, line: string];

function linesOf(text: string, most: number): string[] {
  const lines = wrap(text, VALUE_COLUMNS);
  const kept = lines.length > most ? [...lines.slice(0, most - 1), lines.slice(most - 1).join(" ")] : lines;
  return kept.map((line) => truncate(line, VALUE_COLUMNS));
}

const labelled = (label: Cell, lines: string[]): Row[] => lines.map((line, at) => [at === 0 ? label : "", line]);

function ruleLines(rules: string[], room: number): string[] {
  if (rules.length === 0) return ["none"];
  const shown = rules.length > room ? rules.slice(0, room - 1) : rules;
  const lines = shown.flatMap((rule) => linesOf(rule, Math.floor(room / shown.length)));
  const rest = `and ${fullCount(rules.length - shown.length)} more: onstyle show`;
  return shown === rules ? lines : [...shown.flatMap((rule) => linesOf(rule, 1)), rest];
}

function followedLine({ followed, rules }: Overview): string[] {
  if (rules.length === 0) return [];
  const share = followed ? `${fullCount(followed.followed)} of ${plural(followed.turns, "turn")}` : "no turn checked";
  const unchecked = followed?.unchecked ? [`${plural(followed.unchecked, "turn")} unchecked`] : [];
  return [`${share} in ${RECENT_DAYS} days`, ...unchecked];
}

const mostBrokenLines = ({ mostBroken: most }: Overview): string[] =>
  most ? [...linesOf(most.rule, 1), `most often, in ${plural(most.turns, "turn")}`] : [];

function problemLines({ problems: [first, ...others], installed }: Overview): string[] {
  if (!first) return installed ? [] : ["onstyle's hooks are not installed"];
  return [...linesOf(first.message, 3), ...(others.length > 0 ? [`and ${fullCount(others.length)} more`] : [])];
}

export function overviewDocument(overview: Overview): Document {
  const before = [
    ...labelled("Style", linesOf(displayName(overview.style), 1)),
    ...labelled("Why", linesOf(overview.why, 2)),
  ];
  const after = [
    ...labelled("Followed", followedLine(overview)),
    ...labelled("Broken", mostBrokenLines(overview)),
    ...labelled({ text: "Problem", tone: "red" }, problemLines(overview)),
    ...labelled({ text: "Next", tone: "cyan" }, [overview.next]),
    ...labelled("Commands", ["onstyle --help"]),
  ];
  const rules = labelled("Rules", ruleLines(overview.rules, MAX_LINES - before.length - after.length));
  return [fields([...before, ...rules, ...after])];
}
