import { basename } from "node:path";
import { listFolder } from "../disk/read.ts";
import { stateDir } from "../disk/state.ts";
import { type Cell, type Document, fields, numeric, paragraph, table } from "../render/document.ts";
import { livePaneAt } from "../status/pane.ts";
import { SEGMENTS } from "../status/segments.ts";
import { readStatus, type Status } from "../status/status.ts";
import { displayName } from "../styles/style.ts";
import { compactCount, dollars, UNKNOWN } from "../text/numbers.ts";

export interface Pane extends Status {
  pane: string;
  socket: string;
  project: string | null;
}

export async function livePanes(): Promise<Pane[]> {
  const folder = `${stateDir()}/panes`;
  const panes: Pane[] = [];
  for (const { name } of listFolder(folder)) {
    const record = name.endsWith(".tmp") ? undefined : livePaneAt(`${folder}/${name}`);
    if (!record) continue;
    // The files, not the last statusline payload, show a switch made while the pane was idle.
    const status = await readStatus({ ...record.input, configured: undefined }, { withPrevious: false });
    panes.push({
      pane: record.pane,
      socket: record.socket,
      project: record.input.dir ?? record.input.cwd ?? null,
      ...status,
    });
  }
  return panes.sort((a, b) =>
    a.socket === b.socket ? Number(a.pane.slice(1)) - Number(b.pane.slice(1)) : a.socket < b.socket ? -1 : 1,
  );
}

export function panesDocument(panes: Pane[]): Document {
  if (panes.length === 0)
    return [paragraph("No tmux pane runs Claude Code. One shows here once it starts with onstyle installed.")];
  const sockets = [...new Set(panes.map(({ socket }) => socket))];
  const idOf = ({ pane, socket }: Pane): string =>
    sockets.length > 1 ? `${sockets.indexOf(socket) + 1}:${pane}` : pane;
  const isOdd = ({ mismatch, restored }: Pane): boolean => mismatch !== null || restored;
  const rows = panes.map((pane): Cell[] => [
    idOf(pane),
    basename(pane.project ?? UNKNOWN),
    { text: (isOdd(pane) ? "!" : "") + displayName(pane.style ?? UNKNOWN), tone: SEGMENTS.style(pane).tone },
    compactCount(pane.outputTokens),
    dollars(pane.costUsd),
  ]);
  return [
    table(
      [
        { title: "Pane" },
        { title: "Project", flexible: true },
        { title: "Style", flexible: true },
        numeric("Out"),
        numeric("Cost"),
      ],
      rows,
    ),
    fields(panes.filter(isOdd).map((pane) => [idOf(pane), SEGMENTS.style(pane).forms[0] ?? ""])),
    fields(sockets.length > 1 ? sockets.map((socket, index) => [`${index + 1}:`, socket]) : []),
  ];
}
