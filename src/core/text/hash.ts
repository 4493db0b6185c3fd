/**
 * A 53-bit digest for lookups and change detection, not for secrets. `node:crypto` is too slow to load.
 * Stored history is keyed by it, so the arithmetic must never change.
 */
export function hashOf(text: string): number {
  const bytes = Buffer.byteLength(text) === text.length ? text : Buffer.from(text).toString("latin1");
  let low = 0x811c9dc5 | 0;
  let high = bytes.length;
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes.charCodeAt(index);
    low = Math.imul(low ^ byte, 0x01000193);
    high = Math.imul((high ^ (high >>> 15)) + byte, 0x2c1b3c6d);
  }
  return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 13)) >>> 0);
}

export const shortHash = (text: string): string => hashOf(text).toString(36);
