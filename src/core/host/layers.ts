import { asArray, isRecord, type JsonRecord, parseJson } from "../text/json.ts";
import { type BadValue, badValueIn } from "./settings-schema.ts";

// `claude doctor` lists a skipped entry just as it lists one that voids the whole file. It also prints the
// update channel, so a channel that we set in our copy shows whether the file was read.

export type SettingsVerdict = "read" | "unknown" | BadValue;

/** A copy to ask about, if any key is in doubt. The variables are left out: Claude Code might apply them. */
export function probeFor({ outputStyle: _style, env: _env, ...rest }: JsonRecord): string | undefined {
  return Object.keys(rest).length > 0 ? JSON.stringify({ ...rest, autoUpdatesChannel: "stable" }) : undefined;
}

/** `mark` is a part of the copy's path. */
export function verdictIn(output: string, mark: string): SettingsVerdict {
  const lines = output.split("\n");
  const complaints = lines.flatMap((line) => {
    const [, path, complaint] = (line.includes(mark) && / › (.*?): (.*)/.exec(line)) || [];
    return path && complaint ? [{ path: path.split("."), complaint: `is refused (${complaint})` }] : [];
  });
  const channel = /^Auto-update channel: (\w+)/m.exec(output)?.[1];
  if (!channel) return "unknown";
  const fatal = complaints.find(({ complaint }) => !/\b(skipped|ignored)\b/.test(complaint));
  return (channel !== "stable" && fatal) || "read";
}

export type FileScope = "user" | "project" | "local";
export type Scope = FileScope | "flag" | "managed";

export interface Layer {
  scope: Scope;
  /** Null for JSON given inline with `--settings`. */
  file: string | null;
  /** Undefined when the file is absent. */
  text?: string;
  /** What Claude Code takes from it: nothing, when it is void. */
  values: JsonRecord;
  void: boolean;
  /** What `claude doctor` said, where it was asked. */
  verdict?: SettingsVerdict;
}

export function layerOf(scope: Scope, file: string | null, text: string | undefined): Layer {
  const values = text?.trim() ? parseJson(text) : {};
  // A bad value in managed settings costs only its own key.
  const usable = isRecord(values) && (scope === "managed" || !text || !badValueIn(values));
  return { scope, file, text, values: usable ? values : {}, void: !usable };
}

export const winningLayer = (layers: Layer[], key: string): Layer | undefined =>
  layers.findLast((layer) => layer.values[key] !== undefined);

export function allDisabledBy(layers: Layer[]): Layer | undefined {
  const layer = winningLayer(layers, "disableAllHooks");
  return layer?.values.disableAllHooks === true ? layer : undefined;
}

/** The managed key that keeps the hooks of every other settings file from running. */
export function hookBar(layers: Layer[]): { key: string; layer: Layer } | undefined {
  const managed = layers.filter(({ scope }) => scope === "managed");
  for (const key of ["allowManagedHooksOnly", "strictPluginOnlyCustomization"]) {
    const layer = winningLayer(managed, key);
    if (layer && (layer.values[key] === true || asArray(layer.values[key]).includes("hooks"))) return { key, layer };
  }
  return undefined;
}

/** The managed settings files that exist. With any of them, Claude Code keeps a user's mod away from prompts. */
export const managedLayers = (layers: Layer[]): Layer[] =>
  layers.filter(({ scope, text }) => scope === "managed" && text !== undefined);
