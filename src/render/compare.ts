import { kindKey } from "../core/audit/kinds.ts";
import { KINDS } from "../core/checks/kinds.ts";
import { capReached, type Experiment, finishedRuns, plannedRuns } from "../core/comparison/experiment.ts";
import {
  type Comparison,
  type HitCount,
  MEASURES,
  type Measured,
  type Passes,
  type Result,
} from "../core/comparison/result.ts";
import { ranked, type Standing, totalRatio } from "../core/comparison/verdict.ts";
import { displayName } from "../core/style/style.ts";
import { groupBy } from "../core/text/maps.ts";
import { compactCount, dollars, percentChange, plural, UNKNOWN } from "../core/text/numbers.ts";
import { type Places, shortPath } from "../core/text/path.ts";
import type { Tone } from "../core/text/printable.ts";
import { adviceOf, percent } from "./compare-headline.ts";
import type { Records } from "./csv.ts";
import { type Block, type Cell, type Document, fields, numeric, paragraph, table } from "./document.ts";

const MAX_LISTED = 12;
const LATER_COLUMNS = ["firstInputTokens", "model", "deniedTools", "detail", "pointsPresent"];
const NONE = "-";
const TONES: Partial<Record<Standing, Tone>> = {
  recommended: "green",
  dearer: "yellow",
  "breaks rules": "red",
  "fails more": "red",
  "loses points": "red",
};

/** A label, with no text, one line, or a list. */
export type ResultRow = [label: string, lines: string | string[] | false];

