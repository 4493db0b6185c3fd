import { chownSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Box, cli, DIST, EXECUTABLE } from "../../support/box.ts";

const FOLDER = "home/.claude/onstyle/state/compiled";

/** Node 20 has no compile cache, so a stand-in tells which folder it was asked to use. */
async function folderUsed(box, ...words) {
  box.write({ "spy.cjs": 'require("node:module").enableCompileCache = (folder) => console.error("CACHE " + folder);' });
  const { stderr } = await box.run([process.execPath, "--require", box.path("spy.cjs"), ...words], { input: "{}" });
  return /^CACHE (.*)/m.exec(stderr)?.[1];
}

const command = (...words) => cli(...words).slice(1);

test.skipIf(EXECUTABLE)(
  "an install's commands and hooks use Node's compile cache, unless they may not write",
  async () => {
    const box = new Box();
    expect(await folderUsed(box, ...command("list"))).toBeUndefined();
    await box.onstyle(["install"]);
    expect(await folderUsed(box, ...command("list"))).toBe(box.path(FOLDER));
    expect(await folderUsed(box, `${DIST}/hook.cjs`, "stop")).toBe(box.path(FOLDER));
    expect(await folderUsed(box, ...command("check", "--staged"))).toBeUndefined();
    expect(await folderUsed(box, ...command("uninstall", "--dry-run"))).toBeUndefined();

    await box.write({ [`${FOLDER}/old`]: "" }).onstyle(["install"]);
    expect(readdirSync(box.path(FOLDER))).not.toContain("old");
  },
);

test.runIf(!EXECUTABLE && process.getuid() === 0)("root runs no code from another user's cache", async () => {
  const box = new Box();
  await box.onstyle(["install"]);
  chownSync(box.path(FOLDER), 1000, 1000);
  expect(await folderUsed(box, ...command("list"))).toBeUndefined();
});
