import { beforeAll, expect, test } from "vitest";
import { Box, ROOT } from "../../support/box.ts";
import { hostBox, occurrences, until } from "../../support/host.ts";
import { commandsOfStep } from "../../support/manual.ts";
import { tmuxServer, tmuxTest } from "../../support/tmux.ts";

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

test("the tarball lists no package to pull in, and packing leaves the clone as it was", async () => {
  const { stdout } = await source.sh(`tar xzOf ${TARBALL} package/package.json`);
  expect(Object.keys(JSON.parse(stdout)).filter((key) => /dependencies/i.test(key))).toEqual([]);
  expect(await source.git("status --short", "packing")).toBe("");
});

test("git gives every script LF, whatever its settings", async () => {
  await source.git("-c core.autocrlf=true clone -q . ../windows");
  expect((await source.sh("grep -rlI --exclude-dir=.git \"$(printf '\\r')\" ../windows")).stdout).toBe("");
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
    `echo {} >package.json && npm install --allow-git=root ${GIT_URL} && npx onstyle install && rm -rf node_modules`,
  ],
  ["git, through npx", `npx --yes --allow-git=root ${GIT_URL} install && rm -r ${source.path("npm/_npx")}`],
  ["git, globally", `${GLOBAL} --install-links --allow-git=root ${GIT_URL} && ../global/bin/onstyle install`],
])("%s", async (_, script) => {
  const { box, ask } = await hostBox({ "home/.claude/settings.json": { outputStyle: "Concise" } }, { install: false });
  const { status, stdout, stderr } = await box.sh(script, { env: npm });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain("Concise | out 600");
  expect(await ask("hello")).toContain('Reminder for the output style "Concise"');
});

test("a global install from git without --install-links works or refuses, and never leaves a broken command", async () => {
  const box = new Box();
  const { status, stderr } = await box.sh(`${GLOBAL} --allow-git=root ${GIT_URL}`, { env: npm });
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

test("the repository is a plugin that works from the first session, and one step adds the command", async () => {
  const { box, claude, ask } = await hostBox(
    { "home/.claude/settings.json": { outputStyle: "Concise" } },
    { install: false },
  );
  Object.assign(box.env, npm, { NODE_ENV: "production" });
  await box.git(`clone -q ${source.proj} ../clone`);
  await claude(["plugin", "marketplace", "add", box.path("clone")]);
  await claude(["plugin", "install", "onstyle@onstyle"]);
  const reminders = async () => occurrences(await ask("hello"), "Reminder for the output style");
  expect(await reminders()).toBe(1);

  const offered = async () => /run: (sh .*)/.exec((await claude(["-p", "/style"])).stdout)?.[1];
  const command = async (words) => (await box.sh(`"$HOME/.local/bin/onstyle" ${words}`)).stdout;
  const listed = async () =>
    [...(await claude(["plugin", "list"])).stdout.matchAll(/onstyle@.*?Status: ([^\n]*)/gs)].map(
      ([, status]) => status,
    );
  const settings = box.read("home/.claude/settings.json");
  await box.sh(await offered());
  expect(await command("why")).toContain("Concise");
  expect([await offered(), await box.git("status --short", "clone")]).toEqual([undefined, ""]);
  expect([box.read("home/.claude/settings.json"), await listed()]).toEqual([settings, ["✔ enabled"]]);
  expect(JSON.parse(await command("doctor --json"))).toMatchObject({
    hooks: "from the plugin",
    problems: [],
    notes: [],
  });
  expect(JSON.parse(await command("--json")).installed).toBe(true);

  // The command follows the plugin to its next version, until the user installs it in its own right.
  const update = (version) =>
    box.sh(`sed -i.old 's/"version": "[^"]*"/"version": "${version}"/' package.json .claude-plugin/plugin.json`, {
      cwd: "clone",
    });
  await update("9.0.0");
  expect([await reminders(), await command("--version")]).toEqual([1, "9.0.0\n"]);
  await command("install --scope local");
  await update("9.1.0");
  await ask("hello", [], { cwd: "elsewhere" });
  expect(await command("--version")).toBe("9.0.0\n");
  await command("install");
  expect([await reminders(), await listed()]).toEqual([1, ["✔ enabled"]]);
});

test("the plugin installs the libraries of the product and its build, and no tool that only checks it", async () => {
  const { box, claude } = await hostBox({}, { install: false });
  Object.assign(box.env, npm);
  await claude(["plugin", "marketplace", "add", source.proj]);
  await claude(["plugin", "install", "onstyle@onstyle"]);
  const installed = (await box.sh("ls ~/.claude/plugins/cache/onstyle/onstyle/*/node_modules")).stdout.split("\n");
  expect(["esbuild", "zod", "vitest", "typescript", "@biomejs"].filter((name) => installed.includes(name))).toEqual([
    "esbuild",
    "zod",
  ]);
});

tmuxTest("the page for teams works word for word, for a teammate who has installed nothing", async () => {
  const url = "https://git.example/onstyle.git";
  const identity = "[user]\nname = t\nemail = t@example.com\n";
  const files = { "home/.gitconfig": `${identity}[url "file://${source.proj}"]\ninsteadOf = ${url}\n` };
  const [share, offer] = [1, 2].map((step) =>
    commandsOfStep("docs/teams.md", step).join("\n").replaceAll("REPOSITORY", url),
  );
  const [lead, mate] = [await hostBox(files), await hostBox(files, { install: false })];
  for (const { box } of [lead, mate]) Object.assign(box.env, npm);
  await lead.box.git("init -qb main");
  const setUp = await lead.box.sh(`set -e; PATH=$PATH:~/.local/bin\n${share}\n${offer}`);
  expect(setUp.status, setUp.stderr).toBe(0);

  await mate.box.git(`clone -q ${lead.box.proj} . && git switch -qc work && git commit -q --allow-empty -m Stuff`);
  const { open, see, type } = tmuxServer(mate.box);
  const pane = await open("claude");
  await until(() => mate.box.has("home/.claude/plugins/marketplaces/onstyle/action.yml"));
  await type(pane, "hello");
  await see(pane, "mock reply");
  expect(mate.api.last()).toContain("Output Style: Team");
  await type(pane, "/plugin");
  await see(pane, /Discover.*\] onstyle/s);

  const action = await mate.box.sh(`git clone -q ${url} ../action && sh ../action/scripts/action.sh`, {
    env: { GITHUB_ACTIONS: "true", GITHUB_BASE_REF: "main", TITLE: "fix: work", BODY: "Done 🎉" },
  });
  expect([action.status, action.stdout.match(/^::error.*(conventional|emoji)/gim)?.length]).toEqual([1, 2]);

  await mate.box.sh(offer.split("\n")[1]);
  expect(await mate.ask("hello")).toMatch(/Reminder for the output style "Team".*feat/s);
  expect(await mate.box.git("status --short")).toBe("");
});
