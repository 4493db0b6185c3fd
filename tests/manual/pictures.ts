import { copyFileSync } from "node:fs";
import { ROOT } from "../support/box.ts";
import { demo } from "./demo.ts";

// Photographs each HTML page of the made-up home for the manual. It needs `chromium` on PATH.

const QUIET =
  "--disable-gpu --no-first-run --disable-background-networking --disable-component-update --hide-scrollbars";

const { box, run, workForAWeek } = await demo({ rules: false });

async function photograph(name, command, height) {
  await run(`onstyle ${command} --html page.html`);
  const asRoot = process.getuid() === 0 ? "--no-sandbox" : "";
  const said = await run(
    `chromium --headless ${QUIET} ${asRoot} --window-size=960,${height} --screenshot=${name}.png page.html`,
  );
  if (!box.has(`home/shop/${name}.png`)) throw new Error(`Chromium took no picture: ${said}`);
  copyFileSync(box.path(`home/shop/${name}.png`), `${ROOT}/docs/pictures/${name}.png`);
}

await photograph("report", "report", 500);
await photograph("compare", "compare --show", 620);
// A chart by week needs some weeks on each side of the rules.
await workForAWeek();
await run("onstyle rules add no flattery offers");
for (let week = 0; week < 3; week++) await workForAWeek();
await photograph("audit", "audit", 520);
