/** A 53-bit digest for lookups and change detection, not for secrets. `node:crypto` is too slow to load. */
export function hashOf(text: string): number {
  let low = 0x811c9dc5 | 0;
  let high = text.length;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul((high ^ (high >>> 15)) + code, 0x2c1b3c6d);
  }
  return (high >>> 11) * 2 ** 32 + ((low ^ (low >>> 13)) >>> 0);
}

export const shortHash = (text: string): string => hashOf(text).toString(36);
