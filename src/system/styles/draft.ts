import { utimesSync } from "node:fs";
import { factsOf } from "../../core/style/facts.ts";
import { DRAFT_PLUGIN } from "../../core/style/style.ts";
import type { Context } from "../context.ts";
import { statePath } from "../disk/state.ts";
import { writePrivate } from "../disk/write.ts";
import type { StyleFile } from "./first-read.ts";

/** How to make one `claude` load a style: the setting, and any plugin folder that carries its file. */
export interface Selection {
  name: string;
  pluginDir?: string;
}

/** A plugin folder is the one way to hand `claude` a style file that is not installed. */
export function asDraft(context: Context, { style, text }: StyleFile): Selection {
  const pluginDir = statePath(context, "copies", `${style.file} ${text}`);
  const fileName = (style.file ?? "").replace(/^.*\/|\.(md|markdown)$/gi, "");
  writePrivate(`${pluginDir}/.claude-plugin/plugin.json`, JSON.stringify({ name: DRAFT_PLUGIN }));
  writePrivate(`${pluginDir}/output-styles/${fileName}.md`, text);
  // The state sweep goes by the folder's own time.
  utimesSync(pluginDir, new Date(), new Date());
  return { name: `${DRAFT_PLUGIN}:${factsOf(`${fileName}.md`, text).name}`, pluginDir };
}

export const pluginArguments = ({ pluginDir }: Selection): string[] => (pluginDir ? ["--plugin-dir", pluginDir] : []);
