import { lstatSync } from "node:fs";
import { settingsCommand } from "../claude/registration.ts";
import { configDir, homeDir } from "../disk/paths.ts";
import { readText, statOf } from "../disk/read.ts";
import { type Edit, readForEdit } from "../install/safe-edit.ts";
import { TMUX_COLUMNS } from "../status/tmux-segment.ts";
import { Failure } from "../text/failure.ts";

export const HISTORY_LIMIT = 20_000;
/** What goes in front of the user's own status-right, and the room that it needs. */
export const IN_BAR = "#{E:@onstyle} ";
export const ROOM = TMUX_COLUMNS + 1;

const BEGIN = "# >>> onstyle >>>";
const END = "# <<< onstyle <<<";
const HISTORY_LINE = `if -F '#{e|<:#{history-limit},${HISTORY_LIMIT}}' 'set -g history-limit ${HISTORY_LIMIT}'`;

const tmuxWord = (text: string): string => `'${text.replaceAll("'", `'"'"'`)}'`;

/** Safe to source again: it adds itself to the bar only where it is missing. */
export function blockFor(raisesHistory: boolean): string {
  // A tmux server need not have the environment of the shell that ran the set-up.
  const isMoved = configDir() !== `${homeDir()}/.claude`;
  const job = `#(${isMoved ? "export CLAUDE_CONFIG_DIR=#{q:@onstyle-config}; " : ""}${settingsCommand("tmux-status #{pane_id}")})`;
  return [
    BEGIN,
    "# Written by `onstyle tmux setup`, removed by `onstyle uninstall`. Keep it after your own status-right.",
    ...(isMoved ? [`set -g @onstyle-config ${tmuxWord(configDir())}`] : []),
    `set -g @onstyle ${tmuxWord(job)}`,
    "if -F '#{m:*@onstyle*,#{status-right}}' '' {",
    `  set -gF status-right '#${IN_BAR}#{status-right}'`,
    "}",
    "if -F '#{!=:#{status-right-length},#{@onstyle-length}}' {",
    `  set -gF status-right-length '#{e|+:#{status-right-length},${ROOM}}'`,
    "  set -gF @onstyle-length '#{status-right-length}'",
    "}",
    ...(raisesHistory ? [HISTORY_LINE] : []),
    END,
  ].join("\n");
}

/** The file that has our block, else the last one that tmux loads. */
export function configFile(): string {
  const homeFile = `${homeDir()}/.tmux.conf`;
  const folders = [process.env.XDG_CONFIG_HOME, `${homeDir()}/.config`].filter(Boolean);
  const files = [homeFile, ...folders.map((folder) => `${folder}/tmux/tmux.conf`)].filter((file) => statOf(file));
  return files.find((file) => readText(file)?.includes(BEGIN)) ?? files.at(-1) ?? homeFile;
}

function split(file: string, text: string): [before: string, block: string, after: string] | undefined {
  const start = text.indexOf(BEGIN);
  const end = text.indexOf(END, start);
  if (start < 0) return undefined;
  if (end < 0)
    throw new Failure(
      `${file} has "${BEGIN}" and no "${END}" after it. It was left untouched; put that line back, or delete the block.`,
    );
  return [text.slice(0, start), text.slice(start, end + END.length), text.slice(end + END.length)];
}

export const raisesHistory = (file: string): boolean =>
  split(file, readText(file) ?? "")?.[1].includes(HISTORY_LINE) ?? false;

export function configuredHistoryLimit(file: string): number | undefined {
  const value = [
    ...(readText(file) ?? "").matchAll(/^\s*set(?:-option)?\s+(?:-\w+\s+)*history-limit\s+["']?(\d+)/gm),
  ].at(-1)?.[1];
  return value ? Number(value) : undefined;
}

export function withBlock(file: string, block: string): Edit {
  const before = readForEdit(file);
  const text = before ?? "";
  const parts = split(file, text);
  // The file keeps its own last line end, or the lack of one, which makes removal exact.
  const appended = text === "" || text.endsWith("\n") ? `${text}${block}\n` : `${text}\n${block}`;
  return { file, before, after: parts ? parts[0] + block + parts[2] : appended };
}

export function withoutBlock(): Edit | undefined {
  const file = configFile();
  if (!readText(file)?.includes(BEGIN)) return undefined;
  const before = readForEdit(file);
  const [head = "", , tail = ""] = split(file, before ?? "") ?? [];
  const after = tail === "" ? head.replace(/\n$/, "") : head + tail.replace(/^\r?\n/, "");
  return { file, before, after: after === "" && !lstatSync(file).isSymbolicLink() ? null : after };
}
