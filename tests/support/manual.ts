import { readFileSync } from "node:fs";
import { ROOT } from "./box.ts";

export const textOf = (page) => readFileSync(`${ROOT}/${page}`, "utf8");

/** The command lines that a reader would type in one numbered step of a guide. */
export function commandsOfStep(page, number) {
  const step = textOf(page)
    .split(/^## /m)
    .find((section) => section.startsWith(`${number}.`));
  return [...step.matchAll(/^```(sh|console)\n(.*?)\n```$/gms)].flatMap(([, kind, block]) =>
    kind === "sh" ? block.split("\n") : [...block.matchAll(/^\$ (.*)/gm)].map(([, command]) => command),
  );
}