/** Leaves out the labels that have no text, and cuts long lists. */
export const labelled = (rows: ResultRow[]): Block | undefined =>
  fields(
    rows.flatMap(([label, value]) => {
      const lines = [value || []].flat();
      const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more; --json lists them all`] : [];
      return [...lines.slice(0, MAX_LISTED), ...more].map((line, index): [string, string] => [
        index ? "" : label,
        line,
      ]);
    }),
  );

const price = (usd: number | null, isGuessed: boolean): string => (isGuessed ? "~" : "") + dollars(usd);

const fraction = (count?: HitCount): string => (count?.total ? `${count.hits}/${count.total}` : NONE);

function withChange(total: string, figure?: Measured): string {
  const ratio = figure && totalRatio(figure);
  return ratio ? `${total} (${percentChange(ratio)})` : total;
}

/** What an arm spent, as the table and the page's chart both give it. */
export const totalsOf = (arm: Passes, against?: Comparison): [cost: string, tokens: string] => [
  withChange(price(arm.costUsd, arm.isCostGuessed), against?.costUsd),
  withChange(compactCount(arm.outputTokens), against?.outputTokens),
];

const armCells = (arm: Passes, against?: Comparison): Cell[] => [
  displayName(arm.style),
  ...totalsOf(arm, against),
  fraction({ hits: arm.passed, total: arm.judged }),
];

/** The baseline, and then the challengers from the best down. */
function armTable({ passes, comparisons }: Result): Block {
  const share = (value?: number): string => (value === undefined ? NONE : percent(value));
  // The baseline is scored anew against each challenger, so it has a figure of its own only where those agree.
  const agreed = (cellOf: (comparison: Comparison) => string): string => {
    const [cell = NONE, other] = new Set(comparisons.map(cellOf).filter((text) => text !== NONE));
    return other ? NONE : cell;
  };
  const baseline = [
    ...armCells(passes[0] as Passes),
    agreed(({ quality }) => share(quality?.baselineShare)),
    agreed(({ followed }) => fraction(followed?.baseline)),
    "baseline",
  ];
  const challengers = ranked(comparisons).map((own) => [
    ...armCells(passes.find(({ style }) => style === own.style) as Passes, own),
    share(own.quality?.share),
    fraction(own.followed?.style),
    { text: own.standing, tone: TONES[own.standing] },
  ]);
  const figures = ["Total cost", "Tokens", "Checks", "Points", "Rules"].map(numeric);
  return table([{ title: "Arm" }, ...figures, { title: "Verdict" }], [baseline, ...challengers]);
}

/** Where the arms wrote nothing but replies, their tokens say it all. */
function wordTable({ passes }: Result): Block | false {
  const kinds = KINDS.filter((kind) => passes.some(({ words }) => words?.[kindKey(kind)]));
  const rows = passes.map(({ style, words }) => [
    displayName(style),
    ...kinds.map((kind) => compactCount(words && (words[kindKey(kind)] ?? 0))),
  ]);
  return kinds.some((kind) => kind !== "reply") && table([{ title: "Words" }, ...kinds.map(numeric)], rows);
}

function twinLine({ style, baseline, costUsd, outputTokens, followed, standing }: Comparison): string {
  const [cost, tokens] = [costUsd, outputTokens]
    .map(totalRatio)
    .map((ratio) => (ratio ? percentChange(ratio) : UNKNOWN));
  const rules = followed ? `, rules ${fraction(followed.style)} against ${fraction(followed.baseline)}` : "";
  return `${style} against ${baseline}: total cost ${cost}, tokens ${tokens}${rules}: ${standing}`;
}

function judgeRows({ id, judge, partial, stopped, runs }: Result): ResultRow[] {
  const { model, costUsd, isCostGuessed, unjudgedRuns, unjudgedTasks, unprovenMarks, fault } = judge;
  const hasMarks = runs.some(({ marks }) => marks);
  const unproven = unprovenMarks > 0 ? `; ${plural(unprovenMarks, "mark")} unproven, and so unknown` : "";
  const failure = fault ? `the judge failed (${fault})` : (stopped ?? "the judge was not asked");
  const otherJudge = fault ? " If you have no access to that model, resume with --judge-model MODEL." : "";
  const retry = otherJudge + (partial ? "" : ` To try again: onstyle compare --resume ${id}`);
  const why = unjudgedRuns > 0 ? `${failure}.${retry}` : model ? "there were no key points to mark." : "of --no-judge.";
  const tasks = `${unjudgedTasks} of ${plural(new Set(runs.map(({ task }) => task)).size, "task")}`;
  return [
    [
      "Judge",
      (costUsd > 0 || hasMarks) &&
        `${model ?? UNKNOWN}, for ${price(costUsd, isCostGuessed)}; points are model-labelled${unproven}`,
    ],
    ["Unjudged", unjudgedTasks > 0 && Boolean(model || hasMarks) && `${tasks}, because ${why}`],
  ];
}

function closingFields(result: Result): Block | undefined {
  const { id, runs, errors, passes, comparisons, judge, assumedUsd, against } = result;
  const rulesOf = comparisons[0]?.rulesOf;
  const uncosted = runs.filter(({ costUsd }) => costUsd === null).length;
  const unknown = `${uncosted > 0 ? `, plus ${plural(uncosted, "run")} of unknown cost` : ""}${assumedUsd > 0 ? ` (${dollars(assumedUsd)} assumed)` : ""}`;
  const isGuessed = judge.isCostGuessed || passes.some(({ isCostGuessed }) => isCostGuessed);
  const guess = isGuessed ? ". ~ is a guess: Claude Code knows no price for the model" : "";
  const models = [...new Set(runs.flatMap(({ model }) => model ?? []))].join(", ") || "No model answered";
  const denied = [
    ...groupBy(
      passes.flatMap(({ deniedTools }) => deniedTools),
      (tool) => tool,
    ),
  ];
  const isUneven =
    comparisons.some(({ pairsLeftOut }) => pairsLeftOut > 0) || new Set(passes.map((arm) => arm.runs)).size > 1;
  return labelled([
    ["Reminder", result.twins.map(twinLine)],
    [
      "Baseline",
      against !== null &&
        `From ${against}. Cost and time were not paired: the cache and the API's load may have differed.`,
    ],
    ["Rules", Boolean(rulesOf) && `Every arm is checked against the rules of ${displayName(rulesOf ?? "")}.`],
    ["Changes", isUneven && "Each change covers the pairs of runs that finished with the same result."],
    [
      "Unchecked",
      comparisons.flatMap(({ style, unchecked }) =>
        unchecked.style > 0
          ? `Under ${displayName(style)}, ${plural(unchecked.style, "turn")} left a text that could not be checked.`
          : [],
      ),
    ],
    ["Denied", denied.length > 0 && denied.map(([tool, calls]) => `${tool} x${calls.length}`).join(", ")],
    ["Errors", errors.length > 0 && !result.stopped && `${errors.length}, the last: ${errors.at(-1)?.message}`],
    ...judgeRows(result),
    ["Spent", `${price(result.spentUsd, isGuessed)} of ${dollars(result.budgetUsd)}${unknown}${guess}`],
    ["Set-up", `${models}, Claude Code ${result.claudeVersion ?? UNKNOWN}, seed ${result.seed}`],
    ["More", `onstyle compare --show ${id} --details`],
  ]);
}

