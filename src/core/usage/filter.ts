import { VOICE_JOINER } from "../host/voices.ts";
import { DEFAULT } from "../style/style.ts";
import { Failure } from "../text/failure.ts";
import { fileName, isInside } from "../text/path.ts";
import { quoted } from "../text/printable.ts";

/** As typed on the command line. */
export interface FilterOptions {
  since?: string;
  until?: string;
  project?: string;
  model?: string;
  style?: string;
  session?: string;
}

/** Where a reply comes from. */
export interface ReplySource {
  /** The folder that the session ran in. */
  folder: string;
  /** Its repository's main checkout, else that folder. From another machine, just a name. */
  project: string;
  model: string;
  /** Empty for a subagent or an advisor. */
  style: string;
  session: string;
}

/** The folder that `--project` names, and where that is a checkout, the repository's main one. */
export interface ProjectFolder {
  folder: string;
  repository?: string;
}

export interface Filter extends Omit<FilterOptions, "since" | "until"> {
  /** Seconds since the epoch. `to` is the first moment left out. */
  from: number;
  to: number;
  place?: ProjectFolder;
}

export const EVERYTHING: Filter = { from: 0, to: Infinity };

const SECONDS: Record<string, number> = { h: 3600, d: 86_400, w: 604_800 };

const twoDigits = (value: number): string => String(value).padStart(2, "0");

export function localDay(seconds: number): string {
  const date = new Date(seconds * 1000);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** The Monday of that moment's week. */
export function localWeek(seconds: number): string {
  const date = new Date(seconds * 1000);
  return localDay(date.setDate(date.getDate() - ((date.getDay() + 6) % 7)) / 1000);
}

/** A date means its first moment for `--since` and its last for `--until`, in local time. */
function boundOf(option: "since" | "until", text: string, now: number): number {
  const [, amount, unit = ""] = /^(\d+)([hdw])$/.exec(text) ?? [];
  if (amount) return now - Number(amount) * (SECONDS[unit] ?? 0);
  const [, year = Number.NaN, month = 0, day = 0] = (/^(\d{4})-?(\d\d)-?(\d\d)$/.exec(text) ?? []).map(Number);
  const startOf = (date: number): number => new Date(year, month - 1, date).getTime() / 1000;
  const exists = localDay(startOf(day)).replaceAll("-", "") === text.replaceAll("-", "");
  if (exists) return startOf(option === "until" ? day + 1 : day);
  throw new Failure(`--${option} ${quoted(text)} is not a date. Write YYYY-MM-DD, or a span such as 12h, 7d or 4w.`, 2);
}

const holds = (text: string, part: string): boolean => text.toLowerCase().includes(part.toLowerCase());

const isAt = ({ folder, repository = folder }: ProjectFolder, origin: ReplySource): boolean =>
  isInside(folder, origin.folder) ||
  isInside(folder, origin.project) ||
  origin.project === repository ||
  origin.project === fileName(repository);

/** A folder covers the sessions in and under it. Any other text is looked for in the folders' names. */
function projectTest(wanted: string, place: ProjectFolder | undefined): (origin: ReplySource) => boolean {
  const isName = !/\/|^\.\.?$/.test(wanted);
  return (origin) =>
    (place !== undefined && isAt(place, origin)) ||
    (isName && [origin.folder, origin.project].some((path) => holds(fileName(path), wanted)));
}

/** In any case, and with or without a plugin's prefix. A style or a voice finds the pair, but a voice is not Default. */
function styleTest(typed: string): (origin: ReplySource) => boolean {
  const wanted = typed.toLowerCase().replace(/^none$/, DEFAULT);
  const isWanted = (name: string): boolean => `:${name.toLowerCase()}`.endsWith(`:${wanted}`);
  return ({ style }) => isWanted(style) || (wanted !== DEFAULT && style.split(VOICE_JOINER).some(isWanted));
}

/** `now` is in seconds since the epoch. */
export function filterOf(options: FilterOptions, now: number, place?: ProjectFolder): Filter {
  const { since, until, project, model, style, session } = options;
  const from = since === undefined ? 0 : boundOf("since", since, now);
  const to = until === undefined ? Infinity : boundOf("until", until, now);
  if (from >= to) throw new Failure("--since is later than --until. Swap them.", 2);
  return { from, to, project, model, style, session, place };
}

/** Tests all that a filter asks but the time. */
export function sourceTest({ project, place, style, model, session }: Filter): (origin: ReplySource) => boolean {
  const tests: ((origin: ReplySource) => boolean)[] = [];
  if (project) tests.push(projectTest(project, place));
  if (style) tests.push(styleTest(style));
  if (model) tests.push((origin) => holds(origin.model, model));
  if (session) tests.push((origin) => origin.session.startsWith(session));
  return (origin) => tests.every((test) => test(origin));
}
