import type { Model } from "../../../design/model.js";
import type { Crossing } from "../../../resampling/crossed.js";
import type { Shuffler } from "../../../resampling/shuffles.js";
import { criticalR } from "../../../stats/distributions.js";
import type { Neighbours } from "../../../study/study.js";

export type Method = "maxt" | "cluster" | "mass" | "tfce" | "fdr";

/** 1 or -1 for one direction, 0 for both. */
export type Tail = 1 | 0 | -1;

/** How every score is tested. */
export interface Test {
  methods: Method[];
  tail: Tail;
  shuffler: Shuffler;
  draws: number;
  /** When set, crossed draws stand in for those. */
  crossing?: Crossing;
  /** The uncorrected p that forms clusters. */
  clusterP: number;
  /** Present when a method needs it. */
  neighbours?: Neighbours;
}

/** Null draws are rounded to about 1e-5 in r. One that comes this close to the observed value ties with it. */
export const TIE_IN_R = 4e-5;

export const strengthOf = (r: number, tail: Tail): number => (tail ? r * tail : Math.abs(r));

/** The strength that has this uncorrected p. */
export const cutAt = (p: number, tail: Tail, df: number, terms = 1): number => criticalR(tail ? 2 * p : p, df, terms);

export const formingCut = ({ clusterP, tail }: Test, { df, probes }: Model): number =>
  cutAt(clusterP, tail, df, probes.length);

/** Heights for mass and TFCE are t, or the root of F. */
export const heightDf = ({ df, probes }: Model): number => df / probes.length;

export const formsClusters = ({ methods }: Pick<Test, "methods">): boolean =>
  methods.includes("cluster") || methods.includes("mass");

/** The test statistic itself: t or Welch's v, or F for several terms. Kept finite, so that JSON can hold it. */
export function statisticAt(r: number, model: Model): number {
  const height = r * Math.sqrt(heightDf(model) / Math.max(1 - r * r, 1e-7));
  return model.probes.length > 1 ? height * height : height;
}
