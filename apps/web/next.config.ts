import type { NextConfig } from "next";

export default {
  output: "export",
  agentRules: false,
  experimental: { agentUpgrade: false },
  // `npm run typecheck` checks the types.
  typescript: { ignoreBuildErrors: true },
  // The scripts pass --webpack, because Turbopack hangs on this site's nested workers.
  webpack(config, { webpack }) {
    // pdfkit names a colour profile that only PDF/A needs.
    config.plugins.push(new webpack.IgnorePlugin({ resourceRegExp: /\.icc$/ }));
    return config;
  },
} satisfies NextConfig;
