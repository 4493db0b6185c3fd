/** The launcher blanks these for our own Node. The programs that we start need them back. */
export function restoreEnvironment(): void {
  for (const name of ["NODE_EXTRA_CA_CERTS", "NODE_OPTIONS"]) {
    const saved = process.env[`ONSTYLE_SAVED_${name}`];
    if (saved) process.env[name] = saved;
    delete process.env[`ONSTYLE_SAVED_${name}`];
  }
}
