import { type Launch, readsSource, stylesOffBy, withVariables } from "../../core/host/flags.ts";
import type { Layer } from "../../core/host/layers.ts";
import { withOverlays } from "../../core/style/overlay.ts";
import { type Resolution, resolutionOf } from "../../core/style/resolve.ts";
import type { Context } from "../context.ts";
import { realPath } from "../disk/read.ts";
import { projectRoot } from "../host/repository.ts";
import { readLayer, readLayers, settingsFile } from "../host/settings.ts";
import { readCatalogue } from "./catalogue.ts";
import { readOverlays } from "./overlays.ts";
import { enabledPlugins } from "./plugins.ts";

function rootLayerOf(context: Context, launch: Launch): Layer | undefined {
  const root = readsSource(launch, "project") ? projectRoot(launch.dir) : launch.dir;
  if (root === launch.dir || root === realPath(context.home)) return undefined;
  return readLayer("project", settingsFile(context, "project", root));
}

/** Reads what Claude Code would read, and resolves it. `reported` is the setting as a running Claude Code gives it. */
export async function resolveStyle(
  context: Context,
  started: Launch,
  reported?: string,
  layers = readLayers(context, started),
): Promise<Resolution> {
  const trusted = layers.filter(({ scope }) => scope !== "project" && scope !== "local");
  const variables = Object.assign({}, ...trusted.map(({ values }) => values.env));
  const launch = { ...started, flags: withVariables(started.flags, variables) };
  const overlays = await readOverlays(context, launch);
  const plugins = stylesOffBy(launch.flags) ? [] : await enabledPlugins(context, launch, layers);
  const styles = withOverlays(await readCatalogue(context, launch, plugins), overlays);
  const found = { places: { home: context.home, cwd: context.cwd }, launch, layers, styles, overlays };
  const names = plugins.map(({ name }) => name);
  return resolutionOf({ ...found, rootLayer: rootLayerOf(context, launch), plugins: names }, reported);
}
