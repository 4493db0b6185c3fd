import { type Launch, readsSource, stylesOffBy, withVariables } from "../../core/host/flags.ts";
import type { Layer } from "../../core/host/layers.ts";
import { has } from "../../core/host/versions.ts";
import { asShared, type Overlay, withOverlays } from "../../core/style/overlay.ts";
import { type Resolution, resolutionOf } from "../../core/style/resolve.ts";
import {
  asBody,
  baseName,
  builtInStyles,
  MAX_STYLE_BYTES,
  type Origin,
  type Style,
  type StyleFacts,
} from "../../core/style/style.ts";
import type { Context } from "../context.ts";
import { readText, realPath, statOf } from "../disk/read.ts";
import { projectRoot } from "../host/repository.ts";
import { readLayer, readLayers, settingsFile } from "../host/settings.ts";
import { filesUnder, foundFile, styleFolders } from "./folders.ts";
import { parsedOnce } from "./parsed.ts";
import { enabledPlugins, type Plugin } from "./plugins.ts";

async function stylesUnder(context: Context, folder: string, origin: Origin, version?: string): Promise<Style[]> {
  // In a plugin, .MD loads too and symlinks do not.
  const extension = origin === "plugin" ? /\.md$/i : /\.md$/;
  const files = filesUnder(folder, { followLinks: origin !== "plugin" }).filter(
    ({ path, size }) => extension.test(path) && size <= MAX_STYLE_BYTES,
  );
  const found = await parsedOnce<StyleFacts & { file: string }>(context, folder, files, async (path, before) =>
    (await import("./first-read.ts")).factsAt(path, before),
  );
  return found.map((facts): Style => {
    const rules = origin === "project" ? asShared(facts.rules) : facts.rules;
    if (!facts.fragile || has(version, "tolerantHeaders")) return { ...facts, rules, origin };
    const { file, hash, bodyAt, bodyLength } = facts;
    return {
      name: baseName(file),
      description: "",
      damage: { kind: "old-host" },
      file,
      hash,
      bodyAt,
      bodyLength,
      origin,
    };
  });
}

/** Every style that Claude Code finds, lowest priority first: the last of a name wins. */
async function readCatalogue(context: Context, launch: Launch, plugins: Plugin[]): Promise<Style[]> {
  if (launch.flags.bare) return [];
  const styles = [...builtInStyles(launch.version)];
  if (launch.flags.safeMode) return styles;
  for (const plugin of plugins) {
    for (const path of plugin.stylePaths) {
      const found = await stylesUnder(context, path, "plugin", launch.version);
      styles.push(...found.map((style) => ({ ...style, name: `${plugin.name}:${style.name}` })));
    }
  }
  for (const { path, origin } of styleFolders(context, launch))
    styles.push(...(await stylesUnder(context, path, origin, launch.version)));
  return styles;
}

/** Empty for a built-in, whose text is Claude Code's own. */
export const bodyOf = ({ file, bodyAt }: Style): string =>
  file ? asBody((readText(file, MAX_STYLE_BYTES) ?? "").slice(bodyAt)) : "";

export const personalOverlayFile = (context: Context): string => `${context.configDir}/onstyle.yaml`;

export const sharedOverlayFile = ({ dir }: Launch): string => `${projectRoot(dir)}/.claude/onstyle.yaml`;

export async function readOverlay(context: Context, file: string): Promise<Overlay | undefined> {
  const stats = statOf(file);
  if (!stats) return undefined;
  const [overlay] = await parsedOnce<Overlay>(context, file, [foundFile(file, stats)], async (_, before) =>
    (await import("./overlay-read.ts")).overlayAt(file, before),
  );
  return (
    overlay ?? {
      file,
      entries: [],
      voices: {},
      errors: ["nothing can be used: it is not a readable file of up to 1 MiB"],
    }
  );
}

/** The personal onstyle.yaml and the repository's, lowest priority first. */
async function readOverlays(context: Context, launch: Launch): Promise<Overlay[]> {
  const personal = readsSource(launch, "user") ? await readOverlay(context, personalOverlayFile(context)) : undefined;
  const file = sharedOverlayFile(launch);
  const isPersonal = personal && realPath(file) === realPath(personal.file);
  const shared = readsSource(launch, "project") && !isPersonal ? await readOverlay(context, file) : undefined;
  return [personal, shared && { ...shared, isShared: true }].filter((overlay) => overlay !== undefined);
}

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
