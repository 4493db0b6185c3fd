import { InvalidArgumentError, Option } from "@commander-js/extra-typings";
import { SEGMENT_NAMES } from "../core/status/line.ts";
import { GROUPS, type Group } from "../core/usage/spending.ts";

export const collect = (value: string, earlier: string[] | undefined): string[] => [...(earlier ?? []), value];

export const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

/** Up to a million, which as seconds is within what a timer can hold. */
export function amount(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0 && Number(text) <= 1e6) return Number(text);
  throw new InvalidArgumentError("Give a number above 0, such as 5 or 2.5.");
}

/** Completion offers a parser's `words`, one after each comma. */
export function listOf(words: readonly string[]) {
  const parse = (text: string): string[] => {
    const names = text.split(/[\s,]+/).filter(Boolean);
    if (names.length > 0 && names.every((name) => words.includes(name))) return names;
    throw new InvalidArgumentError(`Give any of ${words.join(", ")}.`);
  };
  return Object.assign(parse, { words });
}

function groupList(text: string): [Group] | [Group, Group] {
  const [first, second, ...more] = text.split(",").map((name) => GROUPS.find((group) => group === name.trim()) ?? null);
  if (first && second === undefined) return [first];
  if (first && second && first !== second && more.length === 0) return [first, second];
  throw new InvalidArgumentError(`Give one of ${GROUPS.join(", ")}, or two with a comma.`);
}

export const by = () =>
  new Option("--by <group>", "group the rows by this, or by two joined with a comma, as in style,day")
    .choices(GROUPS)
    .argParser(groupList)
    .default<[Group]>(["style"], "style");
export const since = () => new Option("--since <date>", "YYYY-MM-DD in local time, or a span such as 7d");
export const project = () => new Option("--project <path|name>", "only this project");
export const dryRun = (what: string) => new Option("--dry-run", `show ${what} and stop`);
export const segments = () =>
  new Option("--segments <list>", "the parts to show, with commas between them")
    .choices(SEGMENT_NAMES)
    .argParser((text) => listOf(SEGMENT_NAMES)(text).join(","));
export const scope = (description = "the settings file to change") =>
  new Option("--scope <scope>", description).choices(["user", "project", "local"] as const);
export const host = () => new Option("--host <name>", "also ask this machine over ssh (repeatable)").argParser(collect);
export const hostTimeout = () =>
  new Option("--timeout <seconds>", "how long to wait for each host").argParser(amount).default(30);
export const sshConfig = () => new Option("--ssh-config <file>", "an ssh config file other than your own");
