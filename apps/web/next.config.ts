import type { NextConfig } from "next";

// The scripts pass --webpack, because Turbopack hangs on this site's nested workers.
export default {
  output: "export",
  // Each page is then a folder with an index.html, which every static host serves.
  trailingSlash: true,
  agentRules: false,
  experimental: { agentUpgrade: false },
  // `npm run typecheck` checks the types.
  typescript: { ignoreBuildErrors: true },
  webpack(config, { isServer }) {
    // Rendering a page ahead of time starts no worker and runs no analysis, so their code need not be bundled twice.
    if (isServer)
      config.module.rules.push({
        issuerLayer: "ssr",
        test: /[\\/](sdk[\\/]dist|src[\\/](run|viewer))[\\/]/,
        parser: { import: false, worker: false, url: false },
      });
    // The SDK's worker holds the code that starts workers, so its chunk names itself. Webpack then uses the build's hash.
    config.ignoreWarnings = [...(config.ignoreWarnings ?? []), /Circular dependency between chunks with runtime/];
    return config;
  },
} satisfies NextConfig;
