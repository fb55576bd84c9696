import { type Drawing, FULL_WIDTH } from "../drawing/drawing.js";
import type { Background } from "../pixels/backdrop.js";
import type { Figure } from "../presentation.js";
import { drawBrain } from "./brain/index.js";
import { drawCurves } from "./curves.js";
import { drawHistogram } from "./histogram.js";
import { drawIntervals } from "./intervals.js";
import { drawMap } from "./map.js";
import { drawMatrix } from "./matrix.js";
import { drawScatter } from "./scatter.js";

export interface DrawnFigure {
  drawing: Drawing;
  /** The figure's own, plus what only the drawing knows, such as its background. */
  caption: string;
}

/** Whether a figure can be laid out in any room. Those with pixels cost too much to draw a second time. */
export const reflows = (figure: Figure): boolean =>
  figure.kind === "brain" ? figure.space.layout.kind === "list" : figure.kind !== "matrix";

/** `room` is the most that the width may be, of a figure that reflows. */
export function drawFigure(figure: Figure, background?: Background, room = FULL_WIDTH): DrawnFigure {
  const { caption } = figure;
  switch (figure.kind) {
    case "intervals":
      return { drawing: drawIntervals(figure, room), caption };
    case "scatter":
      return { drawing: drawScatter(figure, room), caption };
    case "histogram":
      return { drawing: drawHistogram(figure, room), caption };
    case "curves":
      return { drawing: drawCurves(figure, room), caption };
    case "matrix":
      return { drawing: drawMatrix(figure), caption };
    case "map":
      return { drawing: drawMap(figure, room), caption };
    case "brain": {
      const { drawing, notes } = drawBrain(figure, room, background);
      return { drawing, caption: [caption, ...notes].join(" ") };
    }
  }
}
