/** What one run may hold. Each is checked before any image is read. */
export const runLimits = {
  images: 20_000,
  /** Images times features, at four bytes each. */
  values: 1_000_000_000,
  events: 10_000,
  /** Drift terms, confounds and conditions together. */
  columns: 500,
};
