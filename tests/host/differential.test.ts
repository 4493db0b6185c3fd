import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/core/stats/random.ts";
import { launchIn } from "../../src/system/host/launch.ts";
import { bodyOf, resolveStyle } from "../../src/system/styles/resolve.ts";
import { rounds, SEED } from "../support/box.ts";
import { ownContext } from "../support/context.ts";
import { hostBox, VERSION } from "../support/host.ts";

const NAMES = ["terse", "terse", "Terse", "ops", "ops", "Concise", "concise", "default", "Brève"];
const STYLE_FOLDERS = [
  "home/.claude",
  "proj/.claude",
  "proj/.claude",
  "proj/pkg/.claude",
  "proj/pkg/src/.claude",
  ".claude",
  "tree/.claude",
  "plugin",
];
const SETTINGS = [
  "home/.claude/settings.json",
  "home/.claude/settings.local.json",
  ...["proj", "proj/pkg", "tree"].flatMap((dir) => [
    `${dir}/.claude/settings.json`,
    `${dir}/.claude/settings.local.json`,
  ]),
];

/** A seeded tree of settings and styles. Each style's body is a word of its own. */
async function randomTree(box, random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const repository = pick(["none", "proj", "proj", "worktree", "nested"]);
  if (repository !== "none") await box.git("init -q && git commit -q --allow-empty -m start");
  if (repository === "worktree") await box.git("worktree add -q ../tree");
  if (repository === "nested") await box.git("init -q", "proj/pkg");

  const header = () =>
    pick([
      "",
      "",
      `name: ${pick(NAMES)}`,
      `name: "${pick(NAMES)}"\ndescription: Use when: x`,
      `name: ${pick(NAMES)}\nx: "open`,
      "name:",
      "force-for-plugin: true",
    ]);
  const saved = [
    (text) => text,
    (text) => text,
    (text) => `\ufeff${text}`,
    (text) => text.replaceAll("\n", "\r\n"),
    (text) => `\n${text}`,
  ];
  for (let serial = 0; serial < 7; serial++) {
    // On 2.1.237 no order decides between equal names in one folder, so there each folder holds one file.
    const folder = VERSION === "2.1.237" ? [...new Set(STYLE_FOLDERS)][serial] : pick(STYLE_FOLDERS);
    const path = `${folder}/output-styles/${pick(["", "", "sub/", ".hidden/"])}${pick(NAMES)}${pick([".md", ".md", ".md", ".MD"])}`;
    if (!box.has(path)) box.write({ [path]: pick(saved)(`---\n${header()}\n---\nWORD_${serial}_\n`) });
    if (random() < 0.1 && VERSION !== "2.1.237") {
      const link = `${pick(STYLE_FOLDERS)}/output-styles/${pick(NAMES)}.md`;
      if (!box.write({ [`${link}.keep`]: "" }).has(link)) symlinkSync(box.path(path), box.path(link));
    }
  }
  const setting = () => ({
    outputStyle: pick([...NAMES, ...NAMES, "", "acme:terse", "acme:ops", "learning", "Explanatory"]),
  });
  const spoilt = [
    {},
    {},
    {},
    {},
    { model: 5 },
    { unknown: 1 },
    { permissions: { allow: [5] } },
    { outputStyle: null },
    { env: [] },
  ];
  for (const file of SETTINGS)
    if (random() < 0.4) box.write({ [file]: pick(saved)(JSON.stringify({ ...setting(), ...pick(spoilt) }, null, 1)) });
  box.write({ "plugin/.claude-plugin/plugin.json": { name: "acme" } });
  const args = [
    ...(random() < 0.3 ? ["--plugin-dir", box.path("plugin")] : []),
    ...(random() < 0.2 ? ["--settings", JSON.stringify({ ...setting(), ...pick(spoilt) })] : []),
    ...(random() < 0.2 ? ["--setting-sources", pick(["user", "project", "local", "user,local", "project,local"])] : []),
  ];
  return { args, cwd: pick(["proj", "proj", "proj/pkg", "proj/pkg/src", "home", "tree", "tree/sub"]) };
}

test.each(Array.from({ length: rounds(12) }, (_, index) => SEED * 1000 + index))(
  "tree %i loads what we resolve",
  async (seed) => {
    const { box, ask } = await hostBox({}, { install: false });
    const { args, cwd } = await randomTree(box, seededRandom(seed));
    const request = await ask("hello", args, { cwd });
    Object.assign(process.env, { HOME: box.home, ONSTYLE_MANAGED_DIR: box.env.ONSTYLE_MANAGED_DIR });
    const { style } = await resolveStyle(ownContext(), launchIn(ownContext(), box.path(cwd), args, VERSION));
    const sent = { name: /# Output Style: (.*)/.exec(request)?.[1], word: /WORD_\d_/.exec(request)?.[0] };
    const tree = (
      await box.sh(
        "grep -RaH '' --include='*.md' --include='*.MD' --include='settings*' . | tr -d '\\r'; find . -name .git -o -type l -name '*.md' -ls",
        { cwd: "." },
      )
    ).stdout;
    expect(
      { name: style?.name, word: style && /WORD_\d_/.exec(bodyOf(style))?.[0] },
      `in ${cwd} with ${args}\n${tree}`,
    ).toEqual(sent);
  },
);
