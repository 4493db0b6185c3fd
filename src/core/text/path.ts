import { printable } from "./printable.ts";

// Absolute paths as text, for code that may not ask the disk. One of Windows is spelt `C:/a/b` or `//server/a`.

/** The two folders that a path is written from, in messages. */
export interface Places {
  home: string;
  cwd: string;
  /** Set on Windows: the folder of the program that the settings there start. */
  windowsDir?: string;
}

const ON_WINDOWS = /^([a-z]:[\\/]|\\\\)/i;

/** A transcript may come from Windows, so this goes by the path and not by the system. */
export const isWindowsPath = (path: string): boolean => ON_WINDOWS.test(path) || path.startsWith("//");

export const isAbsolute = (path: string): boolean => path.startsWith("/") || ON_WINDOWS.test(path);

const IS_SPELT = /^(?:[A-Z]:\/|(?![a-zA-Z]:|\/))[^\\]*$/;

/** Any path that a program or a person gives on Windows, where Git Bash has `/c/a` for `C:\a`. */
export const speltForWindows = (path: string): string =>
  IS_SPELT.test(path)
    ? path
    : path
        .replaceAll("\\", "/")
        .replace(/^\/\/[?.]\/UNC\//i, "//")
        .replace(
          /^(?:\/\/[?.]\/)?([a-z]):(?=\/|$)\/?|^(?:\/cygdrive)?\/([a-z])(?:\/|$)/i,
          (_, drive, ofBash) => `${(drive ?? ofBash).toUpperCase()}:/`,
        );

/** Leaves a path of any other system as it is. */
export const withSlashes = (path: string): string => (ON_WINDOWS.test(path) ? speltForWindows(path) : path);

/** A path in the spelling of the system that these folders are on. */
export const speltAmong = (folders: string[], path: string): string =>
  folders.some(isWindowsPath) ? speltForWindows(path) : path;

export const asPath = (value: unknown): string | undefined =>
  typeof value === "string" ? withSlashes(value) : undefined;

/** A path that a command names in a folder, made absolute. */
export function pathFrom(folder: string, path: string): string {
  // PowerShell starts `\a` at the root of the present drive.
  const onDrive = (given: string): string => (/^\\(?!\\)/.test(given) ? folder.slice(0, 2) + given : given);
  // Two slashes open a share only on Windows.
  const elsewhere = (): string => withSlashes(folder && path.startsWith("//") ? path.replace(/^\/+/, "/") : path);
  const spelt = isWindowsPath(folder) ? speltForWindows(onDrive(path)) : elsewhere();
  return isAbsolute(spelt) ? spelt : `${folder}/${spelt}`;
}

export const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const parentOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 1));

export const isInside = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);

export const withHome = ({ home }: Places, path: string): string => path.replace(/^~(?=[\\/]|$)/, () => home);

/** A path as people write it, for messages. */
export const shortPath = ({ home }: Places, path: string): string =>
  home !== "/" && isInside(home, path) ? `~${path.slice(home.length)}` : path;

/** The shorter of `~/…` and `./…`. No file means JSON on the command line. */
export function placeOf(places: Places, file: string | null): string {
  if (!file) return "--settings";
  const fromHome = shortPath(places, file);
  const fromHere = file.startsWith(`${places.cwd}/`) ? `.${file.slice(places.cwd.length)}` : fromHome;
  return printable(fromHere.length < fromHome.length ? fromHere : fromHome);
}
