import { allocate, at, get, set } from "./arrays";
import { Panel } from "./panel";
import { Regions } from "./regions";
import { Residuals } from "./residuals";
import { above, largestStrength } from "./strength";
import { Tile } from "./tile";

/**
 * Finds, for each of a batch of draws, the features of a tile that are worth trying in the folds: those whose
 * whole-sample strength beats slope × bar − margin. That bar is the whole sample's, which rises as features are seen,
 * or `leastBar` if higher.
 */
@unmanaged
export class FoldScreen {
  leastBar: f32 = -2;
  slope: f32 = 0;
  margin: f32 = 2;
  private words: i32;
  /** A bit for each feature of the tile: for each draw, then for any of them. */
  private passed: usize;
  private tile: Tile;
  private panel: Panel;
  private lines: usize;

  constructor(
    residuals: Residuals<f32>,
    private regions: Regions,
    private draws: i32,
  ) {
    const tile = residuals.tile;
    const words = (tile.width + 63) >> 6;
    this.tile = tile;
    this.words = words;
    this.passed = allocate<u64>((draws + 1) * words);
    this.panel = new Panel(residuals, draws, tile.people);
    this.lines = allocate<f32>(4 * tile.width);
  }

  setProbe(draw: i32, probe: usize): void {
    this.panel.setProbe(draw, probe);
  }

  private mark(draw: i32, line: usize): void {
    const regions = this.regions;
    const features = this.tile.features;
    const tail = regions.tail;
    const whole = regions.folds - 1;
    const cut = get<f32>(regions.cuts, whole);
    let bar = get<f32>(regions.bars, regions.slot(draw, whole));
    // Below its cut, the whole sample wants only its single best feature. The gap allows for the 16-bit rounding.
    if (bar < cut && regions.top <= 1) bar = min(cut, max(bar, largestStrength(line, features, tail) - <f32>1e-4));
    const least = f32x4.splat(min(bar - <f32>1e-4, this.slope * max(bar, this.leastBar) - this.margin));
    const own = at<u64>(this.passed, draw * this.words);
    const any = at<u64>(this.passed, this.draws * this.words);
    for (let first = 0; first < features; first += 8) {
      set<u8>(own, first >> 3, <u8>inline.always(above(at<f32>(line, first), tail, least, least)));
    }
    for (let word = 0; word < this.words; word++) set<u64>(any, word, get<u64>(any, word) | get<u64>(own, word));
  }

  /** Once the residuals are found. */
  run(): void {
    const tile = this.tile;
    this.panel.pack();
    memory.fill(at<u64>(this.passed, this.draws * this.words), 0, (<usize>this.words) << 3);
    for (let first = 0; first < this.draws; first += 4) {
      this.panel.multiply(first, 0, tile.columns, this.lines);
      for (let draw = first; draw < min(first + 4, this.draws); draw++) {
        this.mark(draw, at<f32>(this.lines, (draw - first) * tile.columns));
      }
    }
  }

  /** Lists the columns that passed, and counts them. One past the last draw stands for any draw. */
  list(draw: i32, columns: usize): i32 {
    const features = this.tile.features;
    let count = 0;
    for (let first = 0; first < features; first += 64) {
      for (let bits = get<u64>(this.passed, draw * this.words + (first >> 6)); bits; bits &= bits - 1) {
        set<i32>(columns, count++, first + <i32>ctz(bits));
      }
    }
    while (count && get<i32>(columns, count - 1) >= features) count--;
    return count;
  }
}
