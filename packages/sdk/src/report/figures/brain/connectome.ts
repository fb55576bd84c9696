import type { Layout } from "../../../formats/layout.js";
import { formatCount } from "../../../wording.js";
import { type Box, type Drawing, INK, type Xy } from "../../drawing/drawing.js";
import { fitText, widest } from "../../drawing/metrics.js";
import { hexOf } from "../../pixels/colour-scale.js";
import { strongestFeatures } from "../../pixels/features.js";
import { matrixPicture } from "../../pixels/matrix.js";
import type { BrainFigure } from "../../presentation.js";
import { MIDLINE, MUTED, PAD } from "../theme.js";
import { addHeading, drawPicture } from "./panels.js";

type Edges = Extract<Layout, { kind: "edges" }>;

const NODE_LABEL = { size: 6.5, colour: MUTED };
const SIDE = 216;
/** More chords than this make a blur. */
const MOST_CHORDS = 200;
const FADED_CHORDS = 30;

function drawMatrix(drawing: Drawing, figure: BrainFigure, { nodes }: Edges, top: number): Box {
  const labels = nodes.map((node) => fitText(node, 56, NODE_LABEL));
  const margin = widest(labels, NODE_LABEL) + 4;
  const side = Math.min(SIDE, drawing.width / 2 - PAD - margin);
  const picture = matrixPicture(figure, Math.round((side * 300) / 72), { outline: nodes.length > 200 ? 1 : 2 });
  const box = { x: PAD + margin, y: top, width: side, height: side };
  if (picture) drawPicture(drawing, figure, picture, [box.x, top], side / picture.width);
  drawing.rect(box, { stroke: INK, strokeWidth: 0.4 });
  const step = side / nodes.length;
  for (let node = 0; node < nodes.length; node += Math.ceil(8 / step)) {
    const along = (node + 0.5) * step + MIDLINE * NODE_LABEL.size;
    drawing.text(labels[node], box.x - 3, top + along, { ...NODE_LABEL, anchor: "end" });
    drawing.text(labels[node], box.x + along, top + side + 3, { ...NODE_LABEL, anchor: "end", turned: true });
  }
  return { ...box, height: side + margin };
}

/** Nodes around a circle in file order, joined by the strongest edges. The busiest nodes are named. */
function drawChords(drawing: Drawing, figure: BrainFigure, { nodes, from, to }: Edges, count: number, box: Box): void {
  const room = Math.min(56, widest(nodes, NODE_LABEL));
  const radius = Math.min(box.width / 2 - room - 6, box.height / 2 - 10);
  const [centreX, centreY] = [box.x + box.width / 2, box.y + box.height / 2];
  const around = (node: number, reach = radius): Xy => {
    const angle = (2 * Math.PI * (node + 0.5)) / nodes.length;
    return [centreX + reach * Math.sin(angle), centreY - reach * Math.cos(angle)];
  };
  drawing.circle(centreX, centreY, radius, { stroke: "#c8c8c8", strokeWidth: 0.5 });
  const degrees = new Map<number, number>();
  for (const { feature, colour } of strongestFeatures(figure, count).reverse()) {
    const ends = [from[figure.space.elements[feature]], to[figure.space.elements[feature]]];
    const [a, b] = ends.map((node) => around(node));
    // Near neighbours bow a little, and distant nodes through the middle.
    const bow = 1 - Math.hypot(a[0] - b[0], a[1] - b[1]) / (2 * radius);
    const control = [centreX, centreY].map((centre, axis) => centre + ((a[axis] + b[axis]) / 2 - centre) * bow * 0.85);
    const curve = Array.from({ length: 21 }, (_, step) => {
      const t = step / 20;
      return [0, 1].map((axis) => (1 - t) ** 2 * a[axis] + 2 * t * (1 - t) * control[axis] + t * t * b[axis]) as Xy;
    });
    drawing.line(curve, { stroke: hexOf(colour), strokeWidth: count > 60 ? 0.5 : 0.9 });
    for (const node of ends) degrees.set(node, (degrees.get(node) ?? 0) + 1);
  }
  const named: { left: number; right: number; y: number }[] = [];
  for (const [node, degree] of [...degrees].sort((a, b) => b[1] - a[1])) {
    drawing.circle(...around(node), Math.min(3, 0.7 + 0.45 * Math.sqrt(degree)), { fill: INK });
    const [x, y] = around(node, radius + 6.5);
    const text = fitText(nodes[node], room, NODE_LABEL);
    const width = widest([text], NODE_LABEL);
    const left = x - width * (0.5 - Math.max(-0.5, Math.min(0.5, (3 * (x - centreX)) / radius)));
    if (named.some((other) => Math.abs(other.y - y) < 7.5 && left < other.right + 2 && left + width > other.left - 2))
      continue;
    named.push({ left, right: left + width, y });
    drawing.text(text, left, y + MIDLINE * NODE_LABEL.size, NODE_LABEL);
  }
}

export function addConnectome(drawing: Drawing, figure: BrainFigure, edges: Edges): void {
  const passed = figure.passed.reduce((sum, flag) => sum + (flag ? 1 : 0), 0);
  const count = passed ? Math.min(passed, MOST_CHORDS) : Math.min(FADED_CHORDS, figure.values.length);
  const heading =
    count === passed
      ? "Edges that survive"
      : `The strongest ${count}${passed ? ` of ${formatCount(passed)} that survive` : " edges"}`;
  const left = drawing.width / 2 + 8;
  drawing.text(heading, left, drawing.height + 12, { size: 9, bold: true });
  addHeading(drawing, "Every edge");
  const matrix = drawMatrix(drawing, figure, edges, drawing.height);
  drawChords(drawing, figure, edges, count, {
    x: left,
    y: matrix.y,
    width: drawing.width - PAD - left,
    height: matrix.height,
  });
  drawing.height = matrix.y + matrix.height + 6;
}
