import { type Layer, managedLayers } from "../../core/host/layers.ts";
import { asRecord } from "../../core/text/json.ts";
import type { Context } from "../context.ts";
import { listFolder, statOf } from "../disk/read.ts";
import { readHostRecord } from "./plugins.ts";

const PROFILES = "/Library/Managed Preferences";

/** Where managed settings may come from that are in no file that we read. */
export function unseenPolicy(context: Context): string | undefined {
  const folders = [PROFILES, ...listFolder(PROFILES).map(({ name }) => `${PROFILES}/${name}`)];
  if (folders.some((folder) => statOf(`${folder}/com.anthropic.claudecode.plist`))) return "an MDM profile";
  const plan = String(asRecord(readHostRecord(context).oauthAccount).organizationType);
  const isServed = statOf(`${context.configDir}/remote-settings.json`) || /team|enterprise/.test(plan);
  return isServed ? "your organisation's server" : undefined;
}

/** Whether an administrator's settings apply, from a file or from somewhere that we cannot read. */
export const isManaged = (context: Context, layers: Layer[]): boolean =>
  managedLayers(layers).length > 0 || unseenPolicy(context) !== undefined;
