import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { hasValidSignature, signedAdHoc } from "../scripts/mac-signature.ts";

const [CODE_BYTES, LINKEDIT_AT] = [10_000, 8192];

/** Two segments and a signature that has nothing to do with them. */
function program() {
  const bytes = Buffer.alloc(CODE_BYTES + 200, 7).fill(0, 0, 192);
  bytes.fill(0, CODE_BYTES).writeUInt32LE(3, 16);
  for (const [at, type, size] of [
    [32, 0x19, 72],
    [104, 0x19, 72],
    [176, 0x1d, 16],
  ]) {
    bytes.writeUInt32LE(type, at);
    bytes.writeUInt32LE(size, at + 4);
  }
  bytes.write("__TEXT", 40);
  bytes.write("__LINKEDIT", 112);
  bytes.writeUInt32LE(LINKEDIT_AT, 144);
  bytes.writeUInt32LE(CODE_BYTES, 184);
  return bytes;
}

test("a signed program has the hash of each page, the short last one too, and its header says where it ends", () => {
  const signed = signedAdHoc(program());
  const hashOf = (from, to) => createHash("sha256").update(signed.subarray(from, to)).digest();
  expect(signed.subarray(-96)).toEqual(Buffer.concat([hashOf(0, 4096), hashOf(4096, 8192), hashOf(8192, CODE_BYTES)]));
  expect([CODE_BYTES + signed.readUInt32LE(188), LINKEDIT_AT + signed.readUInt32LE(152)]).toEqual([
    signed.length,
    signed.length,
  ]);
});

test("a signature is valid only while every byte is the one that was signed", () => {
  const signed = signedAdHoc(program());
  const changedAt = (at) => Buffer.from(signed).fill(1, at, at + 1);
  const versions = [program(), signed, changedAt(300), changedAt(CODE_BYTES - 1)];
  expect(versions.map(hasValidSignature)).toEqual([false, true, false, false]);
});
