import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { modHooks, pluginHooks } from "../src/core/host/registration.ts";
import { Box, DIST, ROOT } from "./support/box.ts";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

test.each(["hook", "statusline", "tmux-status", "onstyle"])("%s stays small, and loads nothing dear", (entry) => {
  const { bytes, packages } = readJson(`${DIST}/bundles.json`)[entry];
  expect(bytes).toBeLessThan(95_000);
  expect(packages.filter((name) => !/get-east-asian-width|crc-32/.test(name))).toEqual([]);
  const builtIns = [...readFileSync(`${DIST}/${entry}.cjs`, "utf8").matchAll(/require\("(?!\.)(.*?)"\)/g)].map(
    ([, name]) => name,
  );
  expect(builtIns.filter((name) => !/^node:(fs|path|vm)$/.test(name))).toEqual([]);
});

test("the plugin has the package's version", () => {
  expect(readJson(`${ROOT}/.claude-plugin/plugin.json`).version).toBe(readJson(`${ROOT}/package.json`).version);
});

test("the plugin registers the hooks that the installer does, and the mod", () => {
  const launcher = "scripts/plugin.sh";
  const { hooks } = pluginHooks(`"\${CLAUDE_PLUGIN_ROOT}/${launcher}"`);
  expect(readJson(`${ROOT}/hooks/hooks.json`)).toEqual(modHooks(launcher, "./mod.ts", hooks));
});

test("list, show, why and use leave the parsers to the bundle that reads a new file", () => {
  expect(readJson(`${DIST}/bundles.json`)["cli.styles"].packages.join()).not.toMatch(/gray-matter|js-yaml|zod/);
});

test("the entries also run as they are, under tsx", async () => {
  const box = new Box({ "home/.claude/settings.json": { outputStyle: "Concise" } });
  const run = async (...words) =>
    (await box.run([`${ROOT}/node_modules/.bin/tsx`, `${ROOT}/${words[0]}`, ...words.slice(1)], { input: "{}" }))
      .stdout;
  expect(JSON.parse(await run("hooks/hook.ts", "session-start"))).toEqual({
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: expect.stringContaining("Concise") },
  });
  expect(await run("statusline/statusline.ts")).toContain("Concise");
  expect(await run("src/cli/main.ts", "list")).toContain("terse-ssh");
  const modules = readdirSync(`${ROOT}/src`, { recursive: true }).filter((path) =>
    /(?<!\.d|main|-thread)\.ts$/.test(path),
  );
  box.write({ "all.mts": `${modules.map((path) => `import "${ROOT}/src/${path}";`).join("")} console.log("loaded")` });
  expect((await box.run([`${ROOT}/node_modules/.bin/tsx`, box.path("all.mts")])).stdout).toBe("loaded\n");
});
