// The bundles in dist/, which the executable starts and takes nothing from.
declare module "*.cjs";
