import type { Layer } from "../../core/host/layers.ts";
import type { SessionStyle } from "../../core/session/session-style.ts";
import { unshadowed } from "../../core/style/names.ts";
import { defaultWithKeys } from "../../core/style/overlay.ts";
import { type Resolution, styleSetting, unreadRootLayer } from "../../core/style/resolve.ts";
import { DEFAULT, isSent, NO_STYLE } from "../../core/style/style.ts";

// A resolution as `why` and `list` give it to scripts.

export type Explanation = ReturnType<typeof explanationOf>;
export type Listed = ReturnType<typeof listingOf>[number];

export function explanationOf(resolution: Resolution, decided: SessionStyle) {
  const { winner, configured, styles, forced, layers } = resolution;
  const style = decided.source === "pin" ? decided.style : decided.loaded;
  const unread = unreadRootLayer(resolution);
  const stateOf = (layer: Layer): "unread" | "absent" | "void" | "read" => {
    if (layer === unread) return "unread";
    return layer.text === undefined ? "absent" : layer.void ? "void" : "read";
  };
  const shadowed = styles.filter((other) => other.name === style?.name && other.file !== style.file);
  return {
    style: style?.name ?? DEFAULT,
    source: decided.source,
    origin: isSent(style) ? style.origin : null,
    file: style?.file ?? null,
    configured,
    forced,
    restorable: decided.dropped?.style.name ?? null,
    layers: (unread ? layers.toSpliced(1, 0, unread) : layers).map((layer) => ({
      scope: layer.scope,
      file: layer.file,
      state: stateOf(layer),
      value: styleSetting(layer) ?? null,
      wins: layer === winner,
    })),
    shadows: shadowed.map(({ origin, file }) => ({ origin, file })),
    overlays: decided.style?.overlays ?? [],
  };
}

export function listingOf({ styles, style: loaded }: Resolution) {
  const plain = defaultWithKeys(styles) ?? NO_STYLE;
  const all = [...new Set([plain, ...styles])];
  const visible = new Set(unshadowed(all));
  return all.map((style) => {
    const { name, description, origin, file } = style;
    return { name, description, origin, file, active: style === (loaded ?? plain), shadowed: !visible.has(style) };
  });
}
