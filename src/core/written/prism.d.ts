declare module "prismjs/components/*" {
  const Prism: typeof import("prismjs");
  export default Prism;
}
