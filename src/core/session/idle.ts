import { writtenReminder } from "../style/overlay.ts";
import type { Resolution } from "../style/resolve.ts";
import { isPublished, type Kind, kindOf } from "../style/rules.ts";
import type { Style } from "../style/style.ts";
import { EDITING_TOOLS } from "../written/call.ts";
import type { Evidence, SessionStyle } from "./session-style.ts";
import type { SessionEvent } from "./step.ts";

/** A hook with work after some tools is still idle after the others. */
const forTools = (entry: string, tools: string[]): string[] => tools.map((tool) => `${entry}/${tool}`);

function idleBeforeTools(guardsWrites: boolean, checksCommands: boolean): string[] {
  if (guardsWrites) return [];
  return checksCommands ? forTools("pre-tool-use", EDITING_TOOLS) : ["pre-tool-use"];
}

function idleAfterTools(guardsWrites: boolean, checksEdits: boolean): string[] {
  if (guardsWrites) return checksEdits ? [] : forTools("post-tool-use", EDITING_TOOLS);
  return checksEdits ? forTools("post-tool-use", ["Read", "ExitPlanMode"]) : ["post-tool-use"];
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
  const kindsIn = (some: typeof styles): Kind[] => some.flatMap((style) => style?.rules?.written?.map(kindOf) ?? []);
  const written = kindsIn(styles);
  // A new session has no pin, and a single prompt leaves no time for one.
  const sparesMod = event.kind === "start" && event.source === "startup" && prints && !isSteered && !settingsUnderRun;
  return [
    ...(sparesMod && !settings.styles.some(writtenReminder) ? ["mod-wanted"] : []),
    ...idleBeforeTools(mayGuard, kindsIn(possibleStyles(isConfirmedThisTurn)).some(isPublished)),
    ...idleAfterTools(mayGuard, !written.every(isPublished)),
    ...(styles.some((style) => style?.rules?.reply.length) ? [] : ["stop"]),
    ...(written.length > 0 || styles.some((style) => style?.subagents) ? [] : ["subagent-start"]),
  ];
}
