import type { StatusInput } from "../../core/host/status-payload.ts";
import { type SessionStyle, sessionStyle } from "../../core/session/session-style.ts";
import { otherStyleIn, type Status, statusOf, styleStatusOf } from "../../core/status/status.ts";
import type { StyleTotal } from "../../core/usage/totals.ts";
import type { Context } from "../context.ts";
import { recordError } from "../disk/state.ts";
import { currentUsage, type SessionUsage } from "../history/open-session.ts";
import { forkedTranscript, sessionAt } from "../history/transcript-files.ts";
import { readEvidence, type SessionEvidence } from "../session/evidence.ts";
import { projectBaseline } from "./baseline.ts";

function readUsage(context: Context, input: StatusInput, resumed: string | undefined): SessionUsage | undefined {
  if (!input.transcript) return undefined;
  let usage = currentUsage(context, input.transcript, input.version);
  if (!usage.exists && input.hasReply !== false) {
    const parent = input.hasReply && forkedTranscript(input.transcript, resumed);
    if (!parent) return undefined;
    usage = currentUsage(context, parent, input.version);
  }
  return usage.caughtUp ? usage : undefined;
}

function decide(evidence: SessionEvidence | undefined, usage: SessionUsage | undefined): SessionStyle {
  const { loaded, given, isAltered } = usage?.record ?? {};
  // Default leaves no mark, so only a reply shows that it was sent.
  const hasRecord = usage?.hasReply || loaded || given || isAltered;
  // Before a session's first hook has ended, only the transcript shows that the hooks are there.
  const hasHooks = evidence?.hasHooks || given?.by === "hook";
  return sessionStyle({ ...evidence, hasHooks, transcript: hasRecord ? usage?.record : undefined });
}

export async function readStatus(context: Context, input: StatusInput, { withPrevious = true } = {}): Promise<Status> {
  const { transcript } = input;
  // What is known still draws where the rest cannot be read.
  const attempt = async <Result>(read: () => Result | Promise<Result>): Promise<Result | undefined> => {
    try {
      return await read();
    } catch (error) {
      return void recordError(context, "statusline", error);
    }
  };
  const session = transcript ? sessionAt(transcript).id : "";
  const evidence = await attempt(() => readEvidence(context, { ...input, session, reported: input.configured }));
  const usage = await attempt(() => readUsage(context, input, evidence?.settings.launch.flags.resume));
  const style = styleStatusOf(decide(evidence, usage), evidence?.settings);
  const previous = await attempt((): StyleTotal | undefined => {
    if (!withPrevious || !usage || !style.style || !transcript) return undefined;
    const wanted = { transcript, cwd: usage.cwd ?? input.dir, style: style.style };
    return otherStyleIn(usage, style.style) ?? projectBaseline(context, wanted);
  });
  return statusOf(input, style, evidence?.memory ?? {}, usage, previous);
}
