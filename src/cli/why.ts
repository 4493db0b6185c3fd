import { type SessionStyle, sessionStyle } from "../core/session/session-style.ts";
import type { Resolution } from "../core/style/resolve.ts";
import { explanationOf } from "../features/manage/explain.ts";
import { hasProblem, problemLists } from "../render/problems.ts";
import { whyDocument } from "../render/styles.ts";
import type { Context } from "../system/context.ts";
import { launchIn } from "../system/host/launch.ts";
import { checkedLayers } from "../system/host/settings-verdict.ts";
import { installedVersion } from "../system/programs/claude.ts";
import { readEvidence } from "../system/session/evidence.ts";
import { styleProblems } from "../system/styles/problems.ts";
import { resolveStyle } from "../system/styles/resolve.ts";
import { type Formats, present } from "./output.ts";

/** Claude Code tells the commands that it runs which session they are in, and that may have a style of its own. */
async function styleHere(context: Context, settings: Resolution): Promise<SessionStyle> {
  const session = context.env.CLAUDE_CODE_SESSION_ID;
  const own = session ? sessionStyle(await readEvidence(context, { session, cwd: context.cwd })) : undefined;
  return own && (own.source === "pin" || own.source === "transcript") ? own : sessionStyle({ settings });
}

export async function why(context: Context, formats: Formats): Promise<void> {
  const launch = launchIn(context, context.cwd, [], await installedVersion(context));
  const resolution = await resolveStyle(context, launch, undefined, await checkedLayers(context, launch));
  const explanation = explanationOf(resolution, await styleHere(context, resolution));
  const problems = styleProblems(context, resolution);
  const data = { ...explanation, ...problemLists(problems) };
  present(context, formats, data, () => whyDocument(resolution, explanation, problems));
  if (hasProblem(problems)) process.exitCode = 1;
}
