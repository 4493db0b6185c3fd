import type { FileScope } from "../../core/host/layers.ts";
import type { Resolution } from "../../core/style/resolve.ts";
import { DEFAULT, folded, type Style } from "../../core/style/style.ts";
import { Failure } from "../../core/text/failure.ts";
import { placeOf } from "../../core/text/path.ts";
import { printable, quoted } from "../../core/text/printable.ts";
import type { Context } from "../../system/context.ts";
import { realPath } from "../../system/disk/read.ts";
import { projectRoot } from "../../system/host/repository.ts";
import { createFile, keepOutOfGit } from "../../system/install/files.ts";
import { styleFolderIn, userStyleFolder } from "../../system/styles/folders.ts";
import { personalOverlayFile } from "../../system/styles/resolve.ts";

export const overlayHint = (context: Context): string =>
  `To give a built-in style rules or a reminder of your own, name it in ${placeOf(context, personalOverlayFile(context))}.`;

export function checkName(context: Context, name: string, styles: Style[]): void {
  if (/[/\\]|^[.\s-]|\s$|---/.test(name) || !name || printable(name) !== name || Buffer.byteLength(name) > 200) {
    throw new Failure(
      `${quoted(name)} cannot be a style's name. Use up to 200 bytes with no slash or ---, and no leading dot, dash or space.`,
      2,
    );
  }
  const reserved = [
    DEFAULT,
    "none",
    "readme",
    ...styles.flatMap((style) => (style.origin === "built-in" ? [folded(style.name)] : [])),
  ];
  if (reserved.includes(folded(name)))
    throw new Failure(`${quoted(name)} is a built-in or reserved name. Choose another. ${overlayHint(context)}`);
}

/** Never overwrites. A local style is in the project, and kept out of git. */
export function addStyleFile(
  context: Context,
  { styles, launch }: Resolution,
  name: string,
  text: string,
  scope: FileScope,
): string {
  const root = projectRoot(launch.dir);
  const folder = scope === "user" || root === realPath(context.home) ? userStyleFolder(context) : styleFolderIn(root);
  const twin = styles.find((style) => folded(style.name) === folded(name) && style.file?.startsWith(`${folder}/`));
  if (twin)
    throw new Failure(
      `${placeOf(context, twin.file)} already has the name ${quoted(twin.name)}. Edit that file, or choose another name.`,
    );
  const file = `${folder}/${name}.md`;
  createFile(context, file, text);
  if (scope === "local") keepOutOfGit(context, file);
  return file;
}
