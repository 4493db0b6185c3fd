/** A change that `doctor --fix` may make, because nothing else could have been meant. */
export type Repair =
  | { kind: "set-style"; file: string; name: string }
  | { kind: "rename-key"; file: string; from: string; to: string }
  | { kind: "rename-file"; file: string; to: string }
  | { kind: "register-hooks"; file: string; scope: string }
  | { kind: "trim-start" | "clear-error" | "clear-leftovers"; file: string };

export interface Problem {
  code: string;
  message: string;
  fix: string;
  file?: string;
  /** Worth knowing, and no reason to exit 1. */
  note?: true;
  repair?: Repair;
}

export const oneLine = ({ message, fix }: Problem): string => `${message} ${fix}`;
