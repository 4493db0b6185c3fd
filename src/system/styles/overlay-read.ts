import { overlayKeeping } from "../../core/style/last-good.ts";
import type { Overlay } from "../../core/style/overlay.ts";
import { parseOverlay } from "../../core/style/overlay-schema.ts";
import { MAX_STYLE_BYTES } from "../../core/style/style.ts";
import { readText } from "../disk/read.ts";

// Its YAML library is slow to load, so hooks come here only for a file that is new or has changed.

export function overlayAt(file: string, before?: Overlay): Overlay | undefined {
  const text = readText(file, MAX_STYLE_BYTES);
  return text === undefined ? undefined : overlayKeeping(parseOverlay(file, text), before);
}
