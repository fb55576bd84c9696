/** How each work is cited in the text, and in the list. */
const WORKS = {
  fdr: [
    "Benjamini & Hochberg, 1995",
    "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate: A practical and powerful approach to multiple testing. Journal of the Royal Statistical Society: Series B, 57(1), 289–300.",
  ],
  unequalF: [
    "Brown & Forsythe, 1974",
    "Brown, M. B., & Forsythe, A. B. (1974). The small sample behavior of some statistics which test the equality of several means. Technometrics, 16(1), 129–132.",
  ],
  mass: [
    "Bullmore et al., 1999",
    "Bullmore, E. T., Suckling, J., Overmeyer, S., Rabe-Hesketh, S., Taylor, E., & Brammer, M. J. (1999). Global, voxel, and cluster tests, by theory and permutation, for a difference between two groups of structural MR images of the brain. IEEE Transactions on Medical Imaging, 18(1), 32–42.",
  ],
  maximum: [
    "Nichols & Holmes, 2002",
    "Nichols, T. E., & Holmes, A. P. (2002). Nonparametric permutation tests for functional neuroimaging: A primer with examples. Human Brain Mapping, 15(1), 1–25.",
  ],
  tfce: [
    "Smith & Nichols, 2009",
    "Smith, S. M., & Nichols, T. E. (2009). Threshold-free cluster enhancement: Addressing problems of smoothing, threshold dependence and localisation in cluster inference. NeuroImage, 44(1), 83–98.",
  ],
  attenuation: [
    "Spearman, 1904",
    "Spearman, C. (1904). The proof and measurement of association between two things. The American Journal of Psychology, 15(1), 72–101.",
  ],
  shrinkage: [
    "Stephens, 2017",
    "Stephens, M. (2017). False discovery rates: A new deal. Biostatistics, 18(2), 275–294.",
  ],
  circularity: [
    "Vul et al., 2009",
    "Vul, E., Harris, C., Winkielman, P., & Pashler, H. (2009). Puzzlingly high correlations in fMRI studies of emotion, personality, and social cognition. Perspectives on Psychological Science, 4(3), 274–290.",
  ],
  permutation: [
    "Winkler et al., 2014",
    "Winkler, A. M., Ridgway, G. R., Webster, M. A., Smith, S. M., & Nichols, T. E. (2014). Permutation inference for the general linear model. NeuroImage, 92, 381–397.",
  ],
  blocks: [
    "Winkler et al., 2015",
    "Winkler, A. M., Webster, M. A., Vidaurre, D., Nichols, T. E., & Smith, S. M. (2015). Multi-level block permutation. NeuroImage, 123, 253–268.",
  ],
  network: [
    "Zalesky et al., 2010",
    "Zalesky, A., Fornito, A., & Bullmore, E. T. (2010). Network-based statistic: Identifying differences in brain networks. NeuroImage, 53(4), 1197–1207.",
  ],
} as const;

export type Cite = (work: keyof typeof WORKS) => string;

/** Lists a work only once the text has cited it. */
export function bibliography(): { cite: Cite; references(): string[] } {
  const cited = new Set<string>();
  return {
    cite(work) {
      cited.add(WORKS[work][1]);
      return WORKS[work][0];
    },
    references: () => [...cited].sort(),
  };
}
