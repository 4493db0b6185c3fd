import { basename } from "node:path";
import { type Launch, readsSource } from "../../core/host/flags.ts";
import type { Layer } from "../../core/host/layers.ts";
import { asArray, asRecord, asString, type JsonRecord } from "../../core/text/json.ts";
import { asPath, withHome } from "../../core/text/path.ts";
import type { Context } from "../context.ts";
import { listFolder, readRecord, statOf } from "../disk/read.ts";
import { statePath } from "../disk/state.ts";
import { repositoryOf } from "../host/repository.ts";
import { resolve } from "../platform.ts";
import { foundFile } from "./folders.ts";
import { parsedOnce } from "./parsed.ts";

export interface Plugin {
  name: string;
  /** Its key in `enabledPlugins`. */
  id: string;
  root: string;
  isOnByDefault: boolean;
  /** Folders or single files. */
  stylePaths: string[];
}

/** A folder that has one of these is a plugin itself, and no folder of plugins. */
const PLUGIN_PARTS = [".claude-plugin/plugin.json", "output-styles", "commands", "skills", "hooks", "agents"];

export const manifestIn = (root: string): JsonRecord => readRecord(`${root}/.claude-plugin/plugin.json`);

/** Claude Code's own record of its login and of the folders that the user trusts. */
export const readHostRecord = (context: Context): JsonRecord =>
  readRecord(`${context.env.CLAUDE_CONFIG_DIR ? context.configDir : context.home}/.claude.json`);

/** A marketplace's entry adds its style paths to those of the plugin itself. */
function pluginAt(
  root: string,
  fallbackName: string,
  source: string,
  entry: JsonRecord = {},
  manifest = manifestIn(root),
): Plugin {
  const name = asString(manifest.name) ?? fallbackName;
  const paths = [manifest.outputStyles ?? "output-styles", entry.outputStyles].flat();
  return {
    name,
    id: `${name}@${source}`,
    root,
    isOnByDefault: manifest.defaultEnabled !== false,
    stylePaths: [...new Set(paths.filter((path) => typeof path === "string").map((path) => resolve(root, path)))],
  };
}

const pluginsIn = (folder: string, source: string): Plugin[] =>
  listFolder(folder).flatMap(({ name }) => {
    const manifest = name.startsWith(".") ? {} : manifestIn(`${folder}/${name}`);
    return asString(manifest.name) ? [pluginAt(`${folder}/${name}`, name, source, {}, manifest)] : [];
  });

async function givenPlugins(context: Context, path: string): Promise<Plugin[]> {
  const stats = statOf(path);
  if (stats?.isFile()) {
    const zip = foundFile(path, stats);
    const folder = statePath(context, "copies", `${path} ${zip.signature}`);
    const roots = await parsedOnce(context, path, [zip], async () =>
      (await import("./first-read.ts")).unpackPlugin(path, folder),
    );
    return roots.map((root) => pluginAt(root, basename(path, ".zip"), "inline"));
  }
  const isOnePlugin = PLUGIN_PARTS.some((part) => statOf(`${path}/${part}`));
  return isOnePlugin ? [pluginAt(path, basename(path), "inline")] : pluginsIn(path, "inline");
}

function installedPlugins(context: Context, launch: Launch, switches: JsonRecord): Plugin[] {
  const ids = Object.keys(switches);
  if (ids.length === 0) return [];
  const installed = asRecord(readRecord(`${context.configDir}/plugins/installed_plugins.json`).plugins);
  const marketplaces = readRecord(`${context.configDir}/plugins/known_marketplaces.json`);
  return ids.flatMap((id) => {
    const [name = id, source = ""] = id.split("@");
    const marketplace = asRecord(marketplaces[source]);
    const location = asString(marketplace.installLocation);
    const listing = location && switches[id] ? readRecord(`${location}/.claude-plugin/marketplace.json`) : {};
    const entry = asRecord(asArray(listing.plugins).find((plugin) => asRecord(plugin).name === name));
    const copies = [installed[id]].flat().map(asRecord);
    const copy = copies.find(({ projectPath }) => asPath(projectPath) === launch.dir) ?? copies[0];
    // A plugin from a folder marketplace runs from its source, not from the recorded copy.
    const path = asRecord(marketplace.source).source === "directory" ? asString(entry.source) : undefined;
    const base = path?.startsWith(".") ? "" : (asString(asRecord(listing.metadata).pluginRoot) ?? "");
    const root = location && path ? resolve(location, base, path) : asPath(copy?.installPath);
    return root ? [{ ...pluginAt(root, name, source, entry), id }] : [];
  });
}

function skillsPlugins(context: Context, launch: Launch): Plugin[] {
  const personal = readsSource(launch, "user") ? pluginsIn(`${context.configDir}/skills`, "skills-dir") : [];
  const shared = readsSource(launch, "project") ? pluginsIn(`${launch.dir}/.claude/skills`, "skills-dir") : [];
  if (shared.length === 0) return personal;
  const project = asRecord(readHostRecord(context).projects)[repositoryOf(launch.dir)?.mainRoot ?? launch.dir];
  return asRecord(project).hasTrustDialogAccepted ? withLower(personal, shared) : personal;
}

const withLower = (higher: Plugin[], lower: Plugin[]): Plugin[] =>
  higher.concat(lower.filter(({ name }) => !higher.some((other) => other.name === name)));

/** In the order in which a forced style wins. A plugin hides later ones of its name, even while it is switched off. */
export async function enabledPlugins(context: Context, launch: Launch, layers: Layer[]): Promise<Plugin[]> {
  const switches: JsonRecord = Object.assign({}, ...layers.map((layer) => layer.values.enabledPlugins));
  const given = await Promise.all(
    launch.flags.pluginDirs.map((dir) => givenPlugins(context, resolve(launch.dir, withHome(context, dir)))),
  );
  const sources = [given.flat(), installedPlugins(context, launch, switches), skillsPlugins(context, launch)];
  return sources.reduce(withLower).filter(({ id, isOnByDefault }) => switches[id] ?? isOnByDefault);
}
