import { isInFile, isMessage, isPublished, type Kind } from "../checks/kinds.ts";
import { SHELL_TOOLS } from "../shell/signs.ts";
import { writtenReminder } from "../style/overlay.ts";
import type { Resolution } from "../style/resolve.ts";
import { kindsUnder, textRulesOf } from "../style/rules.ts";
import type { Style } from "../style/style.ts";
import { EDITING_TOOLS } from "../written/call.ts";
import type { SessionEvent } from "./events.ts";
import type { Evidence, SessionStyle } from "./session-style.ts";

/** A hook with work after some tools is still idle after the others. */
const forTools = (entry: string, tools: string[]): string[] => tools.map((tool) => `${entry}/${tool}`);

function idleBeforeTools(guardsWrites: boolean, checksCommands: boolean): string[] {
  if (guardsWrites) return [];
  return checksCommands ? forTools("pre-tool-use", EDITING_TOOLS) : ["pre-tool-use"];
}

function idleAfterTools(guardsWrites: boolean, checksFiles: boolean): string[] {
  if (checksFiles) return guardsWrites ? [] : forTools("post-tool-use", ["Read", "ExitPlanMode"]);
  const afterSuccess = guardsWrites ? forTools("post-tool-use", [...EDITING_TOOLS, ...SHELL_TOOLS]) : ["post-tool-use"];
  return [...afterSuccess, "post-tool-use-failure"];
}

/**
 * The hooks that have nothing to do for as long as the files that we read stay as they are, each as ENTRY or ENTRY/TOOL.
 * `isTurnWitnessed` says that the transcript shows the style of the latest turn, which was sent under these settings.
 */
export function idleEntries(
  event: SessionEvent,
  { settings, processMemory, settingsUnderRun }: Evidence & { settings: Resolution },
  { style, next }: SessionStyle,
  isTurnWitnessed: boolean,
): string[] {
  const { isSteered, prints } = settings.launch.flags;
  // Until the transcript confirms which style the session has, any style may turn out to be the one.
  const possibleStyles = (isConfirmed: boolean): (Style | undefined)[] => [
    style,
    settings.style,
    ...(isConfirmed || next.by === "mod" ? [] : settings.styles),
  ];
  const isConfirmedThisTurn = isTurnWitnessed && event.kind !== "start" && event.kind !== "prompt";
  const wasConfirmedEarlier = processMemory?.witnessed !== undefined && !isSteered;

  // A write cannot be taken back, so for its rules only this turn's word will do.
  const mayGuard = possibleStyles(isConfirmedThisTurn).some((style) => style?.rules?.write.length);
  const styles = possibleStyles(isConfirmedThisTurn || wasConfirmedEarlier);
  const kindsIn = (some: typeof styles): Kind[] => some.flatMap((style) => kindsUnder(textRulesOf(style?.rules)));
  const kinds = kindsIn(styles);
  // A new session has no pin, and a single prompt leaves no time for one.
  const sparesMod = event.kind === "start" && event.source === "startup" && prints && !isSteered && !settingsUnderRun;
  return [
    ...(sparesMod && !settings.styles.some(writtenReminder) ? ["mod-wanted"] : []),
    ...idleBeforeTools(mayGuard, kindsIn(possibleStyles(isConfirmedThisTurn)).some(isPublished)),
    ...idleAfterTools(mayGuard, kinds.some(isInFile)),
    ...(kinds.length > 0 ? [] : ["stop"]),
    ...(kinds.includes("narration") ? [] : ["post-tool-batch"]),
    ...(!kinds.every(isMessage) || styles.some((style) => style?.subagents) ? [] : ["subagent-start"]),
  ];
}
