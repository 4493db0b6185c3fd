import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import {
  appendFileSync,
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { describe, test } from "node:test";
import { scripted, startMockApi } from "../support/mock-api.ts";

// node tests/windows/suite.ts: runs on Windows itself, with Node 22.18 or later and claude.exe on PATH. It needs dist/ and
// release/onstyle-windows-x64.exe, which are built elsewhere. It uses Node's own runner, and so needs no package.

const ROOT = resolve(import.meta.dirname, "../..");
const BUILDS = {
  "the Node package": [process.execPath, join(ROOT, "dist/onstyle.cjs")],
  "the executable": [join(ROOT, "release/onstyle-windows-x64.exe")],
};
const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((dir) => join(dir, name))
    .find(existsSync);
const BASH = process.env.CLAUDE_CODE_GIT_BASH_PATH ?? "C:\\Program Files\\Git\\bin\\bash.exe";
const [CLAUDE, PWSH] = [onPath("claude.exe"), onPath("pwsh.exe")];
const SHELLS = { "Git Bash": [BASH, "-c"], PowerShell: [PWSH, "-NoProfile", "-Command"] };
const SETTINGS =
  '\ufeff{\r\n  "outputStyle": "Concise",\r\n  "statusLine": { "type": "command", "command": "echo \'mine é\'" }\r\n}\r\n';
const REMINDER = 'Reminder for the output style "Concise"';

/** A throwaway profile with a space in its name, an environment built from nothing, and a mock API. */
async function machine(build, shell = "Git Bash") {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "onstyle-")));
  const [home, proj] = [join(root, "Test User"), join(root, "proj")];
  const api = await startMockApi();
  const env = {
    USERPROFILE: home,
    TEMP: join(root, "temp"),
    SystemRoot: process.env.SystemRoot,
    OS: "Windows_NT",
    PATHEXT: ".COM;.EXE;.CMD",
    PATH: [CLAUDE, SHELLS[shell][0]].map(dirname).join(delimiter),
    ...(shell === "Git Bash" ? { CLAUDE_CODE_GIT_BASH_PATH: BASH } : {}),
    ANTHROPIC_BASE_URL: api.url,
    ANTHROPIC_API_KEY: "not-a-real-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    ONSTYLE_MANAGED_DIR: join(root, "managed"),
    NO_COLOR: "1",
  };
  const path = (name) => (name.startsWith("~") ? join(home, ".claude", name.slice(1)) : join(proj, name));
  function write(files) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), typeof text === "string" ? text : JSON.stringify(text));
    }
  }
  mkdirSync(env.TEMP);
  write({ "~/settings.json": SETTINGS, "README.md": "Read me.\n" });
  const run = ([program, ...args], input = "") =>
    new Promise((done) => {
      const options = { cwd: proj, env, windowsHide: true, timeout: 90_000 };
      const child = execFile(program, args, options, (_, stdout, stderr) =>
        done({ status: child.exitCode, stdout, stderr }),
      );
      child.stdin.on("error", () => undefined).end(input);
    });
  const onstyle = (...args) => run([...BUILDS[build], ...args]);
  const json = async (...args) => JSON.parse((await onstyle(...args, "--json")).stdout);
  const settings = () => JSON.parse(readFileSync(path("~/settings.json"), "utf8").trim());
  async function hook(event, payload) {
    const { command, args } = settings().hooks[event][0].hooks[0];
    const { status, stdout } = await run(
      [command, ...args],
      JSON.stringify({ session_id: "s", cwd: proj, ...payload }),
    );
    assert.equal(status, 0);
    return stdout;
  }
  /** Gives what the user would see of the hooks, and what the model was sent. */
  async function ask(prompt, ...args) {
    const { stdout } = await run(
      [CLAUDE, "-p", "--output-format=stream-json", "--verbose", "--include-hook-events", ...args],
      prompt,
    );
    assert.doesNotMatch(stdout, /"outcome":"error"/);
    return { shown: stdout, sent: api.last() };
  }
  return { api, home, proj, env, path, write, run, onstyle, json, settings, hook, ask };
}

