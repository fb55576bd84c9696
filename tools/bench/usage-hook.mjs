// Loaded into a measured process: writes its CPU time and peak memory as it exits.
import { readFileSync, writeFileSync } from "node:fs";

process.on("exit", () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  // On Linux maxRSS starts from the size of the parent, which VmHWM does not.
  const peakKb =
    process.platform === "linux" ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]) : maxRSS;
  const usage = { cpuS: (userCPUTime + systemCPUTime) / 1e6, peakMb: peakKb / 1024 };
  writeFileSync(process.env.TRUER_USAGE_FILE, JSON.stringify(usage));
});
