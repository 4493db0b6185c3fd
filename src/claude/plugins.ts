import { basename, resolve } from "node:path";
import { configDir } from "../disk/paths.ts";
import { readText } from "../disk/read.ts";
import { asArray, asRecord, asString, type JsonRecord, parseJson } from "../text/json.ts";
import type { Launch } from "./launch.ts";
import type { Layer } from "./settings.ts";

export interface Plugin {
  name: string;
  /** Folders or single files. */
  stylePaths: string[];
}

const readRecord = (path: string): JsonRecord => asRecord(parseJson(readText(path)));

function pluginAt(root: string, fallbackName: string): Plugin {
  const manifest = readRecord(`${root}/.claude-plugin/plugin.json`);
  const paths = [manifest.outputStyles ?? "output-styles"].flat().filter((path) => typeof path === "string");
  return { name: asString(manifest.name) ?? fallbackName, stylePaths: paths.map((path) => resolve(root, path)) };
}

/** A plugin from a folder marketplace runs from its source, not from the recorded copy. */
function sourceFolder(marketplace: JsonRecord, name: string): string | undefined {
  const location = asString(marketplace.installLocation);
  if (!location || asRecord(marketplace.source).source !== "directory") return undefined;
  const listed = asArray(readRecord(`${location}/.claude-plugin/marketplace.json`).plugins).map(asRecord);
  const source = asString(listed.find((plugin) => plugin.name === name)?.source);
  return source && resolve(location, source);
}

function installedPlugins(launch: Launch, layers: Layer[]): Plugin[] {
  const enabled: JsonRecord = Object.assign({}, ...layers.map((layer) => layer.values.enabledPlugins));
  const ids = Object.keys(enabled).filter((id) => enabled[id]);
  if (ids.length === 0) return [];
  const installed = asRecord(readRecord(`${configDir()}/plugins/installed_plugins.json`).plugins);
  const marketplaces = readRecord(`${configDir()}/plugins/known_marketplaces.json`);
  return ids.flatMap((id) => {
    const [name = id, marketplace = ""] = id.split("@");
    const copies = [installed[id]].flat().map(asRecord);
    const copy = copies.find((entry) => entry.projectPath === launch.dir) ?? copies[0];
    const root = sourceFolder(asRecord(marketplaces[marketplace]), name) ?? asString(copy?.installPath);
    return root ? [pluginAt(root, name)] : [];
  });
}

/** In the order in which a forced style wins. A `--plugin-dir` stands in for an installed plugin of its name. */
export function enabledPlugins(launch: Launch, layers: Layer[]): Plugin[] {
  const fromFlags = launch.flags.pluginDirs.map((dir) => pluginAt(resolve(launch.dir, dir), basename(dir)));
  const installed = installedPlugins(launch, layers).filter(
    ({ name }) => !fromFlags.some((other) => other.name === name),
  );
  return [...fromFlags, ...installed];
}
