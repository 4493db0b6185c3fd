// A plugin can set how Claude writes with no output style, through text that its hook prints.

/** Each voice's name, and a piece of text that its hook's output holds. */
export type Voices = Record<string, string>;

export const KNOWN_VOICES: Voices = {
  caveman: "CAVEMAN MODE ACTIVE",
  ponytail: "PONYTAIL MODE ACTIVE",
  adhd: "ADHD MODE ACTIVE",
  explanatory: "in 'explanatory' output style mode",
  learning: "in 'learning' output style mode",
};

export const voicesIn = (texts: string[], voices: Voices): string[] =>
  Object.entries(voices).flatMap(([name, mark]) => (texts.some((text) => text.includes(mark)) ? name : []));

export const VOICE_JOINER = " + ";

/** Several voices are one label, the same in whatever order their hooks ran. */
export const joinVoices = (names: string[], earlier?: string): string | undefined =>
  [...new Set([...names, ...(earlier?.split(VOICE_JOINER) ?? [])])].sort().join(VOICE_JOINER) || undefined;

/** A plugin has its voice's name. Anthropic's add a suffix to it. */
export const isVoiceOf = (plugins: string[], voice: string): boolean =>
  plugins.some((plugin) => plugin.replace(/(-output-style)?(@.*)?$/, "") === voice);
