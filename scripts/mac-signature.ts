import { createHash } from "node:crypto";

// macOS checks each page of a program against a hash in the program's signature. Bun signs what it compiles for
// arm64, but for x64 it leaves the signature of the Bun that it started from. This writes the same ad hoc kind
// that Bun and Apple's linker write. The Mach-O header is little-endian, and the signature is big-endian.

const [SEGMENT_COMMAND, SIGNATURE_COMMAND] = [0x19, 0x1d];
const HEADER_BYTES = 32;
const PAGE_BITS = 12;
const HASH_BYTES = 32;
const IDENTIFIER = Buffer.from("a.out\0");
/** The signature opens with an index of its parts. Ours has one part, the directory of hashes. */
const INDEX_BYTES = 20;
const DIRECTORY_HEADER_BYTES = 88;

/** Where a load command starts. A segment's is found by the segment's name. */
function commandAt(program: Buffer, type: number, segment?: string): number {
  for (let left = program.readUInt32LE(16), at = HEADER_BYTES; left > 0; left--, at += program.readUInt32LE(at + 4)) {
    const isNamed = !segment || program.toString("latin1", at + 8, at + 24).startsWith(`${segment}\0`);
    if (program.readUInt32LE(at) === type && isNamed) return at;
  }
  throw new Error(`The program has no ${segment ?? "signature"}.`);
}

const signatureAt = (program: Buffer): number => program.readUInt32LE(commandAt(program, SIGNATURE_COMMAND) + 8);

function pageHashes(code: Buffer, pageBytes: number): Buffer {
  const hashes: Buffer[] = [];
  for (let at = 0; at < code.length; at += pageBytes)
    hashes.push(
      createHash("sha256")
        .update(code.subarray(at, at + pageBytes))
        .digest(),
    );
  return Buffer.concat(hashes);
}

/** Whether the signature covers every byte before it, and each page has its hash. */
export function hasValidSignature(program: Buffer): boolean {
  const start = signatureAt(program);
  const directory = program.subarray(start + program.readUInt32BE(start + 16));
  const [hashesAt, pages, covered] = [16, 28, 32].map((at) => directory.readUInt32BE(at)) as [number, number, number];
  const stored = directory.subarray(hashesAt, hashesAt + pages * HASH_BYTES);
  return covered === start && stored.equals(pageHashes(program.subarray(0, start), 2 ** directory.readUInt8(39)));
}

export function signedAdHoc(program: Buffer): Buffer {
  const code = Buffer.from(program.subarray(0, signatureAt(program)));
  const pages = Math.ceil(code.length / 2 ** PAGE_BITS);
  const hashesAt = DIRECTORY_HEADER_BYTES + IDENTIFIER.length;
  const directoryBytes = hashesAt + pages * HASH_BYTES;
  const signatureBytes = INDEX_BYTES + directoryBytes;

  // The header is hashed too, so it gets the new sizes first. The signature ends the last segment.
  code.writeUInt32LE(signatureBytes, commandAt(code, SIGNATURE_COMMAND) + 12);
  const last = commandAt(code, SEGMENT_COMMAND, "__LINKEDIT");
  const lastBytes = code.length + signatureBytes - Number(code.readBigUInt64LE(last + 40));
  code.writeBigUInt64LE(BigInt(Math.ceil(lastBytes / 2 ** PAGE_BITS) * 2 ** PAGE_BITS), last + 32);
  code.writeBigUInt64LE(BigInt(lastBytes), last + 48);

  const head = Buffer.alloc(INDEX_BYTES + DIRECTORY_HEADER_BYTES);
  const index = { magic: 0xfade0cc0, signatureBytes, parts: 1, partType: 0, partAt: INDEX_BYTES };
  const directory = {
    magic: 0xfade0c02,
    directoryBytes,
    version: 0x20400,
    adHocAndLinkerSigned: 0x20002,
    hashesAt,
    identifierAt: DIRECTORY_HEADER_BYTES,
    otherHashes: 0,
    pages,
    covered: code.length,
    sha256AndPageSize: (HASH_BYTES << 24) | (2 << 16) | PAGE_BITS,
  };
  for (const [place, value] of [index, directory].flatMap(Object.values).entries())
    head.writeUInt32BE(value, place * 4);
  // The header ends with the size of the executable segment, and a flag that says that this is a main program.
  head.writeBigUInt64BE(code.readBigUInt64LE(commandAt(code, SEGMENT_COMMAND, "__TEXT") + 48), head.length - 16);
  head.writeBigUInt64BE(1n, head.length - 8);
  return Buffer.concat([code, head, IDENTIFIER, pageHashes(code, 2 ** PAGE_BITS)]);
}
