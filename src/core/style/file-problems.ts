import { fileName, parentOf, placeOf } from "../text/path.ts";
import { printable, quoted, shellWord } from "../text/printable.ts";
import type { Problem } from "./problem.ts";
import type { Resolution } from "./resolve.ts";
import { baseName, type Damage, folded, MAX_STYLE_BYTES, type Style } from "./style.ts";

// Style files that Claude Code skips or misreads.

/** What is on the disk beside the styles that loaded. */
export interface StyleFiles {
  /** Every file in each folder that Claude Code searches. */
  folders: { path: string; size: number }[][];
  /** The files in folders that look like such a folder and are not. */
  strays: string[];
}

const DAMAGE: Record<Damage["kind"], [what: string, fix: string]> = {
  encoding: ["is misread", "Save it as UTF-8 with LF or CRLF line ends."],
  misplaced: ["has frontmatter that is read as body text", "Make a bare --- its very first line."],
  unclosed: ["has frontmatter with no closing ---, so it is read as body text", "Add the closing --- line."],
  cut: ["has --- inside its frontmatter, so the keys after it are lost", "Take the --- out of that line."],
  broken: [
    "has frontmatter that is not valid YAML, so all of it is dropped",
    "Correct it; look for an unclosed quote.",
  ],
  "old-host": [
    "has a BOM, or CRLF with an unquoted colon, so this Claude Code drops its frontmatter",
    "Save it without a BOM and with LF line ends, or update Claude Code.",
  ],
};

/** Its message is what follows the file's name. */
type FileProblem = Problem & { file: string };

export function damageProblem(file: string, { kind, detail, followsBlankLines }: Damage): FileProblem {
  const [what, fix] = DAMAGE[kind];
  const code = kind === "encoding" ? "style-encoding" : `frontmatter-${kind}`;
  const message = `${what}${detail ? `: ${printable(detail)}` : ""}.`;
  return { code, file, message, fix, repair: followsBlankLines ? { kind: "trim-start", file } : undefined };
}

const isReadme = (name: string): boolean => /(^|[:/])readme(\.[^/]*)?$/i.test(name);

function contentProblems({ file, damage, lookAlikes = [], name }: Style): FileProblem[] {
  if (!file) return [];
  if (isReadme(name)) {
    const message = "is listed as a style, like every .md file in that folder.";
    return [{ code: "stray-readme", file, note: true, message, fix: "To hide it, rename it to README.txt." }];
  }
  const keys = lookAlikes.map(([written, real]): FileProblem => {
    const message = `has the key ${quoted(written)}, which is ignored.`;
    return { code: "look-alike-key", file, message, fix: `Spell it "${real}".` };
  });
  return damage ? [...keys, damageProblem(file, damage)] : keys;
}

function skipped(file: string, size: number): FileProblem[] {
  if (file.endsWith(".md") && size > MAX_STYLE_BYTES)
    return [{ code: "style-too-large", file, message: "is over 1 MiB, so Claude Code skips it.", fix: "Shorten it." }];
  const to = file.replace(/\.(md|markdown|md\.txt)$/i, ".md");
  if (to === file || isReadme(file)) return [];
  const message = "is skipped: only files that end in lower-case .md load.";
  const fix = `Rename it to ${printable(fileName(to))}.`;
  return [{ code: "wrong-extension", file, message, fix, repair: { kind: "rename-file", file, to } }];
}

function duplicates({ styles, places }: Resolution, files: Set<string | null>): FileProblem[] {
  const inFolder = styles.filter(({ file, name }) => files.has(file) && !isReadme(name));
  const winners = new Map(inFolder.map(({ name, file }) => [name, file]));
  return inFolder.flatMap(({ name, file }) => {
    const winner = winners.get(name) ?? null;
    const message = `and ${placeOf(places, winner)} are both named ${quoted(name)}; only the second loads.`;
    return file && file !== winner
      ? { code: "duplicate-name", file, message, fix: "Give one of them another name." }
      : [];
  });
}

function unimported({ styles, places }: Resolution, strays: string[]): Problem[] {
  // `new --from` keeps the file's name, so a file of that name among the styles means it has been imported.
  const imported = new Set(styles.map(({ file }) => fileName(file ?? "").toLowerCase()));
  return strays
    .filter((file) => file.endsWith(".md") && !isReadme(file) && !imported.has(fileName(file).toLowerCase()))
    .map((file) => ({
      code: "unread-folder",
      file,
      message: `Claude Code never reads ${placeOf(places, parentOf(file))}/, so ${printable(fileName(file))} is not a style.`,
      fix: `Import it: onstyle new ${printable(`${shellWord(baseName(file))} --from ${shellWord(file)}`)}`,
    }));
}

export function fileProblems(resolution: Resolution, { folders, strays }: StyleFiles): Problem[] {
  const { styles, style: loaded, places } = resolution;
  const problems = [
    // A plugin's files are its author's to mend, so only the one in use is checked.
    ...styles.filter((style) => style.origin !== "plugin" || style === loaded).flatMap(contentProblems),
    ...folders.flatMap((files) => [
      ...files.flatMap(({ path, size }) => skipped(path, size)),
      ...duplicates(resolution, new Set(files.map(({ path }) => path))),
    ]),
  ].map((problem) => ({ ...problem, message: `${placeOf(places, problem.file)} ${problem.message}` }));
  return [...problems, ...unimported(resolution, strays)];
}

/** Whether a file would have had this name, had Claude Code read it as its author meant. */
export function answersTo(name: string, file: string, text = ""): boolean {
  const written = /^name:\s*["']?(.*?)["']?\s*$/im.exec(text.slice(0, 4096).replaceAll("\0", ""))?.[1] ?? "";
  return [written, fileName(file).replace(/\.\w+$/, "")].some((candidate) => folded(candidate) === folded(name));
}
