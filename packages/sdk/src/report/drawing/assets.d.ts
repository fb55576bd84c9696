/** A font as a data URL. Both esbuild and vitest read this suffix. */
declare module "*.ttf?inline" {
  const url: string;
  export default url;
}
