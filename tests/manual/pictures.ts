import { copyFileSync } from "node:fs";
import { ROOT } from "../support/box.ts";
import { demo } from "./demo.ts";

// Photographs each HTML page of the made-up home for the manual. It needs `chromium` on PATH.

const PAGES = [
  ["report", "report", 500],
  ["audit", "audit", 500],
  ["compare", "compare --show", 1720],
];
const QUIET =
  "--disable-gpu --no-first-run --disable-background-networking --disable-component-update --hide-scrollbars";

const { box, run } = await demo();
for (const [name, command, height] of PAGES) {
  await run(`onstyle ${command} --html page.html`);
  const asRoot = process.getuid() === 0 ? "--no-sandbox" : "";
  const said = await run(
    `chromium --headless ${QUIET} ${asRoot} --window-size=960,${height} --screenshot=${name}.png page.html`,
  );
  if (!box.has(`home/shop/${name}.png`)) throw new Error(`Chromium took no picture: ${said}`);
  copyFileSync(box.path(`home/shop/${name}.png`), `${ROOT}/docs/pictures/${name}.png`);
}
