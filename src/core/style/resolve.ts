import { type Launch, stylesOffBy } from "../host/flags.ts";
import { type Layer, winningLayer } from "../host/layers.ts";
import { asString } from "../text/json.ts";
import { type Places, placeOf } from "../text/path.ts";
import { quoted } from "../text/printable.ts";
import { looseMatches, styleNamed, unshadowed } from "./names.ts";
import { defaultWithKeys, type Overlay } from "./overlay.ts";
import { DEFAULT, displayName, lastKnownAs, type Style } from "./style.ts";

/** All that was read from the disk for one launch. */
interface Found {
  /** For the paths in messages. */
  places: Places;
  launch: Launch;
  layers: Layer[];
  /** The repository's settings, where a launch in a subfolder keeps Claude Code from reading them. */
  rootLayer?: Layer;
  /** Shadowed ones included, lowest priority first. */
  styles: Style[];
  /** Already merged into the styles. */
  overlays: Overlay[];
  /** The names of those that are enabled. */
  plugins: string[];
}

export interface Resolution extends Found {
  /** The layer whose `outputStyle` counts. */
  winner?: Layer;
  configured: string;
  /** What Claude Code loads; undefined is Default. */
  style?: Style;
  /** A plugin's style that overrides every setting. */
  forced: boolean;
}

export const styleSetting = (layer: Layer | undefined): string | undefined => asString(layer?.values.outputStyle);

/** What the settings alone give. `reported` is the setting as a running Claude Code gives it, which is trusted over the files. */
export function resolutionOf(found: Found, reported?: string): Resolution {
  const winner = winningLayer(found.layers, "outputStyle");
  const configured = (reported ?? styleSetting(winner)) || DEFAULT;
  const forced = unshadowed(found.styles).find((style) => style.forced && style.origin === "plugin");
  const style = forced ?? styleNamed(found.styles, configured, found.launch.version);
  return { ...found, winner, configured, style, forced: forced !== undefined };
}

/** The setting names something, and nothing loads. */
export const loadsNothing = ({ style, configured }: Resolution): boolean =>
  !style && configured.toLowerCase() !== DEFAULT;

/** The repository's settings file, where its choice would have won had it been read. */
export const unreadRootLayer = ({ rootLayer, winner }: Resolution): Layer | undefined =>
  styleSetting(rootLayer) !== undefined && (!winner || winner.scope === "user") ? rootLayer : undefined;

function onlyMatch(styles: Style[], name: string): Style | undefined {
  const matches = looseMatches(styles, name);
  return matches.length === 1 ? matches[0] : undefined;
}

/** A style that Claude Code will not send, or not in its current words. */
export interface Dropped {
  style: Style;
  cause: "name" | "subfolder" | "changed" | "old-host";
}

/** The style that the user certainly meant, where Claude Code loads another or none. */
export function intentOf(resolution: Resolution): Dropped | undefined {
  const { launch, winner, styles, configured } = resolution;
  const isImposed = winner?.scope === "managed" || winner?.scope === "flag" || resolution.forced;
  if (isImposed || stylesOffBy(launch.flags)) return undefined;
  const rootChoice = styleSetting(unreadRootLayer(resolution));
  if (rootChoice !== undefined) {
    const style = styleNamed(styles, rootChoice, launch.version) ?? onlyMatch(styles, rootChoice);
    return style && style !== resolution.style ? { style, cause: "subfolder" } : undefined;
  }
  const style =
    resolution.style || configured === DEFAULT
      ? undefined
      : (onlyMatch(styles, configured) ?? lastKnownAs(styles, configured));
  return style && { style, cause: "name" };
}

/** The style whose reminder and rules apply. */
export const styleInForce = (resolution: Resolution): Style | undefined =>
  intentOf(resolution)?.style ?? resolution.style ?? defaultWithKeys(resolution.styles);

/** Why a launch does not load the style that was just chosen for it. Undefined where it does. */
export function obstacleTo(name: string, resolution: Resolution): string | undefined {
  const { style, forced, configured, winner, launch, places } = resolution;
  if ((style?.name ?? DEFAULT) === name) return undefined;
  if (forced && style) return `a plugin forces ${quoted(style.name)}`;
  if (configured !== name)
    return `${placeOf(places, winner?.file ?? null)} (${winner?.scope}) overrides it with ${quoted(displayName(configured))}`;
  const off = stylesOffBy(launch.flags);
  return off ? `${off} drops it` : "Claude Code does not find it with these options";
}