/** One screen: a row for each arm, and what to make of them. */
export function resultDocument(result: Result): Document {
  const { id, runs, stopped } = result;
  const done = runs.filter(({ outcome }) => outcome !== "error").length;
  const resume = `onstyle compare --resume ${id}${stopped === capReached(result) ? " --budget USD" : ""}`;
  const partial = `This result is partial, ${done} of ${result.plannedRuns} runs${stopped ? `, because ${stopped}` : ""}. To go on: ${resume}`;
  return [
    ...(done > 0 ? [armTable(result), wordTable(result), paragraph(adviceOf(result), "bold")] : []),
    result.partial && paragraph(partial, "yellow"),
    (done > 0 || result.spentUsd + result.assumedUsd > 0) && closingFields(result),
  ];
}

export const resultRecords = ({ runs }: Result): Records => ({
  columns: ["task", "style", "repeat", "outcome", ...MEASURES, ...LATER_COLUMNS],
  rows: runs.map(({ marks, deniedTools, ...run }) => ({
    ...Object.fromEntries(Object.entries(run).filter(([, value]) => typeof value !== "object")),
    pointsPresent: marks?.filter(({ mark }) => mark === "present").length,
    deniedTools: deniedTools.join(" "),
  })),
});

/** One line of `--list`. */
export type Listed =
  | { id: string; readable: false }
  | {
      id: string;
      readable: true;
      dir: string | null;
      arms: string[];
      runs: number;
      plannedRuns: number;
      spentUsd: number;
    };

export function listedOf({ id, experiment }: { id: string; experiment?: Experiment }): Listed {
  if (!experiment) return { id, readable: false };
  const { dir, arms, spentUsd } = experiment;
  const counts = { runs: finishedRuns(experiment).length, plannedRuns: plannedRuns(experiment) };
  return { id, readable: true, dir, arms: arms.map(({ label }) => label), ...counts, spentUsd };
}

export function listDocument(places: Places, saved: Listed[]): Document {
  if (saved.length === 0) return [paragraph("There is no saved comparison. `onstyle compare` makes one.")];
  const rowOf = (own: Listed): Cell[] =>
    own.readable
      ? [
          own.id,
          `${own.runs}/${own.plannedRuns}`,
          dollars(own.spentUsd),
          own.dir ? shortPath(places, own.dir) : "bundled",
          own.arms.map(displayName).join(", "),
        ]
      : [own.id, UNKNOWN, UNKNOWN, UNKNOWN, "damaged, or from a newer onstyle"];
  const where = { title: "Project", flexible: true, keepEnd: true };
  return [
    table(
      [{ title: "ID" }, numeric("Runs"), numeric("Spent"), where, { title: "Arms", flexible: true }],
      saved.map(rowOf),
    ),
  ];
}
