import library from "crc-32";

/** As zlib's, which takes a tenth of the statusline's time to load. `before` is the checksum of what precedes the data. */
export const crc32 = (data: string | Uint8Array, before?: number): number =>
  library.buf(typeof data === "string" ? Buffer.from(data) : data, before) >>> 0;
