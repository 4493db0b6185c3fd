import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { ROOT } from "../support/box.ts";
import { textOf } from "../support/manual.ts";
import { demo } from "./demo.ts";

// A `console` block in the manual holds commands and what they really print. `npm run docs` writes it again.

const BLOCK = /(?<=^```console\n).*?(?=\n```$)/gms;
const LATER = "<!-- a week later -->";
const pages = ["README.md", "CHANGELOG.md", ...readdirSync(`${ROOT}/docs`).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith(".md"),
);

// Another Claude Code prints another version.
test.skipIf(process.env.TEST_CLAUDE).each(pages.filter((page) => textOf(page).match(BLOCK)))(
  "%s shows real output",
  async (page) => {
    const text = textOf(page);
    const { run, workForAWeek } = await demo({
      rules: !text.includes(LATER),
      install: !/^\$ onstyle install$/m.test(text),
      pane: text.includes("$ onstyle tmux panes"),
    });
    const blocks = [];
    for (const [index, part] of text.split(LATER).entries()) {
      if (index > 0) await workForAWeek({ withTeammate: text.includes("desktop.json") });
      for (const block of part.match(BLOCK) ?? []) {
        const lines = [];
        for (const [line, command] of block.matchAll(/^\$ (.*)/gm)) lines.push(line, await run(command));
        blocks.push(lines.filter(Boolean).join("\n"));
      }
    }
    await expect(text.replace(BLOCK, () => blocks.shift())).toMatchFileSnapshot(`${ROOT}/${page}`);
  },
);

test.each(pages)("the links of %s lead somewhere", (page) => {
  const anchorsIn = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    try {
      const target = textOf(path ? `${page.replace(/[^/]*$/, "")}${path}` : page);
      return anchor && !anchorsIn(target).includes(anchor);
    } catch {
      return true;
    }
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the picture of the statusline is what it prints", async () => {
  const { run } = await demo();
  const line = await run("onstyle statusline < payload.json", { NO_COLOR: "" });
  const colours = { 2: "#8a93a0", 31: "#f07178", 32: "#8fd18f", 33: "#efb118", 36: "#56c8d8" };
  const [first, ...rest] = line.split("\x1b[");
  const spans = rest.map((part) =>
    part.replace(/^(\d+)m(.*)/, (_, code, text) => `<tspan fill="${colours[code] ?? "#e4e7eb"}">${text}</tspan>`),
  );
  await expect(`<svg xmlns="http://www.w3.org/2000/svg" width="640" height="44">
<title>The statusline</title>
<rect width="640" height="44" rx="6" fill="#15181c"/>
<text x="16" y="27" font-family="monospace" font-size="15" fill="#e4e7eb">${first}${spans.join("")}</text>
</svg>
`).toMatchFileSnapshot(`${ROOT}/docs/pictures/statusline.svg`);
});
