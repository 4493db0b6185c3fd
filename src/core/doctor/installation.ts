import { allDisabledBy, hookBar, type Layer, winningLayer } from "../host/layers.ts";
import { HOOKS, type Hook, isOurCommand, ourHooksIn, windowsDirFor } from "../host/registration.ts";
import { parseStatuslineCommand, statuslineCommand } from "../host/statusline.ts";
import { isIntact } from "../install/entries.ts";
import type { Problem } from "../style/problem.ts";
import { asRecord } from "../text/json.ts";
import { type Places, placeOf, withHome } from "../text/path.ts";
import { printable } from "../text/printable.ts";
import type { Machine } from "./machine.ts";
import { found, note, problem } from "./machine.ts";

export const FROM_PLUGIN = "from the plugin";
const MANAGED_ONLY = "allowManagedHooksOnly";
const NOT_SHOWN = "not shown";
const CALLS_OURS = /onstyle\W* statusline|onstyle\/current\/(windows-)?run/;

export interface SampleRun {
  /** A hook event, or `statusline`. */
  name: string;
  output: string;
  /** Why the command does not do its job. */
  failure?: string;
}

/** A hook to run on a sample, or without one, the statusline. */
export interface Trial {
  hook?: Hook;
  segments?: string;
}

const isAsWritten = (places: Places, { values, scope }: Layer, hook: Hook): boolean =>
  isIntact(values, hook, windowsDirFor(places, scope));

const statuslineIn = (layer: Layer | undefined): string => String(asRecord(layer?.values.statusLine).command);

const hasStatusline = (layer: Layer | undefined): boolean => isOurCommand(statuslineIn(layer));

const hasHooks = ({ values }: Layer): boolean => HOOKS.some(({ event }) => ourHooksIn(values, event).length > 0);

const reinstall = (layer?: Layer): string =>
  `Run: onstyle install${layer?.scope === "project" || layer?.scope === "local" ? ` --scope ${layer.scope}` : ""}`;

/** A team's entries are no installation, and so no fault, where they start nothing: without onstyle, or on Windows. */
export const isInstalled = ({ windowsDir }: Places, layers: Layer[], hasApp: boolean): boolean =>
  layers.some(
    (layer) => (hasHooks(layer) || hasStatusline(layer)) && ((hasApp && !windowsDir) || layer.scope !== "project"),
  );

/** Only our own words are run, never a statusline that they wrap: a cloned repository's settings can hold anything. */
export function trialsFor(places: Places, layers: Layer[]): Trial[] {
  const hooks = HOOKS.filter((hook) => layers.some((layer) => isAsWritten(places, layer, hook))).map((hook) => ({
    hook,
  }));
  const shown = statuslineIn(winningLayer(layers, "statusLine"));
  const setup = parseStatuslineCommand(shown);
  return shown === statuslineCommand(setup, places.windowsDir) ? [...hooks, { segments: setup.segments }] : hooks;
}

function switchedOff(places: Places, layers: Layer[], isDisabled: boolean): Problem[] {
  const all = allDisabledBy(layers);
  const bar = hookBar(layers);
  const bringsOurs = (layer: Layer): boolean =>
    (layer.scope === "managed" && hasHooks(layer)) ||
    ((layer.scope === "managed" || bar?.key !== MANAGED_ONLY) &&
      Object.entries(asRecord(layer.values.enabledPlugins)).some(([id, isOn]) => isOn && id.startsWith("onstyle@")));
  const off = (cause: string, fix: string, file?: string): Problem => problem("hooks-disabled", cause, fix, { file });
  const everything = `disableAllHooks in ${placeOf(places, all?.file ?? null)} stops every hook and the statusline.`;
  const ask = "Ask your administrator to register onstyle's hooks there.";
  return found(
    all && off(everything, "Delete that key.", all.file ?? undefined),
    bar &&
      !layers.some(bringsOurs) &&
      off(`${bar.key} in ${placeOf(places, bar.layer.file)} stops your own hooks.`, ask),
    isDisabled && off("ONSTYLE_DISABLE=1 makes every hook do nothing.", "Unset it."),
  );
}

