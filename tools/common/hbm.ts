// The peers' workload for the hierarchical model, which is both validated and timed.

export interface HbmResults {
  rho_q05_50_95: [number, number, number];
  nu_mean: number;
  ess_per_s: number;
}

export const hbmArguments = (trials: string): string[] => [
  ...["reliability", "--trials", trials, "--subject", "subject", "--session", "visit"],
  ...["--condition", "condition", "--contrast", "1,0", "--value", "y"],
];
