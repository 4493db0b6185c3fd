import { settingsCommand } from "../host/registration.ts";
import { TMUX_COLUMNS } from "../status/line.ts";
import { Failure } from "../text/failure.ts";

// Our block in the text of a tmux config.

export const HISTORY_LIMIT = 20_000;

/** The columns that the segment adds to the bar. */
const ROOM = TMUX_COLUMNS + 1;
const JOB = settingsCommand("tmux-status #{pane_id}");
/**
 * Where the bar is too narrow, tmux cuts its right side from the left, which is where the style's name is.
 * There the name stands alone at the right, and the rest of that side moves to the centre, which is cut first.
 */
const SEGMENT =
  "#{?#{e|<:#{client_width},80},#{?#{E:@onstyle-job}, #{s/ [|] .*//:#{E:@onstyle-job}}#[align=centre],},#{E:@onstyle-job}}";
const BEGIN = "# >>> onstyle >>>";
const END = "# <<< onstyle <<<";
const HISTORY_LINE = `if -F '#{e|<:#{history-limit},${HISTORY_LIMIT}}' 'set -g history-limit ${HISTORY_LIMIT}'`;
/** A theme may set the bar after our block is read: while tmux starts, or at any time later. The index is ours. */
const HOOKS = ["session-created[731]", "after-set-option[731]"];

const tmuxWord = (text: string): string => `'${text.replaceAll("'", `'"'"'`)}'`;

/**
 * A format gives a session's own value before the global one, which must not be overwritten with it.
 * `set -o` takes only where the session has none.
 */
const whereGlobal = (option: string, commands: string): string =>
  `set -oq ${option} 731; if -F '#{==:#{${option}},731}' { set -u ${option}; ${commands} }`;

const lengthBy = (sign: "+" | "-"): string =>
  whereGlobal(
    "status-right-length",
    `set -gF status-right-length '#{e|${sign}:#{status-right-length},${ROOM}}'; set -gF @onstyle-length '#{status-right-length}'`,
  );

/**
 * Safe to source again: the hooks add the segment only where it is missing. Setting `@onstyle` runs them in a live server.
 * `configDir` is Claude Code's folder where it is not the usual one: a server need not have the user's environment.
 */
export function blockFor(configDir: string | undefined, raisesHistory: boolean): string {
  const seat = [
    `  if -F '#{m:*@onstyle*,#{status-right}}' '' { ${whereGlobal("status-right", "set -gF status-right '##{E:@onstyle} #{status-right}'")} }`,
    // A length of 0 is no limit.
    `  if -F '#{&&:#{status-right-length},#{!=:#{status-right-length},#{@onstyle-length}}}' { ${lengthBy("+")} }`,
  ];
  return [
    BEGIN,
    "# Written by 'onstyle tmux setup', removed by 'onstyle uninstall'.",
    ...HOOKS.flatMap((hook) => [`set-hook -g ${hook} {`, ...seat, "}"]),
    ...(configDir ? [`set -g @onstyle-config ${tmuxWord(configDir)}`] : []),
    `set -g @onstyle-job ${tmuxWord(`#(${configDir ? "export CLAUDE_CONFIG_DIR=#{q:@onstyle-config}; " : ""}${JOB})`)}`,
    `set -g @onstyle ${tmuxWord(SEGMENT)}`,
    ...(raisesHistory ? [HISTORY_LINE] : []),
    END,
  ].join("\n");
}

/** Undoes the block in a running server. The bar never leaves tmux, as 3.4 prints `$HOME` with a backslash. */
export const REMOVAL = [
  ...HOOKS.map((hook) => `set-hook -gu ${hook}`),
  whereGlobal("status-right", "set -gF status-right '#{s/..E.@onstyle. //:status-right}'"),
  `if -F '#{==:#{status-right-length},#{@onstyle-length}}' { ${lengthBy("-")} }`,
  ...["@onstyle", "@onstyle-job", "@onstyle-config", "@onstyle-length"].map((name) => `set -gqu ${name}`),
].join("\n");

export const hasBlock = (text: string): boolean => text.includes(BEGIN);

export const raisesHistory = (text: string): boolean => text.includes(HISTORY_LINE);

export const historyLimitIn = (text: string): number =>
  Number([...text.matchAll(/^\s*set(?:-option)?\s+(?:-\w+\s+)*history-limit\s+["']?(\d+)/gm)].at(-1)?.[1] ?? 0);

/** oh-my-tmux's files are shell scripts too, in which tmux's commands sit inside a here-document. */
export const hereDocumentEnd = (text: string): number =>
  /^# .*<< ?'?EOF/.test(text) ? text.search(/^# EOF\r?$/m) : -1;

function split(file: string, text: string): [head: string, tail: string] {
  const start = text.indexOf(BEGIN);
  const end = text.indexOf(END, start);
  if (end < 0)
    throw new Failure(
      `${file} has "${BEGIN}" and no "${END}" after it. It was left untouched; put that line back, or delete the block.`,
    );
  return [text.slice(0, start), text.slice(end + END.length)];
}

export function withoutBlock(file: string, text: string): string {
  if (!hasBlock(text)) return text;
  const [head, tail] = split(file, text);
  return tail === "" ? head.replace(/\n$/, "") : head + tail.replace(/^\r?\n/, "");
}

export function withBlock(file: string, text: string, block: string): string {
  const rest = withoutBlock(file, text);
  const end = hereDocumentEnd(rest);
  if (end >= 0) return `${rest.slice(0, end)}${block}\n${rest.slice(end)}`;
  if (hasBlock(text)) return split(file, text).join(block);
  // The file keeps its own last line end, or the lack of one, which makes removal exact.
  return text === "" || text.endsWith("\n") ? `${text}${block}\n` : `${text}\n${block}`;
}
