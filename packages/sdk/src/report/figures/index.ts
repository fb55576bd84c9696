import type { Drawing } from "../drawing/drawing.js";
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

export function drawFigure(figure: Figure, background?: Background): DrawnFigure {
  const { caption } = figure;
  switch (figure.kind) {
    case "intervals":
      return { drawing: drawIntervals(figure), caption };
    case "scatter":
      return { drawing: drawScatter(figure), caption };
    case "histogram":
      return { drawing: drawHistogram(figure), caption };
    case "curves":
      return { drawing: drawCurves(figure), caption };
    case "matrix":
      return { drawing: drawMatrix(figure), caption };
    case "map":
      return { drawing: drawMap(figure), caption };
    case "brain": {
      const { drawing, notes } = drawBrain(figure, background);
      return { drawing, caption: [caption, ...notes].join(" ") };
    }
  }
}