for (const build of Object.keys(BUILDS))
  describe(build, () => {
    for (const shell of Object.keys(SHELLS))
      test(`with ${shell}, a session has the reminder, the statusline and /style`, async () => {
        const { onstyle, json, ask, run, settings, path, write, proj } = await machine(build, shell);
        const installed = await onstyle("install");
        assert.equal(installed.status, 0, installed.stderr);
        const { hooks, statusline, mod, problems } = await json("doctor");
        assert.deepEqual([hooks, statusline, mod, problems], ["ok", "ok", "live", []]);

        assert.ok((await ask(scripted({ tokens: 321 }))).sent.includes(REMINDER));
        const folder = join(path("~/projects"), readdirSync(path("~/projects"))[0]);
        const transcript_path = join(
          folder,
          readdirSync(folder).find((name) => name.endsWith(".jsonl")),
        );
        const payload = JSON.stringify({ transcript_path, cwd: proj, output_style: { name: "Concise" } });
        const line = await run([...SHELLS[shell], settings().statusLine.command], payload);
        assert.match(line.stdout, /^mine .*\r?\nConcise \| out 321/);

        const other = await ask("hello", "--settings", '{"outputStyle":"Explanatory"}');
        assert.deepEqual([other.sent.includes(REMINDER), other.sent.includes('style "Explanatory"')], [false, true]);
        write({ "~/output-styles/ops.md": "---\nname: ops\n---\nSpeak in runes." });
        const session = "00000000-0000-4000-8000-000000000001";
        await ask("/style ops", "--session-id", session);
        assert.match((await ask("hello", "--resume", session)).sent, /Speak in runes/);

        await onstyle("uninstall");
        assert.deepEqual(
          [readFileSync(path("~/settings.json"), "utf8"), existsSync(path("~/skills"))],
          [SETTINGS, false],
        );
      });

    test("where Claude Code's options are not known, it sends no reminder that could be wrong", async () => {
      const { onstyle, ask } = await machine(build);
      await onstyle("install", "--no-mod");
      assert.ok(!(await ask("hello", "--settings", '{"outputStyle":"Explanatory"}')).sent.includes(REMINDER));
    });

    test("a write rule holds for each spelling of a path, in each tool", async () => {
      const { onstyle, hook, write, proj, ask, path } = await machine(build, "PowerShell");
      write({ ".claude/onstyle.yaml": 'styles: { "*": { rules: [{ change: "secret/**", require: approval }] } }' });
      await onstyle("install");
      const slashed = proj.replaceAll("\\", "/");
      const spellings = [
        `${proj}\\secret\\a`,
        `${slashed.toLowerCase()}/SECRET/A`,
        `/${slashed[0].toLowerCase()}${slashed.slice(2)}/secret/a`,
        "secret\\a",
        "secret.\\a",
      ];
      const isDenied = async (tool_name, tool_input) =>
        (await hook("PreToolUse", { tool_name, tool_input })).includes('"deny"');
      for (const file_path of [...spellings, `${proj}\\open\\a`])
        assert.deepEqual(
          [
            await isDenied("Write", { file_path }),
            await isDenied("Bash", { command: `echo x > '${file_path}'` }),
            await isDenied("PowerShell", { command: `Set-Content '${file_path}' x` }),
          ],
          Array(3).fill(spellings.includes(file_path)),
          file_path,
        );
      assert.ok(await isDenied("PowerShell", { command: "Get-ChildItem | Remove-Item" }));
      const calls = ["secret", "open"].map((name) => ({
        name: "Write",
        input: { file_path: path(`${name}/a`), content: "x" },
      }));
      await ask(scripted({ calls }), "--permission-mode", "acceptEdits");
      assert.deepEqual([existsSync(path("secret/a")), existsSync(path("open/a"))], [false, true]);
    });

    test("rules on writing are told, checked and audited, and the history is kept", async () => {
      const { onstyle, json, ask, path, write, proj } = await machine(build, "PowerShell");
      await onstyle("install");
      write({ "CLAUDE.md": "No emoji.\r\n", "docs/b.md": "Old 🎉\r\n" });
      assert.equal((await json("rules", "suggest", "--yes")).suggestions[0].from, "CLAUDE.md:1");
      await onstyle("rules", "add", "avoid", "zap", "--in", "markdown", "--files", "docs/**");
      const calls = [
        { name: "PowerShell", input: { command: "git commit -m @'\nShip it 🎉\n'@" } },
        { name: "Write", input: { file_path: path("docs/a.md"), content: "A zap.\n" } },
      ];
      const { sent } = await ask(scripted({ calls, tokens: 100 }), "--permission-mode", "acceptEdits");
      assert.match(sent, /Rules on writing.*commit.*used emoji.*used "zap"/s);

      const { rules } = await json("audit");
      assert.deepEqual([rules[0].value, rules[0].since.broken], ["zap", 1]);
      assert.deepEqual(
        (await json("check", "docs\\")).breaks.map(({ file }) => file),
        ["docs/a.md", "docs/b.md"],
      );
      await ask(scripted({ tokens: 50 }));
      const report = await json("report", "--by", "project", "--project", proj);
      assert.deepEqual(
        [report.total.outputTokens, report.groups[0].name, report.gaps],
        [350, proj.replaceAll("\\", "/"), []],
      );
      assert.equal((await json("diff")).sessions.length, 2);
      await onstyle("export", "--name", "desk", "--output", "desk.json");
      assert.doesNotMatch(readFileSync(path("desk.json"), "utf8"), /Test User|C:/);
      assert.equal((await json("report", "--with", "desk.json")).total.outputTokens, 350);
    });

    test("styles are made and chosen where Claude Code reads them, also in a file that is open", async () => {
      const { onstyle, json, path } = await machine(build);
      const held = openSync(path("~/settings.json"), "r");
      await onstyle("new", "ops", "--from", "terse-ssh");
      assert.equal((await onstyle("use", "ops", "--scope", "user")).status, 0);
      closeSync(held);
      assert.match(readFileSync(path("~/settings.json"), "utf8"), /"outputStyle": "ops"/);
      assert.equal((await json("why")).style, "ops");
      assert.match((await onstyle("show", ".claude\\output-styles\\ops.md")).stdout, /ops/);
      assert.match((await onstyle("compare")).stderr, /^onstyle: .*WSL\.\n$/);
    });

    test("a project's shared file gets no path of this machine, and its hooks raise no error", async () => {
      for (const shell of Object.keys(SHELLS)) {
        const { onstyle, json, ask, path } = await machine(build, shell);
        await onstyle("install", "--scope", "project", "--mod");
        assert.doesNotMatch(readFileSync(path(".claude/settings.json"), "utf8"), /Test User/);
        assert.equal((await ask("hello")).sent.split(REMINDER).length, 2);
        assert.deepEqual((await json("doctor")).problems, []);
        writeFileSync(path(".claude/settings.local.json"), "{}");
        assert.equal((await json("doctor")).hooks, "not installed");
      }
    });

    test("a team's statusline shows, with ours where onstyle is installed for the project", async () => {
      for (const shell of Object.keys(SHELLS)) {
        const { onstyle, run, write, path, env, home } = await machine(build, shell);
        // Git Bash sets this itself. MSYS2's bash, which stands in for it under Wine, does not.
        env.HOME = home;
        write({ ".claude/settings.json": { statusLine: { type: "command", command: "echo team" } } });
        await onstyle("install", "--scope", "project");
        const shown = async (file) =>
          (await run([...SHELLS[shell], JSON.parse(readFileSync(path(file), "utf8")).statusLine.command], "{}")).stdout;
        assert.match(await shown(".claude/settings.json"), /^team\s*$/);
        assert.match(await shown(".claude/settings.local.json"), /^team\r?\n./);
      }
    });

    test("run pins a style, and takes no word of a prompt for an option", async () => {
      const { onstyle, api } = await machine(build);
      await onstyle("install");
      await onstyle("run", "--output-style", "Explanatory", "--", "-p", "what does --host do");
      assert.match(api.last(), /style "Explanatory"/);
    });
  });

