import { writtenReminder } from "../style/overlay.ts";
import type { Resolution } from "../style/resolve.ts";
import { isPublished, type Kind, kindOf } from "../style/rules.ts";
import type { Style } from "../style/style.ts";
import type { Evidence, SessionStyle } from "./session-style.ts";
import type { SessionEvent } from "./step.ts";

/**
 * The hooks that have nothing to do for as long as the files that we read stay as they are.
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
    ...(mayGuard || kindsIn(possibleStyles(isConfirmedThisTurn)).some(isPublished) ? [] : ["pre-tool-use"]),
    ...(mayGuard || !written.every(isPublished) ? [] : ["post-tool-use"]),
    ...(styles.some((style) => style?.rules?.reply.length) ? [] : ["stop"]),
    ...(written.length > 0 || styles.some((style) => style?.subagents) ? [] : ["subagent-start"]),
  ];
}
