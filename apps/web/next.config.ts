import type { NextConfig } from "next";

// The scripts pass --webpack, because Turbopack hangs on this site's nested workers.
export default {
  output: "export",
  agentRules: false,
  experimental: { agentUpgrade: false },
  // `npm run typecheck` checks the types.
  typescript: { ignoreBuildErrors: true },
} satisfies NextConfig;
