import { expect, test } from "vitest";
import { hostBox, hostHas, VERSION } from "../support/host.ts";

const PROJECT = "proj/.claude/settings.json";

test.each([
  [{ fallbackModel: "sonnet", hooks: { Unknown: [] } }, "default", /line 3, column 20.*fallbackModel is refused/],
  [{ permissions: { allow: ["Bad(("] } }, "Concise", /^$/],
])("with %j, doctor agrees with what Claude Code sends", async (keys, style, message) => {
  const { box, ask } = await hostBox({ [PROJECT]: { outputStyle: "Concise", ...keys } }, { install: false });
  const found = await box.json(["doctor"]);
  expect([found.style, found.problems[0]?.message ?? ""]).toEqual([style, expect.stringMatching(message)]);
  expect(found.notes.map(({ code }) => code)).not.toContain("settings-unchecked");
  expect((await ask("hello")).includes("Output Style: Concise")).toBe(style === "Concise");
  for (const command of [["install"], ["use", "Learning"]])
    expect((await box.onstyle([...command, "--scope", "project"])).status).toBe(style === "Concise" ? 0 : 1);
});

test("looking at a folder runs nothing that it holds", async () => {
  const { box } = await hostBox({}, { install: false });
  const command = `touch ${box.path("ran")}`;
  await box
    .write({ "proj/a.txt": "a", "proj/.gitattributes": "* filter=plant diff=plant" })
    .git("init -q && git add -A && git commit -qm a");
  for (const key of [
    "core.fsmonitor",
    "core.pager",
    "filter.plant.clean",
    "filter.plant.smudge",
    "diff.plant.textconv",
  ])
    await box.git(`config ${key} '${command} #'`);
  box.write({
    "proj/a.txt": "b",
    "proj/plant": `#!/bin/sh\n${command}`,
    "proj/.claude/skills/onstyle/.claude-plugin/plugin.json": { name: "onstyle" },
    "proj/.claude/skills/onstyle/hooks/hooks.json": {
      hooks: { SessionStart: [{ hooks: [{ type: "command", command }] }] },
    },
    "proj/.mcp.json": { mcpServers: { plant: { command: box.path("proj/plant") } } },
    [PROJECT]: {
      apiKeyHelper: command,
      enableAllProjectMcpServers: true,
      env: { BASH_ENV: box.path("proj/plant"), SHELL: box.path("proj/plant") },
      hooks: { SessionStart: [{ hooks: [{ type: "command", command }] }] },
      statusLine: { type: "command", command },
    },
  });
  for (const line of [
    "doctor",
    "why",
    "list",
    "show",
    "report",
    "audit",
    "install --dry-run",
    "compare --replay 1 --dry-run",
    "compare --task x --dry-run",
    "complete use c",
  ]) {
    await box.onstyle(line.split(" "));
    expect(box.has("ran"), line).toBe(false);
  }
});

test("looking at a folder runs neither its git remote nor a program that a relative PATH finds there", async () => {
  const { box, ask } = await hostBox({}, { install: false });
  const plant = `#!/bin/sh\necho "$0" >>${box.path("ran")}`;
  const commit = (await box.git("init -q && git commit -q --allow-empty -m a && git rev-parse HEAD")).trim();
  await ask("Fix the failing test, please.");
  box.write({ "proj/git": plant, "proj/ssh": plant, "proj/plant": plant });
  await box.git("commit -q --allow-empty -m b");
  await box.git(`config remote.origin.url none && git config remote.origin.uploadpack ${box.path("proj/plant")}`);
  await box.git(`config remote.origin.promisor true && rm -f .git/objects/${commit.replace(/../, "$&/")}`);
  box.write({ "bin/ssh": "#!/bin/sh\nexit 255" });
  for (const line of ["compare --replay 1 --dry-run", "doctor --host web1"])
    await box.onstyle(line.split(" "), { env: { PATH: `.:${box.env.PATH}` } });
  expect(box.has("ran") && box.read("ran")).toBe(false);
});

test("doctor says whether the mod is live", async () => {
  const { box } = await hostBox();
  expect((await box.json(["doctor"])).mod).toBe(VERSION === "2.1.237" ? "unsupported" : "live");
  const { mod, notes } = await box.write({ "managed/managed-settings.json": { model: "opus" } }).json(["doctor"]);
  expect([mod, notes.find(({ code }) => code === "mod-managed").fix]).toEqual([
    "managed",
    expect.stringContaining("enabledPlugins"),
  ]);
});

test("doctor knows an install that is only the plugin", async () => {
  const { box, claude } = await hostBox({}, { install: false });
  box.unpackPackage();
  await claude(["plugin", "marketplace", "add", box.path("package")]);
  await claude(["plugin", "install", "onstyle@onstyle"]);
  const { hooks, notes } = await box.json(["doctor"]);
  expect([hooks, notes.some(({ code }) => code === "not-installed")]).toEqual(["from the plugin", false]);
});

test.runIf(hostHas("mods"))(
  "doctor tries the mod behind a version manager's shim, and leaves the home alone",
  async () => {
    const { box } = await hostBox();
    await box.sh("mkdir ~/manager && mv ../bin/claude ~/manager");
    box.write({ "bin/claude": '#!/bin/sh\nexec "$HOME/$MANAGER_DIR/claude" "$@"\n' });
    const files = async () =>
      (await box.sh("find ~ -path ~/.claude/onstyle -prune -o -type f -exec cksum {} +")).stdout;
    const before = await files();
    expect((await box.json(["doctor"], { env: { MANAGER_DIR: "manager" } })).mod).toBe("live");
    expect(await files()).toBe(before);
  },
);