test("an upgrade to another build and version works while the old program runs, and a purge leaves nothing", async () => {
  const { onstyle, run, hook, path, env, home, proj } = await machine("the executable");
  await onstyle("install");
  const next = join(proj, "next");
  cpSync(join(ROOT, "dist"), next, { recursive: true });
  appendFileSync(join(next, "hook.cjs"), ';require("node:fs").writeFileSync(1, "NEXT");');
  writeFileSync(join(proj, "wait.cjs"), 'console.log("up"); setTimeout(() => {}, 60000);');
  const running = spawn(path("~/onstyle/current/node.exe"), [join(proj, "wait.cjs")], { env, windowsHide: true });
  await new Promise((up) => running.stdout.once("data", up));
  const upgraded = await run([process.execPath, join(next, "onstyle.cjs"), "install", "--dry-run"]);
  await run([process.execPath, join(next, "onstyle.cjs"), "install"]);
  assert.match(await hook("SessionStart", { source: "startup" }), /^NEXT.*Reminder/, upgraded.stderr);
  const purged = await run([join(home, ".local/bin/onstyle.exe"), "uninstall", "--purge"]);
  running.kill();
  assert.deepEqual(
    [purged.stderr, existsSync(path("~/onstyle")), readdirSync(join(home, ".local/bin"))],
    ["", false, []],
  );
});

