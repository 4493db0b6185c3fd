// Ranges for character classes. Unicode's property classes are too slow to compile in a hook.

/** What words are made of in the scripts that put spaces between them, less the Arabic and Indic stops. */
export const SPACED_LETTERS =
  "a-zA-Z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u05f2\u0620-\u0669\u066e-\u06d3\u06d5-\u0963\u0966-\u0df3\u10a0-\u10ff\u1200-\u135f\u1e00-\u1fff";

/** Thai, Burmese, Chinese and Japanese have no spaces, and Korean joins its particles on, so a word may end anywhere. */
export const JOINED_LETTERS = "\u0e01-\u0e4e\u1000-\u1049\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af";

/** One encoding of each accent, and one apostrophe. */
export const plainText = (text: string): string => text.normalize().replaceAll("\u2019", "'");

/** The source of a regular expression that matches just this text. */
export const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Marks the place of what was left out of a text, such as code or a quotation. */
export const GAP = "\ufffc";
