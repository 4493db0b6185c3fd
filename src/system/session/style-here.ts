import { type SessionStyle, sessionStyle } from "../../core/session/session-style.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import type { Context } from "../context.ts";
import { readEvidence } from "./evidence.ts";

/** Claude Code tells the commands that it runs which session they are in, and that may have a style of its own. */
export async function styleHere(context: Context, settings: Resolution): Promise<SessionStyle> {
  const session = context.env.CLAUDE_CODE_SESSION_ID;
  const own = session ? sessionStyle(await readEvidence(context, { session, cwd: context.cwd })) : undefined;
  return own && (own.source === "pin" || own.source === "transcript") ? own : sessionStyle({ settings });
}
