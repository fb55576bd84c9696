import { addScaled, allocate, at, dot, get, set } from "./arrays";

export function flip(values: usize, signs: usize, people: i32): void {
  for (let i = 0; i < people; i++) set<f64>(values, i, get<f64>(values, i) * get<f64>(signs, i));
}

/** A fit of the covariates, which leaves x − Σ writers[j] × (readers[j] · x). In an ordinary one, both are one basis. */
@unmanaged
export class WeightedFit {
  constructor(
    private people: i32,
    public rank: i32,
    public readers: usize,
    public writers: usize,
  ) {}

  removeFrom(values: usize): void {
    const people = this.people;
    for (let j = 0; j < this.rank; j++) {
      const weight = dot(values, at<f64>(this.readers, j * people), people);
      addScaled(values, at<f64>(this.writers, j * people), -weight, people);
    }
  }

  removesConstants(): bool {
    const ones = allocate<f64>(this.people);
    for (let i = 0; i < this.people; i++) set<f64>(ones, i, 1);
    this.removeFrom(ones);
    return dot(ones, ones, this.people) < 1e-20;
  }
}
