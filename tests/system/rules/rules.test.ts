// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell commands

import { readdirSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { approvalsIn } from "../../../src/core/rules/decide.ts";
import { parseRules } from "../../../src/core/style/rules-schema.ts";
import { followCall } from "../../../src/core/written/command.ts";
import { sourcesBefore } from "../../../src/system/rules/sources.ts";
import { Box, DIST, rounds, SEED, styleFile } from "../../support/box.ts";
import { PLAIN_PROJECT } from "../../support/context.ts";

const withRules = (rules, files = {}) =>
  new Box({
    "home/.claude/settings.json": { outputStyle: "Team" },
    "proj/.claude/output-styles/Team.md": styleFile(`rules:\n${rules}`),
    "proj/guide.md": "Steps",
    ...files,
  });
const write = (box, path, more = {}, options?) =>
  box.hook("pre-tool-use", { tool_name: "Write", tool_input: { file_path: box.path(path) }, ...more }, options);

describe("what a shell command visibly writes", () => {
  const box = new Box({ "proj/a.txt": "private", "proj/b.txt": "", "proj/dir/in.txt": "", "proj/real/deep/x": "" });
  symlinkSync("real/deep", box.path("proj/link"));
  const sources = sourcesBefore({ home: box.home, env: { SECRET: "name" } }, PLAIN_PROJECT);
  const writes = (command) =>
    [...followCall({ tool: "Bash", input: { command }, cwd: box.proj }, sources).writes.keys()]
      .map((path) => path.replace("\uffff", "…"))
      .flatMap((path) =>
        path.startsWith(box.proj) ? path.slice(box.proj.length + 1) : path === "/…" ? "anywhere" : [],
      );

  test.each([
    ["mkdir -pm 755 p/{x,y} dir", "p/x p/y"],
    ["touch -d today -- -n 'a b'", "-n a b"],
    ["cd dir && echo hi > n 2>&1; cd -; ls >> m", "dir/n anywhere dir/m"],
    ["(cd dir); cd dir | cat; touch n", "n"],
    ["cp a.txt b.txt dir/; cp -r dir new", "dir/a.txt dir/b.txt new new/in.txt"],
    ["mkdir n && mv -t n a.txt", "n a.txt n/a.txt"],
    ["cat <<EOF | sudo -u x tee -a n\nmkdir no\nEOF", "n"],
    ["sed -i.bak -e s/a/b/ *.txt; sed -n p dir/in.txt", "a.txt a.txt.bak b.txt b.txt.bak"],
    ["sed -i '' s/a/b/ a.txt", "a.txt"],
    ['D=p; for f in 1 2; do touch "$D/$f"; done', "p/1 p/2"],
    ["mkdir p/$UNKNOWN; touch $OTHER/x", "p/… anywhere"],
    ['bash -lc "env A=1 touch n"; echo $(touch m)', "n m"],
    ["touch link/../n", "real/n"],
    ["echo 'mkdir no > no' # touch no", ""],
    ["cd $(mktemp -d) && touch n", ""],
    ["if true; then { cd dir; } > n; fi", "n"],
    ["rm -rf dir", "dir dir/in.txt"],
    ["[ -d build ] && cd build; touch n", "build/n n"],
    ["for d in dir real; do (cd $d; touch n); done", "dir/n real/n"],
    ["perl -Ilib -Mstrict s.pl a.txt; perl -pi -e 1 b.txt", "b.txt"],
    ["find dir -name '*.txt' -exec sed -i s/x/y/ {} +; find real -delete", "dir/… real/…"],
    ["find . -exec sh -c 'rm \"$1\"' _ {} \\;", "anywhere"],
    ["grep -rl x . | xargs sed -i s/x/y/", "anywhere"],
    ["ls | xargs -I% cp % dir/", "dir/…"],
    ['cd "$(git rev-parse --show-toplevel)" && mkdir n', "anywhere"],
    ['for f in *.txt; do cp "$f" "${f%.txt}.md"; done', "…"],
    ['for f in *.txt; do touch "dir/$f" "${f/a/b}"; done', "dir/a.txt anywhere dir/b.txt"],
    ['d=(a b); mkdir "${d[@]}"', "anywhere"],
    ['F="a.txt b.txt"; rm $F', "anywhere"],
    ["f=/tmp/x; while read f; do rm $f; done", "anywhere"],
    ["D=dir; if true; then D=/tmp; fi; touch $D/n", "anywhere"],
    ["D=dir; D=/tmp true; touch $D/n", "dir/n"],
    ["if [ -d /nope ]; then cd /tmp; fi; touch n", "n"],
    ["false && cd /tmp; touch n", "n"],
    ["cd /nope || touch n", "n"],
    ["bash <<EOF\nmkdir n\nEOF\nsh <<< 'mkdir m'", "n m"],
    ["echo mkdir n | sh", "n"],
    ["curl -s x | sh", "anywhere"],
    ["rtk git rm a.txt; rtk proxy touch n; git.exe rm b.txt", "a.txt n b.txt"],
    ['touch "$(echo n)" "dir/$SECRET"; echo m | xargs touch', "n dir/… m"],
    ['touch "$(cat a.txt)"', "anywhere"],
    ['cat a.txt | xargs touch; sh -c "touch $(< a.txt)"', "anywhere"],
    ['echo "${x:-$(touch n)}" $(($(touch m) + 1)); export E=dir; touch $E/n', "n m dir/n"],
    ["make() { touch n; }; cd dir; make", "dir/n"],
    ["env -C dir touch n", "dir/n"],
    ["i=0; while true; do touch dir/$i; i=$((i+1)); done", "dir/0 dir/…"],
    ["rm real/**/x", "real/…"],
    ["tar xf a.tgz -C /elsewhere && cp /elsewhere/*.md dir/", "dir/…"],
    ["git clone . /elsewhere/c && cp -r /elsewhere/c n", "n n/…"],
    ["sort a.txt > /elsewhere/a && mv /elsewhere/a a.txt", "a.txt"],
    ["trap 'rm a.txt' EXIT; timeout --signal KILL 5 touch n", "a.txt n"],
    ["git mv a.txt n; git rm -q b.txt; git rm -r --cached dir", "a.txt n b.txt"],
    ["find dir real -print0 | xargs -0 rm", "dir/… real/…"],
    ["cd /elsewhere && cat list | xargs rm", "anywhere"],
    ["find /elsewhere -exec cat {} + | xargs rm", "anywhere"],
    ["cd /elsewhere && ls /* | xargs rm", "anywhere"],
    ['eval "$(cat b.txt); rm a.txt"; trap "kill $(cat b.txt); touch n" EXIT', "a.txt n"],
    ["{ ./one; ./two; } | bash", "anywhere"],
    ['f() { echo Looking >&2; echo dir; }; touch "$(f)/n"', "dir/n"],
    ["echo /elsewhere/a > l; ./generate; xargs rm < l", "l anywhere"],
    ["touch ${SECRET:-dir}/n; touch ${UNSET:-dir}/m", "anywhere dir/m"],
    ["echo n m | xargs -n1 cp a.txt", "n m"],
    ["read -r -d '' D <<< dir; touch \"$D/n\"", "dir/n"],
    ['echo host/secret > /elsewhere/f; cp "$(cat /elsewhere/f)" dir/', "dir/…"],
    ["touch dir/{1..3}; cp a.txt{,.bak}", "dir/… a.txt.bak"],
  ])("%s", (command, expected) => {
    expect(writes(command).join(" ")).toBe(expected);
  });

  test.each([
    'cd "$(git rev-parse --show-toplevel)" && cat $f 2>/dev/null | tee >(wc -l)',
    "find . -name '*.txt' -exec grep x {} + | xargs sed -n p",
    "bash --version; bash script.sh; command -v rm",
    "mkdir -p /elsewhere/a/b\ncd /elsewhere/a\nls > notes",
    "git clone . /elsewhere/c && cd /elsewhere/c\ngit log > log",
    "cd /elsewhere || exit 1; touch n",
    "cd /elsewhere && ls > n",
    "cd /elsewhere && ls | xargs rm",
    "find /elsewhere -name '*.log' | xargs -I{} mv {} {}.old",
    "rm -f *.log; t=$(mktemp --suffix=.json); ls > $t",
    'cd /elsewhere && for f in *.txt; do mv "$f" "${f%.txt}.md"; done',
    "git commit -m \"$(cat <<'EOF'\nrm a > b\nEOF\n)\" && npm test 2>&1 | tail",
    'd=$(mktemp -d); cp -r dir "$d"; cd "$d"; touch n; rm -rf "$d"',
    'ls > "${TMPDIR:-/tmp}/out.$$"; touch ~/n',
    "find /elsewhere -delete; ls | xargs -I{} cp {} /elsewhere/",
  ])("%j writes nothing in the project", (command) => {
    expect(writes(command)).toEqual([]);
  });

  test("any text is answered, and a plain write before it is never missed", () => {
    const pieces = [
      "mkdir",
      "cp",
      "sed -i",
      "cd",
      "eval",
      "sh -c",
      "env",
      " ",
      " ",
      ";",
      "&&",
      "|",
      "(",
      ")",
      "$(",
      "${",
      "}",
      "{a,b}",
      "*",
      "[",
      "'",
      '"',
      "`",
      "\\",
      ">",
      "<<",
      "\n",
      "x",
      "for x in",
      "\0",
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }), (parts) => {
        expect(writes(`touch first\n${parts.join("")}`)).toContain("first");
      }),
      { seed: SEED, numRuns: rounds(3000) },
    );
  });
});