test("another program with the command's name outlasts an install and a purge", async () => {
  const { onstyle, home } = await machine("the executable");
  const command = join(home, ".local/bin/onstyle.exe");
  mkdirSync(dirname(command), { recursive: true });
  writeFileSync(command, "mine");
  for (const args of [["install"], ["uninstall", "--purge"]]) {
    assert.equal((await onstyle(...args)).status, 0);
    assert.ok(readFileSync(command, "utf8") === "mine", args[0]);
  }
});

test("ONSTYLE_DISABLE switches the hooks off", async () => {
  const { onstyle, hook, write, env } = await machine("the Node package");
  write({ ".claude/onstyle.yaml": 'styles: { "*": { rules: [{ create: "**", require: approval }] } }' });
  await onstyle("install");
  const beforeWrite = () => hook("PreToolUse", { tool_name: "Write", tool_input: { file_path: "a" } });
  assert.match(await beforeWrite(), /"deny"/);
  env.ONSTYLE_DISABLE = "1";
  assert.equal(await beforeWrite(), "");
});

test("a damaged install says so at a session's start, and fails no hook", async () => {
  const { onstyle, hook, path } = await machine("the Node package");
  await onstyle("install");
  writeFileSync(path(`~/onstyle/app/${readdirSync(path("~/onstyle/app"))[0]}/hook.cjs`), "}");
  assert.deepEqual([/damaged/.test(await hook("SessionStart")), await hook("UserPromptSubmit")], [true, ""]);
});

for (const shell of Object.keys(SHELLS))
  test(`with ${shell}, the plugin raises no error, says how to install, and then gives /style`, async () => {
    const { ask, onstyle } = await machine("the Node package", shell);
    const withPlugin = (prompt) => ask(prompt, "--plugin-dir", ROOT);
    assert.match((await withPlugin("hello")).shown, /onstyle-windows-x64\.exe install/);
    assert.doesNotMatch((await withPlugin("hello")).shown, /onstyle-windows/);
    assert.match((await withPlugin("/style Concise")).shown, /onstyle-windows-x64\.exe install/);
    await onstyle("install", "--no-mod");
    const { shown } = await withPlugin("/style Concise");
    assert.deepEqual([/is pinned/.test(shown), /onstyle-windows/.test(shown)], [true, false]);
  });
