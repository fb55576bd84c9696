import { allocate, at, get, set } from "../arrays";
import { sliceStep } from "./slice";
import { Stream } from "./stream";

/** Of the normal prior on each mean. */
const MEAN_PRECISION = 0.01;
const LARGEST_LOG_SPREAD = 7.0;
const LARGEST_FISHER_Z = 7.0;

function total(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

/**
 * One pair of values per person, drawn from a bivariate normal, each seen through a normal estimate.
 * Its spreads and correlation are sampled with the people and the means integrated out, so there is no funnel when
 * a spread is small. Everything is written in precisions: a missing session has precision 0, and Σ is never inverted.
 * Arrays hold everyone's first session and then everyone's second; `people` is even.
 */
@unmanaged
export class Pairs {
  values: usize;
  estimates: usize;
  precisions: usize;
  firstSpread: f64;
  secondSpread: f64;
  correlation: f64;
  firstMean: f64 = 0;
  secondMean: f64 = 0;
  // The means' precision matrix and its product with their expectation, as `logEvidence` last left them.
  private p11: f64 = 0;
  private p12: f64 = 0;
  private p22: f64 = 0;
  private q1: f64 = 0;
  private q2: f64 = 0;

  /** Spreads have a half-t₃ prior of scale `priorScale`. Starts are scattered, so that R-hat means something. */
  constructor(
    private people: i32,
    private priorScale: f64,
    stream: Stream,
  ) {
    this.values = allocate<f64>(2 * people);
    this.estimates = allocate<f64>(2 * people);
    this.precisions = allocate<f64>(2 * people);
    this.firstSpread = priorScale * Math.exp(stream.normal() - 1.0);
    this.secondSpread = priorScale * Math.exp(stream.normal() - 1.0);
    this.correlation = 1.8 * stream.uniform() - 0.9;
  }

  private logEvidence(first: f64, second: f64, correlation: f64): f64 {
    const s11 = f64x2.splat(first * first);
    const s22 = f64x2.splat(second * second);
    const s12 = f64x2.splat(first * second * correlation);
    const determinant = f64x2.splat(first * first * second * second * (1.0 - correlation * correlation));
    const ones = f64x2.splat(1);
    let p11 = f64x2.splat(0);
    let p12 = p11;
    let p22 = p11;
    let q1 = p11;
    let q2 = p11;
    let squares = p11;
    let exponents = p11;
    let mantissas = ones;
    const people = this.people;
    for (let person = 0; person < people; person += 2) {
      const w1 = v128.load(at<f64>(this.precisions, person));
      const w2 = v128.load(at<f64>(this.precisions, people + person));
      const e1 = v128.load(at<f64>(this.estimates, person));
      const e2 = v128.load(at<f64>(this.estimates, people + person));
      const both = f64x2.mul(w1, w2);
      const linear = f64x2.add(f64x2.mul(w1, s11), f64x2.mul(w2, s22));
      const volume = f64x2.add(f64x2.add(ones, linear), f64x2.mul(both, determinant));
      const inverse = f64x2.div(ones, volume);
      const v11 = f64x2.mul(inverse, f64x2.add(w1, f64x2.mul(both, s22)));
      const v22 = f64x2.mul(inverse, f64x2.add(w2, f64x2.mul(both, s11)));
      const minusV12 = f64x2.mul(inverse, f64x2.mul(both, s12));
      const pull1 = f64x2.sub(f64x2.mul(v11, e1), f64x2.mul(minusV12, e2));
      const pull2 = f64x2.sub(f64x2.mul(v22, e2), f64x2.mul(minusV12, e1));
      p11 = f64x2.add(p11, v11);
      p12 = f64x2.sub(p12, minusV12);
      p22 = f64x2.add(p22, v22);
      q1 = f64x2.add(q1, pull1);
      q2 = f64x2.add(q2, pull2);
      squares = f64x2.add(squares, f64x2.add(f64x2.mul(pull1, e1), f64x2.mul(pull2, e2)));
      // One logarithm serves everyone: the product's exponent is set aside as it grows.
      const product = f64x2.mul(mantissas, volume);
      exponents = i64x2.add(exponents, i64x2.shr_u(product, 52));
      mantissas = v128.bitselect(product, ones, i64x2.splat(0xfffffffffffff));
    }
    this.p11 = total(p11) + MEAN_PRECISION;
    this.p22 = total(p22) + MEAN_PRECISION;
    this.p12 = total(p12);
    this.q1 = total(q1);
    this.q2 = total(q2);
    const meanVolume = this.p11 * this.p22 - this.p12 * this.p12;
    const explained = this.p22 * this.q1 * this.q1 - 2.0 * this.p12 * this.q1 * this.q2 + this.p11 * this.q2 * this.q2;
    const doublings = <f64>(i64x2.extract_lane(exponents, 0) + i64x2.extract_lane(exponents, 1)) - 1023.0 * <f64>people;
    const rest = f64x2.extract_lane(mantissas, 0) * f64x2.extract_lane(mantissas, 1) * meanVolume;
    return -0.5 * (doublings * Math.LN2 + Math.log(rest) + total(squares) - explained / meanVolume);
  }

  private spreadDensity(logSpread: f64, isFirst: bool): f64 {
    if (logSpread > LARGEST_LOG_SPREAD) return -Infinity;
    const spread = Math.exp(logSpread);
    const prior = logSpread - 2.0 * Math.log(1.0 + (spread * spread) / (3.0 * this.priorScale * this.priorScale));
    const first = isFirst ? spread : this.firstSpread;
    return prior + this.logEvidence(first, isFirst ? this.secondSpread : spread, this.correlation);
  }

  private correlationDensity(fisherZ: f64): f64 {
    if (abs(fisherZ) > LARGEST_FISHER_Z) return -Infinity;
    const correlation = 1.0 - 2.0 / (Math.exp(2.0 * fisherZ) + 1.0);
    const jacobian = Math.log(1.0 - correlation * correlation);
    return jacobian + this.logEvidence(this.firstSpread, this.secondSpread, correlation);
  }

  private drawMeans(stream: Stream): void {
    this.logEvidence(this.firstSpread, this.secondSpread, this.correlation);
    const volume = this.p11 * this.p22 - this.p12 * this.p12;
    const expected = (this.p22 * this.q1 - this.p12 * this.q2) / volume;
    this.firstMean = expected + stream.normal() * Math.sqrt(this.p22 / volume);
    this.secondMean = (this.q2 - this.p12 * this.firstMean) / this.p22 + stream.normal() / Math.sqrt(this.p22);
  }

  private drawPeople(stream: Stream): void {
    const s11 = this.firstSpread * this.firstSpread;
    const s22 = this.secondSpread * this.secondSpread;
    const s12 = this.firstSpread * this.secondSpread * this.correlation;
    const determinant = s11 * s22 * (1.0 - this.correlation * this.correlation);
    for (let first = 0, second = this.people; first < this.people; first++, second++) {
      const w1 = get<f64>(this.precisions, first);
      const w2 = get<f64>(this.precisions, second);
      const inverse = 1.0 / (1.0 + w1 * s11 + w2 * s22 + w1 * w2 * determinant);
      const c11 = (s11 + w2 * determinant) * inverse;
      const c22 = (s22 + w1 * determinant) * inverse;
      const c12 = s12 * inverse;
      const pull1 = w1 * (get<f64>(this.estimates, first) - this.firstMean);
      const pull2 = w2 * (get<f64>(this.estimates, second) - this.secondMean);
      const common = stream.normal() / Math.sqrt(c11);
      const own = stream.normal() * Math.sqrt((determinant * inverse) / c11);
      set<f64>(this.values, first, this.firstMean + c11 * (pull1 + common) + c12 * pull2);
      set<f64>(this.values, second, this.secondMean + c12 * (pull1 + common) + c22 * pull2 + own);
    }
  }

  /** Draws everything afresh, given the estimates and their precisions. */
  update(stream: Stream): void {
    const firstDensity = (pairs: Pairs, x: f64): f64 => pairs.spreadDensity(x, true);
    const secondDensity = (pairs: Pairs, x: f64): f64 => pairs.spreadDensity(x, false);
    const zDensity = (pairs: Pairs, x: f64): f64 => pairs.correlationDensity(x);
    this.firstSpread = Math.exp(sliceStep<Pairs>(firstDensity, this, Math.log(this.firstSpread), 1.0, stream));
    this.secondSpread = Math.exp(sliceStep<Pairs>(secondDensity, this, Math.log(this.secondSpread), 1.0, stream));
    this.correlation = Math.tanh(sliceStep<Pairs>(zDensity, this, Math.atanh(this.correlation), 1.5, stream));
    this.drawMeans(stream);
    this.drawPeople(stream);
  }
}
