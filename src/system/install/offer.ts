import { launcherPath } from "../../core/host/registration.ts";
import { shellWord } from "../../core/text/printable.ts";
import type { Context } from "../context.ts";
import { statOf } from "../disk/read.ts";

/** How to get the `onstyle` command, for a user who has only the plugin. */
export function commandOffer(context: Context): string | undefined {
  const places = [launcherPath(context), ...(context.env.PATH ?? "").split(":").map((dir) => `${dir}/onstyle`)];
  if (places.some((path) => statOf(path)?.isFile())) return undefined;
  const launcher = shellWord(`${context.bundleDir}/run`);
  return `To get the onstyle command (report, audit, compare), run: sh ${launcher} onstyle install --link`;
}
