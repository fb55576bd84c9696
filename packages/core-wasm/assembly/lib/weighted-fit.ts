import { addScaled, at, dot, get, set } from "./arrays";
import { Tile } from "./tile";

export function flip(values: usize, signs: usize, people: i32): void {
  for (let i = 0; i < people; i++) set<f64>(values, i, get<f64>(values, i) * get<f64>(signs, i));
}

/** A weighted fit of the covariates, whose residuals are what sign flips turn: x − Σ writers[j] × (readers[j] · x). */
@unmanaged
export class WeightedFit {
  constructor(
    private people: i32,
    private rank: i32,
    private readers: usize,
    private writers: usize,
  ) {}

  removeFrom(values: usize): void {
    const people = this.people;
    for (let j = 0; j < this.rank; j++) {
      const weight = dot(values, at<f64>(this.readers, j * people), people);
      addScaled(values, at<f64>(this.writers, j * people), -weight, people);
    }
  }

  removeFromTile(tile: Tile): void {
    tile.residualise(this.readers, this.writers, this.rank);
  }
}
