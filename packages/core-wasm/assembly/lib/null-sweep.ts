import { allocate, at, roundUp } from "./arrays";
import { NullSummary } from "./null-summary";
import { Panel } from "./panel";
import { Statistic } from "./statistic";

/** Passes a batch of independent draws over tiles. */
@unmanaged
export class NullSweep {
  private panel: Panel;
  private lines: usize;

  constructor(
    private statistic: Statistic<f32>,
    private summary: NullSummary,
  ) {
    const tile = statistic.residuals.tile;
    this.panel = new Panel(statistic.residuals, roundUp(summary.draws, 4) * statistic.probes, tile.people);
    this.lines = allocate<f32>(4 * statistic.probes * tile.width);
  }

  setProbes(draw: i32, probes: usize): void {
    const people = this.statistic.residuals.tile.people;
    const count = this.statistic.probes;
    for (let j = 0; j < count; j++) this.panel.setProbe(draw * count + j, at<f64>(probes, j * people));
  }

  sweep(firstFeature: i32): void {
    const residuals = this.statistic.residuals;
    const tile = residuals.tile;
    const probes = this.statistic.probes;
    const draws = this.summary.draws;
    for (let first = 0; first < tile.features; first = residuals.end) {
      this.statistic.prepare(first);
      this.panel.pack();
    }
    for (let first = 0; first < draws; first += 4) {
      for (let line = 0; line < 4 * probes; line += 4) {
        this.panel.multiply(first * probes + line, 0, tile.columns, at<f32>(this.lines, line * tile.columns));
      }
      for (let draw = first; draw < min(first + 4, draws); draw++) {
        const line = at<f32>(this.lines, (draw - first) * probes * tile.columns);
        this.statistic.combine(line);
        this.summary.addLine(draw, line, tile.features, firstFeature);
      }
    }
  }
}
