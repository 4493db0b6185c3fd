import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { optionalDependencies } from "./bun/package.json";
import { hasValidSignature, signedAdHoc } from "./mac-signature.ts";

// npm run release [-- SYSTEM…]: fills release/. Where systems are named, it builds their executables and nothing else.

const root = resolve(import.meta.dirname, "..");
const release = `${root}/release`;
const SYSTEMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "windows-x64"];
const THIS_SYSTEM = `${process.platform}-${process.arch}`;

const run = (program: string, ...args: string[]): unknown =>
  execFileSync(program, args, { cwd: root, stdio: "inherit" });

const endingOn = (system: string): string => (system.startsWith("windows") ? ".exe" : "");

const bunIn = (folder: string, system: string): string =>
  `${folder}/node_modules/@oven/bun-${system.replace("arm64", "aarch64")}/bin/bun${endingOn(system)}`;

/** npm installs the packages of one system at a time. */
function fetchBun(system: string, folder: string): string {
  if (system === THIS_SYSTEM) return bunIn(`${root}/scripts/bun`, system);
  for (const file of ["package.json", "package-lock.json"]) cpSync(`${root}/scripts/bun/${file}`, `${folder}/${file}`);
  const [os, cpu] = system.replace("windows", "win32").split("-");
  const quietly = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", "--loglevel=error"];
  run("npm", "ci", `--prefix=${folder}`, `--os=${os}`, `--cpu=${cpu}`, "--libc=glibc", ...quietly);
  return bunIn(folder, system);
}

function requireSignature(file: string): void {
  const compiled = readFileSync(file);
  if (hasValidSignature(compiled)) return;
  const signed = signedAdHoc(compiled);
  if (!hasValidSignature(signed)) throw new Error(`${file} could not be signed.`);
  writeFileSync(file, signed);
}

function compile(system: string): void {
  const file = `onstyle-${system}${endingOn(system)}`;
  const scratch = mkdtempSync(`${tmpdir()}/onstyle-release-`);
  try {
    run(
      bunIn(`${root}/scripts/bun`, THIS_SYSTEM),
      ...["build", "scripts/bun/main.ts", "--compile", "--bytecode", "--format=esm", "--splitting", "--minify"],
      ...["--asset=dist", "--define=__dirname=globalThis.bundleDir"],
      // Hooks start in the user's project, whose files must not configure us or run code in us.
      ...["dotenv", "bunfig", "tsconfig", "package-json"].map((kind) => `--no-compile-autoload-${kind}`),
      ...[`--target=bun-${system}`, `--compile-executable-path=${fetchBun(system, scratch)}`],
      `--outfile=${scratch}/${file}`,
    );
    if (system.startsWith("darwin")) requireSignature(`${scratch}/${file}`);
    cpSync(`${scratch}/${file}`, `${release}/${file}`);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

function writeLicences(): void {
  const texts = ["LICENSE", "scripts/bun/notice.txt", "dist/LICENCES.txt"].map((file) =>
    readFileSync(`${root}/${file}`, "utf8").replace(
      "bun-vVERSION",
      `bun-v${optionalDependencies["@oven/bun-linux-x64"]}`,
    ),
  );
  writeFileSync(`${release}/LICENCES.txt`, texts.join(`\n${"-".repeat(72)}\n\n`));
}

function writeChecksums(): void {
  const sumOf = (file: string): string =>
    createHash("sha256")
      .update(readFileSync(`${release}/${file}`))
      .digest("hex");
  const lines = readdirSync(release).map((file) => `${sumOf(file)}  ${file}\n`);
  writeFileSync(`${release}/SHA256SUMS`, lines.join(""));
}

const named = process.argv.slice(2);
const unknown = [...named, THIS_SYSTEM].find((system) => !SYSTEMS.includes(system));
if (unknown) {
  console.error(`There is no executable for ${unknown}. The systems are ${SYSTEMS.join(", ")}.`);
  process.exit(2);
}

run("sh", "scripts/dependencies.sh", "scripts/bun");
rmSync(release, { recursive: true, force: true });
mkdirSync(release);
if (named.length > 0) {
  run("npm", "run", "--silent", "build");
  named.forEach(compile);
} else {
  // Packing builds dist/.
  run("npm", "pack", "--silent", `--pack-destination=${release}`);
  SYSTEMS.forEach(compile);
  writeLicences();
  writeChecksums();
}
