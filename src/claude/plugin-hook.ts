import { statOf } from "../disk/read.ts";
import { runningLaunch } from "./launch.ts";
import { type HookEvent, launcherPath, ourHooksIn } from "./registration.ts";
import { readLayers } from "./settings.ts";

/** Claude Code runs a plugin's hook beside the same hook from settings, so the plugin's copy stands back. */
export function runsFromSettings(event: HookEvent, cwd: string | undefined): boolean {
  if (!statOf(launcherPath())) return false;
  const layers = readLayers(runningLaunch({ cwd }));
  const managedOnly = layers.some((layer) => layer.scope === "managed" && layer.values.allowManagedHooksOnly === true);
  return layers.some(
    (layer) => (!managedOnly || layer.scope === "managed") && ourHooksIn(layer.values, event).length > 0,
  );
}
