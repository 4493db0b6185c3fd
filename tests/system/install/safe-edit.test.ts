import { spawnSync } from "node:child_process";
import { chownSync, closeSync, linkSync, openSync, readdirSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { Box, cli } from "../../support/box.ts";

const USER = "home/.claude/settings.json";
const USE = ["use", "Concise", "--scope", "user"];
const EDITED = '{"model":"opus", "outputStyle": "Concise"}';
const boxWithSettings = () => new Box({ [USER]: '{"model":"opus"}' });

test("an edit is one step: a reader that has the file open still sees all of the old text", async () => {
  const box = boxWithSettings();
  const reader = openSync(box.path(USER), "r");
  await box.onstyle(USE);
  expect([readFileSync(reader, "utf8"), box.read(USER)]).toEqual(['{"model":"opus"}', EDITED]);
  closeSync(reader);
});

test("what another program saves during an edit is kept, and the edit fails", async () => {
  const box = boxWithSettings().write({
    "editor.cjs": `const fs = require("node:fs"), { fsyncSync } = fs;
      fs.fsyncSync = (fd) => (fs.writeFileSync(process.env.HOME + "/.claude/settings.json", "{}"), fsyncSync(fd));`,
  });
  const { status, stderr } = await box.run(cli(...USE).toSpliced(1, 0, "--require", box.path("editor.cjs")));
  expect([status, stderr, box.read(USER)]).toEqual([1, expect.stringContaining("changed while"), "{}"]);
  expect(readdirSync(box.path("home/.claude"))).toEqual(["onstyle", "settings.json"]);
});

test("the newest 20 backups of a file are kept", async () => {
  const box = boxWithSettings();
  await box.onstyle(USE);
  const backups = "home/.claude/onstyle/backups";
  const folder = `${backups}/${readdirSync(box.path(backups))[0]}`;
  for (let year = 1980; year < 2000; year++) box.write({ [`${folder}/${year}-settings.json`]: "old" });
  await box.onstyle(["use", "--unset", "--scope", "user"]);
  const names = readdirSync(box.path(folder)).sort();
  expect([names.length, names[0], box.read(`${folder}/${names.at(-1)}`)]).toEqual([20, "1982-settings.json", EDITED]);
});

test("a file with a second name stays one file", async () => {
  const box = boxWithSettings();
  linkSync(box.path(USER), box.path("dotfile"));
  await box.onstyle(USE);
  expect(box.read("dotfile")).toBe(EDITED);
  await box.onstyle(["use", "--unset", "--scope", "user"]);
  expect(box.read("dotfile")).toBe('{"model":"opus"}');
});

test.skipIf(spawnSync("unshare", ["-m", "true"]).status !== 0)("a file that is mounted alone is edited", async () => {
  const box = boxWithSettings().write({ outside: '{"model":"opus"}' });
  const script = 'mount --bind ../outside ~/.claude/settings.json && exec "$@"';
  const { stderr } = await box.run(["unshare", "-m", "sh", "-c", script, "sh", ...cli(...USE)]);
  expect([stderr, box.read("outside")]).toEqual(["", EDITED]);
});

test("the owner and the group are kept, also by someone who may not give a file away", async ({ skip }) => {
  const box = boxWithSettings();
  try {
    chownSync(box.path(USER), 1234, 2345);
  } catch {
    skip();
  }
  await box.onstyle(USE);
  expect(statSync(box.path(USER))).toMatchObject({ uid: 1234, gid: 2345 });
  await box.run([
    "setpriv",
    "--bounding-set=-chown",
    "--inh-caps=-chown",
    ...cli("use", "Learning", "--scope", "user"),
  ]);
  expect(statSync(box.path(USER))).toMatchObject({ uid: 1234, gid: 2345 });
  expect(box.read(USER)).toContain("Learning");
});
