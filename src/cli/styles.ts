import type { FileScope } from "../core/host/layers.ts";
import { unshadowed } from "../core/style/names.ts";
import type { Resolution } from "../core/style/resolve.ts";
import { DEFAULT, displayName } from "../core/style/style.ts";
import { withVoice } from "../core/style/voiced.ts";
import { Failure } from "../core/text/failure.ts";
import { printable } from "../core/text/printable.ts";
import { truncate } from "../core/text/width.ts";
import { describeStyle, explanationOf, listingOf } from "../features/manage/describe.ts";
import { chooseStyle } from "../features/manage/use.ts";
import { overviewOf } from "../features/status/overview.ts";
import { hasProblem, problemLists } from "../render/document.ts";
import { overviewDocument } from "../render/overview.ts";
import { choiceDocument, listDocument, showDocument, whyDocument } from "../render/styles.ts";
import type { Context } from "../system/context.ts";
import { launchIn } from "../system/host/launch.ts";
import { checkedLayers } from "../system/host/settings-verdict.ts";
import { installedVersion } from "../system/programs/run.ts";
import { styleHere } from "../system/session/style-here.ts";
import { voiceHere } from "../system/status/voice.ts";
import { resolveHere } from "../system/styles/find.ts";
import { styleProblems } from "../system/styles/problems.ts";
import { personalOverlayFile, resolveStyle } from "../system/styles/resolve.ts";
import { starterNames } from "../system/styles/starters.ts";
import { canAsk, type Formats, loadPrompts, present } from "./output.ts";

export async function list(context: Context, formats: Formats): Promise<void> {
  const resolution = await resolveHere(context);
  const [styles, starters] = [listingOf(resolution), starterNames(context)];
  present(context, formats, { styles, starters }, () => listDocument(resolution, styles, starters));
}

export async function showStyle(context: Context, typed: string | undefined, formats: Formats): Promise<void> {
  const shown = await describeStyle(context, typed);
  present(context, formats, shown, () => showDocument(context, shown, personalOverlayFile(context)));
}

/** With Claude Code's own word on which settings files it ignores. */
async function resolveChecked(context: Context): Promise<Resolution> {
  const launch = launchIn(context, context.cwd, [], await installedVersion(context));
  return resolveStyle(context, launch, undefined, await checkedLayers(context, launch));
}

export async function why(context: Context, formats: Formats): Promise<void> {
  const resolution = await resolveChecked(context);
  const explanation = explanationOf(resolution, await styleHere(context, resolution));
  const problems = styleProblems(context, resolution);
  const voice = (await voiceHere(context, resolution)) ?? null;
  const shown = { ...explanation, style: withVoice(explanation.style, voice) };
  const data = { ...explanation, voice, ...problemLists(problems) };
  present(context, formats, data, () => whyDocument(resolution, shown, problems));
  if (hasProblem(problems)) process.exitCode = 1;
}

export async function overview(context: Context, formats: Formats): Promise<void> {
  const resolution = await resolveChecked(context);
  const state = await overviewOf(context, resolution, await styleHere(context, resolution));
  const { problems } = problemLists(state.problems);
  const voice = (await voiceHere(context, resolution)) ?? null;
  present(context, formats, { ...state, voice, problems }, () =>
    overviewDocument({ ...state, style: withVoice(state.style, voice) }),
  );
}

async function pickStyle(context: Context, { styles, style }: Resolution, { json }: Formats): Promise<string> {
  if (json || !canAsk()) throw new Failure("No style was named. Run: onstyle use NAME. `onstyle list` shows them.", 2);
  const choices = [
    { name: DEFAULT, description: "No output style" },
    ...unshadowed(styles).filter(({ name }) => name !== DEFAULT),
  ].map(({ name, description }) => ({
    value: name,
    label: printable(displayName(name)),
    hint: truncate(printable(description), 50),
  }));
  return (await loadPrompts(context)).pick("Output style", choices, style?.name ?? DEFAULT);
}

export async function use(
  context: Context,
  typed: string | undefined,
  options: Formats & { scope?: FileScope; unset?: boolean },
): Promise<void> {
  if (options.unset && typed !== undefined) throw new Failure("--unset takes no name. Give one or the other.", 2);
  const before = await resolveHere(context);
  const wanted = options.unset ? undefined : (typed ?? (await pickStyle(context, before, options)));
  const choice = await chooseStyle(context, before, wanted, options.scope);
  present(context, options, choice, () => choiceDocument(context, choice));
}
