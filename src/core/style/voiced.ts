import { VOICE_JOINER } from "../host/voices.ts";
import { displayName } from "./style.ts";

/** What replies go under, as `Default + caveman`. */
export const withVoice = (style: string, voice: string | null | undefined): string =>
  voice ? displayName(style) + VOICE_JOINER + voice : style;