function entryProblem(places: Places, layer: Layer): Problem | undefined {
  const eventsOf = (hooks: Hook[]): string => hooks.map(({ event }) => event).join(", ");
  const twice = eventsOf(HOOKS.filter(({ event }) => ourHooksIn(layer.values, event).length > 1));
  const wrong = eventsOf(HOOKS.filter((hook) => !isAsWritten(places, layer, hook)));
  const file = layer.scope !== "managed" && layer.file;
  const more: Partial<Problem> = file ? { file, repair: { kind: "register-hooks", file, scope: layer.scope } } : {};
  const opening = `In ${placeOf(places, layer.file)}, onstyle's hook is`;
  if (twice) return problem("registered-twice", `${opening} there twice under ${twice}.`, reinstall(layer), more);
  if (!wrong) return undefined;
  return problem("hooks-incomplete", `${opening} missing, outdated or altered under ${wrong}.`, reinstall(layer), more);
}

function scopeNotes(places: Places, layers: Layer[], statusline: string): Problem[] {
  const [first, second] = layers.filter(hasHooks);
  const shown = winningLayer(layers, "statusLine");
  return found(
    first?.scope === "project" &&
      !second &&
      note(
        "hooks-root-only",
        `onstyle's hooks are only in ${placeOf(places, first.file)}, which Claude Code does not read when started in a subfolder.`,
        reinstall(),
      ),
    shown &&
      statusline === NOT_SHOWN &&
      layers.some(hasStatusline) &&
      note(
        "statusline-hidden",
        `The statusline in ${placeOf(places, shown.file)} takes the place of onstyle's.`,
        "To show both, run: onstyle install --scope local",
      ),
  );
}

/** The files that may say what the statusline in force calls: those that its command names, and ccstatusline's settings. */
export function statuslineSources(places: Places, layers: Layer[]): string[] {
  const command = statuslineIn(winningLayer(layers, "statusLine")).replace(/\$HOME|\$\{HOME\}/g, "~");
  const named = [...command.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
  return [...named, ...(command.includes("ccstatusline") ? ["~/.config/ccstatusline/settings.json"] : [])].map((path) =>
    withHome(places, path),
  );
}

function statuslineState(layers: Layer[], runs: SampleRun[], sources: string[]): string {
  const run = runs.find(({ name }) => name === "statusline");
  const shown = winningLayer(layers, "statusLine");
  const command = statuslineIn(shown);
  if (![command, ...sources].some((text) => CALLS_OURS.test(text))) return NOT_SHOWN;
  const isBarred = hookBar(layers)?.key === MANAGED_ONLY && shown?.scope !== "managed";
  if (isBarred || allDisabledBy(layers)) return "disabled";
  if (!isOurCommand(command)) return "inside another";
  if (!run) return "altered, not run";
  return run.failure ? "failing" : "ok";
}

export interface Observed {
  /** Undefined where onstyle is not installed in the settings. */
  runs?: SampleRun[];
  /** Where the whole package is installed as a plugin, whose mod draws the status segment. */
  plugin?: { isLive: boolean };
  isDisabled: boolean;
  /** The text of the `statuslineSources`. */
  sources: string[];
}

export function judgeInstallation(
  places: Places,
  layers: Layer[],
  { runs, plugin, isDisabled, sources }: Observed,
): Pick<Machine, "hooks" | "statusline" | "problems"> {
  const off = switchedOff(places, layers, isDisabled);
  if (!runs && plugin) {
    const statusline = plugin.isLive ? FROM_PLUGIN : NOT_SHOWN;
    return { hooks: off.length > 0 ? "disabled" : FROM_PLUGIN, statusline, problems: off };
  }
  if (!runs) {
    const absent = note("not-installed", "onstyle's hooks and statusline are not in the settings here.", reinstall());
    return { hooks: "not installed", statusline: "not installed", problems: [absent, ...off] };
  }
  const hooked = layers.filter(hasHooks);
  const faults = found(...hooked.map((layer) => entryProblem(places, layer)));
  const failed = runs.filter(({ failure }) => failure);
  const failures = failed.map(({ name, failure }) =>
    problem("command-failed", printable(`The registered ${name} command failed: ${failure}.`), reinstall(hooked[0])),
  );
  const health = faults.length > 0 || failed.some(({ name }) => name !== "statusline") ? "failing" : "ok";
  const statusline = statuslineState(layers, runs, sources);
  return {
    hooks: hooked.length === 0 ? "not installed" : off.length > 0 ? "disabled" : health,
    statusline,
    problems: [...off, ...failures, ...faults, ...scopeNotes(places, layers, statusline)],
  };
}
