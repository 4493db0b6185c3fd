import { readdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { hookCommand } from "../src/core/host/registration.ts";
import { executableIn } from "../src/system/platform.ts";
import { Box, DIST, EXECUTABLE, styleFile } from "./support/box.ts";
import { writeCorpus } from "./support/corpus.ts";
import { until } from "./support/host.ts";

// npm test -- --executable tests/executable.test.ts

const USER = "home/.claude/settings.json";
const CURRENT = "home/.claude/onstyle/current";
const NODE_BUILD = [process.execPath, `${DIST}/onstyle.cjs`];

async function installed(files = {}) {
  const box = new Box({ [USER]: { outputStyle: "Concise" }, ...files });
  expect(await box.run([EXECUTABLE, "install"])).toMatchObject({ status: 0, stderr: "" });
  const start = (env?) => box.sh(hookCommand("session-start"), { input: "{}", env });
  return { box, start, onstyle: (...args) => box.run([box.path("home/.local/bin/onstyle"), ...args]) };
}

describe.runIf(EXECUTABLE)("the executable", () => {
  test("runs no code and takes no setting from the project or from Bun's variables", async () => {
    const { box, start } = await installed({
      "proj/bunfig.toml": 'preload = ["./ran.js"]',
      "proj/ran.js": 'require("fs").writeFileSync("ran", "")',
      "proj/.env": "ONSTYLE_DEBUG=1\nCLAUDE_CONFIG_DIR=elsewhere",
    });
    expect((await start({ BUN_OPTIONS: "--preload ./ran.js", BUN_BE_BUN: "1" })).stdout).toContain("Concise");
    expect((await box.onstyle(["why"])).stdout).toContain("Concise");
    expect(["proj/ran", "proj/elsewhere", "home/.claude/onstyle/debug.log"].filter((path) => box.has(path))).toEqual(
      [],
    );
  });

  test("leaves nothing behind where it is not installed", async () => {
    const box = new Box();
    expect((await box.onstyle(["install", "--dry-run"])).stdout).toContain("would change");
    expect([readdirSync(box.home), readdirSync(box.path("tmp"))]).toEqual([[], []]);
  });

  test("removes what a killed run unpacked, and leaves a running one's", async () => {
    const box = new Box({
      "bin/claude": '#!/bin/sh\n[ "$1" = --version ] && echo 2.1.358 || { touch started; read line; }',
    });
    const unpacked = () => readdirSync(box.path("tmp")).length;
    const { child, done } = box.start([EXECUTABLE, "run"], { input: null });
    await until(() => box.has("proj/started"));
    await box.onstyle(["list"]);
    expect(unpacked()).toBe(1);
    child.kill("SIGKILL");
    child.stdin.end();
    await done;
    await box.onstyle(["list"]);
    expect(unpacked()).toBe(0);
  });

  test("names the cause where it cannot unpack itself", async () => {
    const box = new Box();
    const { status, stderr } = await box.onstyle(["list"], { env: { TMPDIR: box.path("gone") } });
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^onstyle: [^\n]*gone[^\n]*Check that its folder exists[^\n]*\n$/),
    ]);
  });

  test.each([
    ["/.*.*.*.*.*x/", "a".repeat(2000)],
    ["/(a+)+b|zzz/", `${"a".repeat(40)} zzz`],
  ])("stops the pattern %s, and goes on to the next", async (pattern, reply) => {
    const style = styleFile(`rules:\n  - reply: { avoid: ['${pattern}', '/a{3}/'] }`);
    const box = new Box({ "proj/slow.md": style, "proj/reply.txt": reply });
    const { stdout, stderr } = await box.onstyle(["rules", "test", "--style", "slow.md", "--reply", "reply.txt"]);
    expect(stdout + stderr).toContain("takes too long");
    expect(stdout).toContain('matched "/a{3}/"');
  });

  test("draws the statusline where its input stays open and silent", async () => {
    const { box } = await installed();
    const { child, done } = box.start(["/bin/sh", box.path(`${CURRENT}/run`), "statusline"], { input: null });
    child.stdin.write('{"cost":{"total_cost_usd":1.5}}');
    expect((await done).stdout).toContain("$1.50");
  });

  test("and the Node package take each other's place, and keep history, pins and settings", async () => {
    const { box, onstyle, start } = await installed({ "home/.claude/onstyle/state/pins/s": "Learning" });
    const { total } = writeCorpus(box.path("home/.claude"), 2e5, 5, 1);
    const counted = async () => JSON.parse((await onstyle("report", "--json")).stdout).total.outputTokens;
    expect(await counted()).toBe(total);
    await box.sh("rm -r ~/.claude/projects");
    const settings = box.read(USER);
    for (const build of [NODE_BUILD, [EXECUTABLE]]) {
      await box.run([...build, "install"]);
      expect(box.has(executableIn(CURRENT))).toBe(build !== NODE_BUILD);
      expect([await counted(), box.read(USER)]).toEqual([total, settings]);
      expect(box.read("home/.claude/onstyle/state/pins/s")).toBe("Learning");
      expect((await start()).stdout).toContain("Concise");
    }
  });

  test("gives way to Node, or says so and exits 0, on another kind of machine", async () => {
    const { box, start } = await installed({ "real/node": `#!/bin/sh\nexec '${process.execPath}' "$@"\n` });
    const own = executableIn(box.path(CURRENT));
    const other = process.platform === "linux" ? "darwin-arm64" : "linux-x64";
    renameSync(dirname(own), box.path(`${CURRENT}/${other}`));
    // One that has the right name and cannot start, as under another C library.
    box.write({ [own]: "#!/no/such/loader\n" });
    const withNode = await start({ PATH: `${box.path("real")}:${box.env.PATH}` });
    expect(withNode).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("Reminder for") });
    const without = await start();
    expect(without).toMatchObject({ status: 0, stderr: "" });
    expect(JSON.stringify(JSON.parse(without.stdout))).toMatch(/no Node|Reminder for/);
  });

  test("runs the bundled suite's checks under the name node, and only inside bubblewrap", async () => {
    const { box } = await installed();
    await box.sh(`cp -R ../${CURRENT}/suite/project/. .`);
    const node = `${dirname(executableIn(box.path(CURRENT)))}/node`;
    const check = (env?) => box.run([node, box.path(`${CURRENT}/suite/check.mjs`), "fix-paging"], { env });
    expect(await check()).toMatchObject({ status: 127 });
    const contained = await check({ ONSTYLE_IN_BUBBLEWRAP: "1" });
    expect(contained).toMatchObject({ status: 1, stderr: expect.stringContaining("AssertionError") });
    box.write({ "proj/ok.mjs": "console.log(process.argv[2])" });
    expect(await box.run([node, "ok.mjs", "word"])).toMatchObject({ status: 0, stdout: "word\n" });
  });
});