describe("a go-ahead", () => {
  const approves = (prompt, require = "approval") =>
    approvalsIn(prompt, parseRules([{ create: "**", require }]).write) !== undefined;
  test.each(["OK", "yes, please go ahead!", "lgtm 👍🏽", "D’accord, vas-y", "ca marche", "Да, давай", "好的，继续吧"])(
    "%s is one",
    (prompt) => expect(approves(prompt)).toBe(true),
  );
  test.each([
    "",
    "No",
    "ok but wait",
    "ok?",
    "thanks",
    "don't do it",
    "ok, now add tests",
    "/continue",
    "pas d'accord",
    "да нет",
    "不可以",
    "ok 👎",
  ])("%j is none", (prompt) => expect(approves(prompt)).toBe(false));
  test("can be a style's own words", () =>
    expect(["make it so", "ok"].map((prompt) => approves(prompt, { approval: ["Make it so"] }))).toEqual([
      true,
      false,
    ]));
  test.each([
    ["/approve", "/approve", true],
    ["/approve", "approve", true],
    ["ship it?", "Ship it? Thanks", true],
    ["!!", "!!", true],
    ["ship it", "ship it?", false],
  ])("under the word %j, %j is one: %s", (word, prompt, expected) =>
    expect(approves(prompt, { approval: [word] })).toBe(expected),
  );
});

