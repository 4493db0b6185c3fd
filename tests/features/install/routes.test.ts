import { beforeAll, expect, test } from "vitest";
import { Box, ROOT } from "../../support/box.ts";
import { hostBox, occurrences } from "../../support/host.ts";

// Each way in, from a repository that holds only what git tracks, with npm working offline from its cache.

const source = new Box();
const npm = {
  npm_config_cache: source.path("npm"),
  npm_config_registry: process.env.TEST_NPM_REGISTRY,
  npm_config_offline: "true",
  npm_config_audit: "false",
};
const GIT_URL = `git+file://${source.proj}`;
const TARBALL = `${source.root}/onstyle.tgz`;

beforeAll(async () => {
  // Only the downloads are shared with the real cache. Where another npm clears a shared `tmp` folder, npm 10 reports
  // the file that it lost as EEXIST.
  await source.sh(
    'mkdir -p ../npm/_cacache && ln -s "$CACHE"/_cacache/content-* "$CACHE"/_cacache/index-* ../npm/_cacache',
    {
      env: { CACHE: process.env.TEST_NPM_CACHE },
    },
  );
  await source.sh(
    `cd "$ROOT" && git ls-files -co --exclude-standard | grep -v '^tests/' | tar cf - -T - | tar xf - -C "$TO"`,
    { env: { ROOT, TO: source.proj } },
  );
  await source.git("init -q && git add -A && git commit -qm source");
  const packed = await source.sh(
    `git clone -q . ../packing && cd ../packing && npm pack && mv onstyle-*.tgz ${TARBALL}`,
    { env: npm },
  );
  expect(packed.status, packed.stderr).toBe(0);
});

const GLOBAL = "npm install --global --prefix ../global";

test.each([
  [
    "install.sh",
    `git clone -q ${source.proj} ../clone && ../clone/install.sh && rm -rf ../clone && "$HOME/.local/bin/onstyle" --version`,
  ],
  ["the tarball, globally", `${GLOBAL} ${TARBALL} && ../global/bin/onstyle install`],
  [
    "git, into a project",
    `echo {} >package.json && npm install ${GIT_URL} && npx onstyle install && rm -rf node_modules`,
  ],
  ["git, through npx", `npx --yes ${GIT_URL} install && rm -r ${source.path("npm/_npx")}`],
  ["git, globally", `${GLOBAL} --install-links ${GIT_URL} && ../global/bin/onstyle install`],
])("%s", async (_, script) => {
  const { box, ask } = await hostBox({ "home/.claude/settings.json": { outputStyle: "Concise" } }, { install: false });
  const { status, stdout, stderr } = await box.sh(script, { env: npm });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain("Concise | out 600");
  expect(await ask("hello")).toContain('Reminder for the output style "Concise"');
});

test("a global install from git without --install-links works or refuses, and never leaves a broken command", async () => {
  const box = new Box();
  const { status, stderr } = await box.sh(`${GLOBAL} ${GIT_URL}`, { env: npm });
  expect(status === 0 ? (await box.sh("../global/bin/onstyle --help")).stdout : stderr).toContain(
    status === 0 ? "Usage" : "--install-links",
  );
});

test("the packed package is a valid plugin, and each hook acts once beside the settings entries", async () => {
  const { box, claude, ask } = await hostBox(
    { "home/.claude/settings.json": { outputStyle: "Concise" } },
    { install: false },
  );
  await box.sh(`tar xzf ${TARBALL} -C ..`);
  const validated = await claude(["plugin", "validate", "../package"]);
  expect(validated.status, validated.stdout).toBe(0);
  const reminders = async () =>
    occurrences(await ask("hello", ["--plugin-dir", "../package"]), "Reminder for the output style");
  expect(await reminders()).toBe(1);
  await box.onstyle(["install"]);
  expect(await reminders()).toBe(1);
});

test("the repository is a plugin that works from the first session, and /style leads to the command", async () => {
  const { box, claude, ask } = await hostBox(
    { "home/.claude/settings.json": { outputStyle: "Concise" } },
    { install: false },
  );
  Object.assign(box.env, npm);
  await box.git(`clone -q ${source.proj} ../clone`);
  await claude(["plugin", "marketplace", "add", box.path("clone")]);
  await claude(["plugin", "install", "onstyle@onstyle"]);
  expect(occurrences(await ask("hello"), "Reminder for the output style")).toBe(1);
  const offered = async () => /run: (sh .*)/.exec((await claude(["-p", "/style"])).stdout)?.[1];
  await box.sh(await offered());
  expect((await box.sh('"$HOME/.local/bin/onstyle" why')).stdout).toContain("Concise");
  expect([await offered(), await box.git("status --short", "clone")]).toEqual([undefined, ""]);
});
