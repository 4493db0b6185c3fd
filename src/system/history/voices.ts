import { KNOWN_VOICES, type Voices } from "../../core/host/voices.ts";
import type { Context } from "../context.ts";
import { personalOverlayFile, readOverlay } from "../styles/resolve.ts";

/** One history serves every project, so only the personal onstyle.yaml adds to the list. */
export async function readVoices(context: Context): Promise<Voices> {
  const own = await readOverlay(context, personalOverlayFile(context));
  return { ...KNOWN_VOICES, ...own?.voices };
}
