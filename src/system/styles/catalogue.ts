import type { Launch } from "../../core/host/flags.ts";
import { has } from "../../core/host/versions.ts";
import { builtInStyles } from "../../core/style/built-in.ts";
import { asBody, baseName, MAX_STYLE_BYTES, type Origin, type Style } from "../../core/style/style.ts";
import type { Context } from "../context.ts";
import { readText } from "../disk/read.ts";
import { filesUnder, styleFolders } from "./folders.ts";
import { parsedOnce } from "./parsed.ts";
import type { Plugin } from "./plugins.ts";

async function stylesUnder(context: Context, folder: string, origin: Origin, version?: string): Promise<Style[]> {
  // In a plugin, .MD loads too and symlinks do not.
  const extension = origin === "plugin" ? /\.md$/i : /\.md$/;
  const files = filesUnder(folder, { followLinks: origin !== "plugin" }).filter(
    ({ path, size }) => extension.test(path) && size <= MAX_STYLE_BYTES,
  );
  const found = await parsedOnce(context, folder, files, ({ factsAt }, path) => factsAt(path));
  return found.map((facts): Style => {
    if (!facts.fragile || has(version, "tolerantHeaders")) return { ...facts, origin };
    const { file, hash, bodyAt, bodyLength } = facts;
    return {
      name: baseName(file),
      description: "",
      damage: { kind: "old-host" },
      file,
      hash,
      bodyAt,
      bodyLength,
      origin,
    };
  });
}

/** Every style that Claude Code finds, lowest priority first: the last of a name wins. */
export async function readCatalogue(context: Context, launch: Launch, plugins: Plugin[]): Promise<Style[]> {
  if (launch.flags.bare) return [];
  const styles = [...builtInStyles(launch.version)];
  if (launch.flags.safeMode) return styles;
  for (const plugin of plugins) {
    for (const path of plugin.stylePaths) {
      const found = await stylesUnder(context, path, "plugin", launch.version);
      styles.push(...found.map((style) => ({ ...style, name: `${plugin.name}:${style.name}` })));
    }
  }
  for (const { path, origin } of styleFolders(context, launch))
    styles.push(...(await stylesUnder(context, path, origin, launch.version)));
  return styles;
}

/** Empty for a built-in, whose text is Claude Code's own. */
export const bodyOf = ({ file, bodyAt }: Style): string =>
  file ? asBody((readText(file, MAX_STYLE_BYTES) ?? "").slice(bodyAt)) : "";
