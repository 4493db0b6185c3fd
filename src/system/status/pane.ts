import type { StatusInput } from "../../core/host/statusline.ts";
import { hostVersion } from "../../core/host/versions.ts";
import { shortHash } from "../../core/text/hash.ts";
import { shellWord } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { realPath, recordingPaths, statOf } from "../disk/read.ts";
import { readState, statePath, writeStateIfChanged } from "../disk/state.ts";
import { hostPid } from "../host/launch.ts";
import { machineKey, startOf } from "../platform.ts";
import { writeWatching } from "../session/idle-file.ts";

/** The Claude Code last seen in a tmux pane. */
export interface PaneRecord {
  pane: string;
  socket: string;
  started: string;
  input: StatusInput & { pid: number };
}

/** Pane ids repeat between tmux servers; on one machine, sockets do not. */
function serverSocket(context: Context): string {
  const fromTmux = context.env.TMUX?.replace(/,\d+,-?\d+$/, "");
  return realPath(fromTmux || `${context.env.TMUX_TMPDIR || "/tmp"}/tmux-${process.getuid?.()}/default`);
}

const panePath = (context: Context, socket: string, pane: string): string =>
  statePath(context, "panes", `${machineKey()}-${shortHash(socket)}-${pane.slice(1)}`);

export const isPaneId = (text: string): boolean => /^%\d+$/.test(text);

export function notePane(context: Context, input: StatusInput): void {
  const { TMUX, TMUX_PANE: pane = "", CLAUDE_CODE_ENTRYPOINT: entrypoint = "cli", CLAUDE_PROJECT_DIR } = context.env;
  const pid = hostPid(context);
  // A `claude -p` that a tool call starts inherits the pane, and must not take it over.
  if (!TMUX || !isPaneId(pane) || !pid || entrypoint !== "cli") return;
  const started = startOf(pid);
  if (!started) return;
  const socket = serverSocket(context);
  const record: PaneRecord = {
    pane,
    socket,
    started,
    input: { ...input, dir: input.dir ?? CLAUDE_PROJECT_DIR, version: input.version ?? hostVersion(context), pid },
  };
  writeStateIfChanged(context, panePath(context, socket, pane), record);
}

export function livePaneAt(path: string): PaneRecord | undefined {
  const record = path.includes(`/${machineKey()}-`) ? readState<PaneRecord>(path) : undefined;
  return record && startOf(record.input.pid) === record.started ? record : undefined;
}

export const livePane = (context: Context, pane: string): PaneRecord | undefined =>
  isPaneId(pane) ? livePaneAt(panePath(context, serverSocket(context), pane)) : undefined;

/** Of the Claude Code that was last in the pane that we run in, whether or not it has ended. */
export function lastTranscriptInPane(context: Context): string | undefined {
  const { TMUX, TMUX_PANE: pane = "" } = context.env;
  if (!TMUX || !isPaneId(pane)) return undefined;
  return readState<PaneRecord>(panePath(context, serverSocket(context), pane))?.input.transcript;
}

interface Bar {
  text: string;
  /** Of the Claude Code that it speaks of. */
  pid?: number;
}

/** Draws a pane's segment, and lets the launcher print it again with no Node until something that it rests on changes. */
export async function keepingBar(context: Context, pane: string, draw: () => Promise<Bar>): Promise<string> {
  const now = Date.now();
  const [{ text, pid }, paths] = await recordingPaths(() => {
    // An upgrade may draw it otherwise.
    statOf(`${context.ownDir}/current/run`);
    return draw();
  });
  const server = context.env.TMUX?.replace(/,[^,]*$/, "");
  if (!server || !isPaneId(pane)) return text;
  const conditions = [
    `[ "\${TMUX%,*} $*" = ${shellWord([server, ...context.args].join(" "))} ]`,
    ...(pid ? [`kill -0 ${pid}`] : []),
  ];
  const answer = text ? `printf '%s\\n' ${shellWord(text)}` : ":";
  const path = statePath(context, "idle", `bar-${server.split(",").at(-1)}-${pane.slice(1)}`);
  // A scan that has more to read has just written its history, which fails these tests at once.
  writeWatching(context, path, paths, now, (tests) => `${[...conditions, ...tests, answer].join(" &&\n")} && exit 0\n`);
  return text;
}
