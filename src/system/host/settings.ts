import { type Launch, readsSource } from "../../core/host/flags.ts";
import { type FileScope, hookBar, type Layer, layerOf, type Scope } from "../../core/host/layers.ts";
import { type HookEvent, launcherPath, ourHooksIn } from "../../core/host/registration.ts";
import type { Context } from "../context.ts";
import { listFolder, readText, realPath, statOf } from "../disk/read.ts";
import { resolve } from "../platform.ts";
import { repositoryOf } from "./repository.ts";

export const readLayer = (scope: Scope, file: string | null, text = readText(file ?? "")): Layer =>
  layerOf(scope, file, text);

/** The folders whose settings.local.json is read, lowest priority first. */
function localFolders(context: Context, dir: string): string[] {
  const root = repositoryOf(dir)?.mainRoot;
  return !root || root === dir || root === realPath(context.home) ? [dir] : [dir, root];
}

/** The file of a scope that wins for a launch from `dir`. */
export function settingsFile(context: Context, scope: FileScope, dir: string): string {
  if (scope === "user") return `${context.configDir}/settings.json`;
  return scope === "project"
    ? `${dir}/.claude/settings.json`
    : `${localFolders(context, dir).at(-1)}/.claude/settings.local.json`;
}

export function flagLayer(value: string, dir: string): Layer {
  return value.trim().startsWith("{") ? readLayer("flag", null, value) : readLayer("flag", resolve(dir, value));
}

function managedFiles(context: Context): string[] {
  const folder = `${context.managedDir}/managed-settings.d`;
  const names = listFolder(folder).map((entry) => entry.name);
  const dropIns = names.filter((name) => name.endsWith(".json") && !name.startsWith(".")).sort();
  return [`${context.managedDir}/managed-settings.json`, ...dropIns.map((name) => `${folder}/${name}`)];
}

/** Every layer that Claude Code consults, lowest priority first. */
export function readLayers(context: Context, launch: Launch): Layer[] {
  const { dir, flags } = launch;
  const layers: Layer[] = [];
  if (readsSource(launch, "user")) layers.push(readLayer("user", settingsFile(context, "user", dir)));
  const project = settingsFile(context, "project", dir);
  if (readsSource(launch, "project") && project !== layers[0]?.file) layers.push(readLayer("project", project));
  if (readsSource(launch, "local")) {
    for (const folder of localFolders(context, dir))
      layers.push(readLayer("local", `${folder}/.claude/settings.local.json`));
  }
  if (flags.settings !== undefined) layers.push(flagLayer(flags.settings, dir));
  return [...layers, ...managedFiles(context).map((file) => readLayer("managed", file))];
}

/** The commands of ours that the settings will run for an event. */
export function registeredCommands(context: Context, launch: Launch, event: HookEvent): string[] {
  if (!statOf(launcherPath(context))) return [];
  const layers = readLayers(context, launch);
  const running = hookBar(layers) ? layers.filter(({ scope }) => scope === "managed") : layers;
  return running.flatMap(({ values }) => ourHooksIn(values, event)).map(({ command }) => command);
}
