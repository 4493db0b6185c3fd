import { listFolder } from "../disk/read.ts";
import { bundleDir } from "../install/bundle.ts";
import { baseName } from "../styles/style.ts";

export const starterNames = (): string[] => listFolder(`${bundleDir()}/starters`).map(({ name }) => baseName(name));

export const starterFile = (name: string): string | undefined =>
  starterNames().includes(name.toLowerCase()) ? `${bundleDir()}/starters/${name.toLowerCase()}.md` : undefined;
