/** The folder that this code was started from. It also holds the launcher, the starters and the suite. */
export const bundleDir = (): string => __dirname;