describe("the hook", () => {
  test("create covers new files and the folders that they need; change covers any write", async () => {
    const box = withRules(
      '  - { create: "projects/*", require: approval }\n  - { change: [".env", "docs/", "!docs/free.md"], require: approval }',
      { "proj/projects/old/a": "", "proj/.env": "", "proj/docs/a.md": "" },
    );
    symlinkSync("projects", box.path("proj/alias"));
    const decisions = {};
    for (const path of [
      "projects/new/a",
      "alias/new",
      "projects/old/b",
      "projects/old/a",
      ".env",
      "docs/a.md",
      "docs/free.md",
      "../outside",
    ])
      decisions[path] = (await write(box, `proj/${path}`)).decision;
    expect(Object.keys(decisions).filter((path) => decisions[path] === "deny")).toEqual([
      "projects/new/a",
      "alias/new",
      ".env",
      "docs/a.md",
    ]);
    expect(Object.values(decisions)).not.toContain("allow");
  });

  test("a write that cannot be worked out, or passes a limit or the deadline, matches the rules that it could", async () => {
    const many = Object.fromEntries(Array.from({ length: 5100 }, (_, index) => [`proj/data/${index}.json`, ""]));
    const box = withRules(
      "  - { change: data/schema.json, require: approval }\n  - { create: new/, require: approval }",
      {
        ...many,
        "proj/data/schema.json": "",
      },
    );
    const bash = (command) => box.hook("pre-tool-use", { tool_name: "Bash", tool_input: { command } });
    const endless = "for a in data/1*; do for b in data/1*; do for c in data/1*; do touch /tmp/x; done; done; done";
    for (const command of ["rm data/*.json", "rm -r data", "ls | xargs rm", "f() { f; }; f; rm x", endless]) {
      const { decision, reason } = await bash(command);
      expect([command, decision, reason]).toEqual([command, "deny", expect.stringContaining("named plainly")]);
    }
    expect((await bash("ls | xargs rm")).reason).not.toContain("creating");
    for (const command of ["rm data/100*.json", "touch docs/$name", "cat data/*.json", "f() { f; }; f"])
      expect([command, (await bash(command)).decision]).toEqual([command, undefined]);
  }, 60_000);

  test("a write that is only partly known passes where all that it could be is excluded", async () => {
    const box = withRules('  - { change: ["**", "!tmp/**", "!docs/*.md"], require: approval }');
    const decisionOn = async (command) => (await box.json(["rules", "test", "--as", "command", command])).decision;
    expect(await Promise.all(["touch tmp/$a", "touch docs/$a"].map(decisionOn))).toEqual(["pass", "deny"]);
  });

  test("the strictest of the broken rules decides", async () => {
    const box = withRules(
      ["warn", "ask", "deny"]
        .map((action, at) => `  - { create: "[${at}-9]", require: approval, action: ${action} }`)
        .join("\n"),
    );
    expect([(await write(box, "proj/1")).decision, (await write(box, "proj/2")).decision]).toEqual(["ask", "deny"]);
  });

  test("brackets in a glob can be part of a folder's name", async () => {
    const box = withRules('  - { create: ["app/(auth)/**", "app/[id]/*", "@(a|b).md"], require: approval }');
    const paths = ["app/(auth)/x", "app/[id]/x", "a.md", "app/auth/x"];
    const answers = await Promise.all(paths.map((path) => write(box, `proj/${path}`)));
    expect(answers.map(({ decision }) => decision)).toEqual(["deny", "deny", "deny", undefined]);
  });

  test("ask and warn soften a rule, and message adds the author's words", async () => {
    const box = withRules(
      "  - { create: a, require: approval, action: ask, message: Ask ops. }\n  - { create: b, require: approval, action: warn }",
    );
    expect(await write(box, "proj/a")).toMatchObject({
      decision: "ask",
      reason: expect.stringMatching(/show the user a plan.*Ask ops\.$/),
    });
    expect(await write(box, "proj/b")).toMatchObject({
      decision: undefined,
      context: expect.stringContaining("broke a rule"),
    });
  });

  test("a background task's notice does not end an approval", async () => {
    const box = withRules('  - { create: "**", require: approval }');
    await box.hook("stop");
    for (const prompt of ["ok", "<task-notification>done</task-notification>"])
      await box.hook("user-prompt-submit", { prompt });
    expect((await write(box, "proj/x")).decision).toBeUndefined();
  });

  test("a read counts for the conversation that made it", async () => {
    const box = withRules('  - { create: "**", require: { read: guide.md } }');
    await box.hook("post-tool-use", {
      tool_name: "Read",
      tool_input: { file_path: box.path("proj/guide.md") },
      agent_id: "a1",
    });
    expect([(await write(box, "proj/x", { agent_id: "a1" })).decision, (await write(box, "proj/x")).decision]).toEqual([
      undefined,
      "deny",
    ]);
  });

  test("holds after a cd into a nested repository, and spares plan and memory files", async () => {
    const box = withRules('  - { create: "**", require: approval }', { "proj/inner/.git/HEAD": "" });
    expect(
      (await write(box, "proj/inner/x", {}, { cwd: "proj/inner", env: { CLAUDE_PROJECT_DIR: box.proj } })).decision,
    ).toBe("deny");
    box.write({ "home/.claude/output-styles/Team.md": box.read("proj/.claude/output-styles/Team.md") });
    const fromHome = async (path) => (await write(box, `home/${path}`, {}, { cwd: "home" })).decision;
    expect(
      await Promise.all([".claude/plans/p.md", ".claude/projects/-x/memory/m.md", "notes.md"].map(fromHome)),
    ).toEqual([undefined, undefined, "deny"]);
  });

  test("a mistyped rule and a missing file are named, and the other rules hold", async () => {
    const box = withRules(
      "  - { creat: a, require: approval }\n  - { create: b, require: { read: gone.md } }\n  - { create: c, require: approval }",
    );
    expect((await box.hook("session-start")).notice).toContain('rule 1 has the unknown key "creat"');
    expect((await box.json(["doctor"])).problems.map(({ code }) => code)).toEqual([
      "rule-mistyped",
      "rule-file-missing",
    ]);
    expect([(await write(box, "proj/b")).decision, (await write(box, "proj/c")).decision]).toEqual([undefined, "deny"]);
    expect((await box.onstyle(["show"])).stdout).toContain("3. create c needs approval, else deny");
  });
});

test("rules test shows the decision for a path or a command", async () => {
  const box = withRules('  - { create: "projects/**", require: { read: guide.md, approval: true } }');
  const decisionFor = async (...args) => (await box.json(["rules", "test", ...args])).decision;
  expect([
    await decisionFor("projects/my app/a"),
    await decisionFor("cd projects && touch a"),
    await decisionFor("ls projects/a"),
  ]).toEqual(["deny", "deny", "pass"]);
  expect(await decisionFor("projects/a", "--read", "guide.md", "--prompt", "ok")).toBe("pass");
});

test("every starter passes doctor as written", async () => {
  const box = new Box();
  for (const file of readdirSync(`${DIST}/starters`)) {
    const name = file.replace(".md", "");
    await box.onstyle(["new", name]);
    expect((await box.json(["rules", "test", "x", "--style", name])).problems).toEqual([]);
  }
  expect((await box.json(["doctor"])).problems.filter(({ file }) => file?.includes("output-styles"))).toEqual([]);
});
