import { modNote } from "../core/doctor/machine.ts";
import type { Edits } from "../core/install/changes.ts";
import { oneLine } from "../core/style/problem.ts";
import { displayName } from "../core/style/style.ts";
import { fullCount } from "../core/text/numbers.ts";
import { type Places, placeOf } from "../core/text/path.ts";
import { printable, quoted } from "../core/text/printable.ts";
import type { Installed, Uninstalled } from "../features/install/install.ts";
import type { TmuxSetUp } from "../features/tmux/tmux.ts";
import { type Block, type Document, paragraph, verbatim } from "./document.ts";

/** `words` go before the file's name, where it changed and where it did not. */
const editBlocks = (places: Places, { files, dryRun }: Edits, words: [done: string, idle: string]): Block[] =>
  files.map(({ file, changed, removed, added, backup }) => {
    const place = placeOf(places, file);
    if (!changed) return paragraph(`${words[1]} ${place}.`);
    if (!dryRun) return paragraph(`${words[0]} ${place}.${backup ? ` Backup: ${placeOf(places, backup)}` : ""}`);
    const lines = [...removed.map((entry) => `-${entry}`), ...added.map((entry) => `+${entry}`)];
    return verbatim([`${place} would change:`, ...lines.map(printable)].join("\n"));
  });

function statuslineNote({ scope, statusline }: Installed): string | undefined {
  if (statusline === "both") return "Your statusline keeps showing, with onstyle's below it.";
  if (scope !== "project") return statusline === "unchanged" ? "onstyle's statusline is left out." : undefined;
  return statusline === "ours"
    ? "onstyle's statusline replaces each teammate's own here. It shows nothing for a teammate who has no onstyle."
    : "Each teammate's statusline stays as it is.";
}

const MOD_NOTES = {
  seated: undefined,
  taken: "Something else is at skills/onstyle in Claude Code's folder, so the mod was left out and there is no /style.",
  unwritable:
    "The skills folder in Claude Code's folder cannot be written, so the mod was left out and there is no /style. --no-mod stops this note.",
  absent: undefined,
  plugin: undefined,
};

function modLine({ mod, modState = "live" }: Installed): string | undefined {
  const obstacle = modNote(modState);
  return obstacle ? `The mod is linked. ${oneLine(obstacle)}` : MOD_NOTES[mod];
}

function linkNote(places: Places, { path, linked, onPath }: NonNullable<Installed["link"]>): string {
  if (!linked) return `${placeOf(places, path)} is something else, and was left as it is.`;
  const addToPath = "To find it, add that folder to Path under Edit environment variables for your account.";
  if (places.windowsDir) return `Copied the command to ${placeOf(places, path)}.${onPath ? "" : ` ${addToPath}`}`;
  return `Linked ${placeOf(places, path)}.${onPath ? "" : ' To find it, add to your profile: export PATH="$HOME/.local/bin:$PATH"'}`;
}

const commandOnlyDocument = (places: Places, { link }: Installed): Document => [
  paragraph(link ? linkNote(places, link) : "The onstyle command would be linked."),
  paragraph("The plugin stays your one install, and keeps the command up to date. Your settings are unchanged."),
];

export function installDocument(places: Places, result: Installed): Document {
  if (result.files.length === 0) return commandOnlyDocument(places, result);
  const { link, sample, style, scope } = result;
  const edits = editBlocks(places, result, ["Registered onstyle in", "onstyle is up to date in"]);
  if (!sample) return [...edits, result.mod === "seated" && paragraph("The mod would be linked too.")];
  const isShown = result.statusline !== "unchanged" || scope === "project";
  const shown = isShown && sample.statusline && `An example of the statusline: ${sample.statusline}`;
  const notes = [statuslineNote(result), modLine(result), link && linkNote(places, link), shown];
  const hasMod = result.mod === "plugin" || (result.mod === "seated" && !modNote(result.modState ?? "live"));
  const switching = hasMod ? " In Claude Code, /style NAME switches one session." : "";
  const choice = style
    ? `The style here is ${quoted(displayName(style))}.`
    : `\`onstyle use Concise --scope ${scope}\` chooses a style.`;
  return [
    ...edits,
    ...notes.flatMap((note) => (note ? paragraph(note) : [])),
    paragraph(choice + switching),
    paragraph("Next: onstyle rules suggest"),
  ];
}

export function uninstallDocument(places: Places, result: Uninstalled): Document {
  const { dryRun, stillIn, purged } = result;
  const folder = placeOf(places, result.folder);
  return [
    ...editBlocks(places, result, ["Removed onstyle from", "onstyle is not in"]),
    result.modRemoved && paragraph(`The mod ${dryRun ? "would be" : "was"} removed.`),
    stillIn.length > 0 && paragraph(`It is still in ${stillIn.map((file) => placeOf(places, file)).join(" and ")}.`),
    result.plugin !== null &&
      paragraph(`The plugin still runs. To remove it: claude plugin uninstall ${result.plugin}`),
    purged && paragraph(`${folder} ${dryRun ? "would be" : "was"} deleted.`),
    !purged && paragraph(`The command and your history stay in ${folder}; --purge removes everything.`),
  ];
}

export const historyOffer = (limit: number): string =>
  `tmux keeps ${fullCount(limit)} lines of scrollback, which one long reply can fill.`;

export function tmuxSetUpDocument(places: Places, result: TmuxSetUp): Document {
  const { dryRun, running, installed, lowHistoryLimit: low } = result;
  return [
    ...editBlocks(places, result, ["Updated the onstyle block in", "The onstyle block is up to date in"]),
    !dryRun && paragraph(running ? "The running tmux has it now." : "tmux takes it when it next starts."),
    !installed && paragraph("The bar gets its figures from the hooks and the statusline. Run: onstyle install"),
    low !== null && paragraph(`${historyOffer(low)} --history-limit raises it to 20,000 for new panes.`),
  ];
}
