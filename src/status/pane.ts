import { hostPid, startOf } from "../claude/process.ts";
import type { StatusInput } from "../claude/status-payload.ts";
import { hostVersion } from "../claude/versions.ts";
import { realPath } from "../disk/read.ts";
import { readState, statePath, writeState } from "../disk/state.ts";
import { shortHash } from "../text/hash.ts";

/** The Claude Code last seen in a tmux pane. */
export interface PaneRecord {
  pane: string;
  socket: string;
  started: string;
  input: StatusInput & { pid: number };
}

/** Pane ids repeat between tmux servers; sockets do not. */
function serverSocket(): string {
  const fromTmux = process.env.TMUX?.replace(/,\d+,-?\d+$/, "");
  return realPath(fromTmux || `${process.env.TMUX_TMPDIR || "/tmp"}/tmux-${process.getuid?.()}/default`);
}

const panePath = (socket: string, pane: string): string => statePath("panes", `${shortHash(socket)}-${pane.slice(1)}`);

export const isPaneId = (text: string): boolean => /^%\d+$/.test(text);

export function notePane(input: StatusInput): void {
  const { TMUX, TMUX_PANE: pane = "", CLAUDE_CODE_ENTRYPOINT: entrypoint = "cli", CLAUDE_PROJECT_DIR } = process.env;
  const pid = hostPid();
  // A `claude -p` that a tool call starts inherits the pane, and must not take it over.
  if (!TMUX || !isPaneId(pane) || !pid || entrypoint !== "cli") return;
  const started = startOf(pid);
  if (!started) return;
  const socket = serverSocket();
  const record: PaneRecord = {
    pane,
    socket,
    started,
    input: { dir: CLAUDE_PROJECT_DIR, version: hostVersion(), ...input, pid },
  };
  const path = panePath(socket, pane);
  if (JSON.stringify(readState(path)) !== JSON.stringify(record)) writeState(path, record);
}

export function livePaneAt(path: string): PaneRecord | undefined {
  const record = readState<PaneRecord>(path);
  return record && startOf(record.input.pid) === record.started ? record : undefined;
}

export const livePane = (pane: string): PaneRecord | undefined =>
  isPaneId(pane) ? livePaneAt(panePath(serverSocket(), pane)) : undefined;
