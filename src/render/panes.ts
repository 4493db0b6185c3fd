import { followedFigure } from "../core/session/tally.ts";
import { SEGMENTS } from "../core/status/line.ts";
import { displayName } from "../core/style/style.ts";
import { withVoice } from "../core/style/voiced.ts";
import { atLeast, compactCount, dollars, UNKNOWN } from "../core/text/numbers.ts";
import { fileName } from "../core/text/path.ts";
import type { Pane } from "../features/tmux/tmux.ts";
import { type Cell, type Column, type Document, fields, numeric, paragraph, table } from "./document.ts";

const isOdd = ({ mismatch, restored, edited, rulesMistyped }: Pane): boolean =>
  mismatch !== null || (restored && !edited) || rulesMistyped;

/** A column is left out where no pane has anything for it. */
const COLUMNS: [Column, (pane: Pane) => Cell][] = [
  [{ title: "Project", flexible: true }, ({ project }) => fileName(project ?? UNKNOWN)],
  [
    { title: "Style", flexible: true },
    (pane) => ({
      text: (isOdd(pane) ? "!" : "") + displayName(withVoice(pane.style ?? UNKNOWN, pane.voice)),
      tone: SEGMENTS.style(pane).tone,
    }),
  ],
  [{ title: "Pin" }, ({ pinned }) => (pinned ? "yes" : "")],
  [numeric("Followed"), ({ followed: rate }) => (rate ? followedFigure(rate) : "")],
  [numeric("Out"), ({ outputTokens, lowerBound }) => atLeast(lowerBound, compactCount(outputTokens))],
  [numeric("Cost"), ({ costUsd }) => (costUsd === null ? "" : dollars(costUsd))],
];

export function panesDocument(panes: Pane[]): Document {
  if (panes.length === 0)
    return [paragraph("No tmux pane runs Claude Code. One shows here once it starts with onstyle installed.")];
  const sockets = [...new Set(panes.map(({ socket }) => socket))];
  const placeOf = ({ pane, target, socket }: Pane): string =>
    (sockets.length > 1 ? `[${sockets.indexOf(socket) + 1}] ` : "") + (target ?? pane);
  const shown = COLUMNS.filter(([, cell]) => panes.some((pane) => cell(pane) !== ""));
  return [
    table(
      [{ title: "Pane", keepEnd: true }, ...shown.map(([column]) => column)],
      panes.map((pane) => [placeOf(pane), ...shown.map(([, cell]) => cell(pane))]),
    ),
    fields(panes.filter(isOdd).map((pane) => [placeOf(pane), SEGMENTS.style(pane).forms[0] ?? ""])),
    fields(sockets.length > 1 ? sockets.map((socket, index) => [`[${index + 1}]`, socket]) : []),
  ];
}
