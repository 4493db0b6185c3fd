/** Hears how far some long work has come. */
export type OnProgress = (done: number, total: number) => void;
