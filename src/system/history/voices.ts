import { KNOWN_VOICES, type Voices } from "../../core/host/voices.ts";
import type { Overlay } from "../../core/style/overlay.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";
import { foundFile } from "../styles/folders.ts";
import { parsedOnce } from "../styles/parsed.ts";
import { personalOverlayFile } from "../styles/resolve.ts";

/** One history serves every project, so only the personal onstyle.yaml adds to the list. */
export async function readVoices(context: Context): Promise<Voices> {
  const file = personalOverlayFile(context);
  const stats = statOf(file);
  const files = stats ? [foundFile(file, stats)] : [];
  const [own] = await parsedOnce<Overlay>(context, file, files, ({ overlayAt }, _, before) => overlayAt(file, before));
  return { ...KNOWN_VOICES, ...own?.voices };
}
