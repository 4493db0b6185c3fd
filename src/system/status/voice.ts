import { allDisabledBy } from "../../core/host/layers.ts";
import { isVoiceOf, joinVoices } from "../../core/host/voices.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { asRecord } from "../../core/text/json.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { currentUsage } from "../history/open-session.ts";
import { projectFolderOf, transcriptsByAge } from "../history/transcript-files.ts";
import { readVoices } from "../history/voices.ts";

/** The voice that a session here gets. We run nobody's hook, so it goes by the names of the plugins and by the hooks' commands. */
export async function voiceHere(
  context: Context,
  { layers, plugins, launch }: Resolution,
): Promise<string | undefined> {
  const voices = await readVoices(context);
  const folder = projectFolderOf(context, launch.dir);
  const own = `${folder}/${context.env.CLAUDE_CODE_SESSION_ID}.jsonl`;
  if (statOf(own)) return currentUsage(context, own, undefined, undefined, voices).voice;
  if (allDisabledBy(layers)) return undefined;

  // A session that began under today's settings shows what the hooks really print.
  const [latest] = transcriptsByAge(folder);
  const usage = latest && currentUsage(context, latest.transcript, undefined, undefined, voices);
  const changedAt = Math.max(0, ...layers.map(({ file }) => statOf(file ?? "")?.mtimeMs ?? 0));
  if (usage?.hasReply && usage.firstTime * 1000 > changedAt) return usage.voice;

  const hooks = layers.map(({ values }) => asRecord(values.hooks));
  const commands = JSON.stringify(hooks.map(({ SessionStart, UserPromptSubmit }) => [SessionStart, UserPromptSubmit]));
  const isOn = ([name, mark]: [string, string]): boolean =>
    isVoiceOf(plugins, name) || [mark, `${name}-activate`].some((text) => commands.includes(text));
  return joinVoices(Object.entries(voices).flatMap((voice) => (isOn(voice) ? voice[0] : [])));
}
