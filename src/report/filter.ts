import { basename, resolve } from "node:path";
import { isInside } from "../disk/paths.ts";
import { realPath, statOf } from "../disk/read.ts";
import { Failure } from "../text/failure.ts";
import { quoted } from "../text/printable.ts";
import { REPLY } from "../usage/ledger.ts";
import type { Summary } from "./history.ts";

export interface FilterOptions {
  since?: string;
  until?: string;
  project?: string;
  model?: string;
}

export type Filter = (summary: Summary, row: number) => boolean;

const SECONDS: Record<string, number> = { h: 3600, d: 86_400, w: 604_800 };

const twoDigits = (value: number): string => String(value).padStart(2, "0");

export function localDay(seconds: number): string {
  const date = new Date(seconds * 1000);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** A date means its first moment for `--since` and its last for `--until`, in local time. */
function boundOf(option: "since" | "until", text: string): number {
  const [, amount, unit = ""] = /^(\d+)([hdw])$/.exec(text) ?? [];
  if (amount) return Date.now() / 1000 - Number(amount) * (SECONDS[unit] ?? 0);
  const [, year, month, day] = (/^(\d{4})-?(\d\d)-?(\d\d)$/.exec(text) ?? []).map(Number);
  const startOf = (offset: number): number =>
    new Date(year ?? Number.NaN, (month ?? 0) - 1, (day ?? 0) + offset).getTime() / 1000;
  if (localDay(startOf(0)).replaceAll("-", "") !== text.replaceAll("-", "")) {
    throw new Failure(
      `--${option} ${quoted(text)} is not a date. Write YYYY-MM-DD, or a span such as 12h, 7d or 4w.`,
      2,
    );
  }
  return startOf(option === "until" ? 1 : 0);
}

/** A folder covers the projects in and under it. Any other text is looked for in a project's folder name. */
function projectTest(wanted: string): (project: string) => boolean {
  const folder = wanted.includes("/") || statOf(wanted)?.isDirectory() ? realPath(resolve(wanted)) : undefined;
  const isName = !/\/|^\.\.?$/.test(wanted);
  return (project) =>
    (folder !== undefined && isInside(folder, project)) ||
    (isName && basename(project).toLowerCase().includes(wanted.toLowerCase()));
}

export function filterOf({ since, until, project, model }: FilterOptions): Filter | undefined {
  if (since === undefined && until === undefined && !project && !model) return undefined;
  const from = since === undefined ? 0 : boundOf("since", since);
  const to = until === undefined ? Infinity : boundOf("until", until);
  if (from >= to) throw new Failure("--since is later than --until. Swap them.", 2);
  const isProject = project ? projectTest(project) : undefined;
  return (summary, row) => {
    const time = summary.replies[row + REPLY.time] ?? 0;
    if (time < from || time >= to || isProject?.(summary.project) === false) return false;
    return (
      !model ||
      (summary.models[summary.replies[row + REPLY.model] ?? 0] ?? "").toLowerCase().includes(model.toLowerCase())
    );
  };
}
