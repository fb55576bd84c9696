import { partsOf } from "../../../study/parts.js";
import { Drawing } from "../../drawing/drawing.js";
import type { Background } from "../../pixels/backdrop.js";
import { focusOf } from "../../pixels/picture.js";
import { surfacePictures } from "../../pixels/surface.js";
import { volumeOf } from "../../pixels/volume.js";
import type { BrainFigure } from "../../presentation.js";
import { PAD } from "../theme.js";
import { addConnectome } from "./connectome.js";
import { addBars, addProfile, MOST_BARS } from "./features.js";
import { addColourBar, addPictureRow, numberedPeaks } from "./panels.js";
import { addGlassBrain, addSlices } from "./volume.js";

/** Points to a pixel of a surface, whose curved edges need more than slices do. */
const SURFACE_ZOOM = 72 / 300;

/** Returns what the caption should add about the drawing. */
function addSurfaces(drawing: Drawing, figure: BrainFigure): string[] {
  const pictures = surfacePictures(figure, { width: 200 / SURFACE_ZOOM, height: 130 / SURFACE_ZOOM, outline: 2 });
  // With two hemispheres, each takes a column, lateral above medial.
  const rows =
    pictures.length === 4
      ? [
          [pictures[0], pictures[2]],
          [pictures[1], pictures[3]],
        ]
      : [];
  for (let at = 2 * rows.length; at < pictures.length; at += 2) rows.push(pictures.slice(at, at + 2));
  for (const row of rows) {
    drawing.height += PAD;
    addPictureRow(drawing, figure, row, SURFACE_ZOOM);
  }
  const bare = partsOf(figure.space).filter(({ grid, mesh, first, end }) => !grid && !mesh && end > first);
  for (const { structure, first, end, siteOf } of bare) {
    const heading = { left: "Left hemisphere", right: "Right hemisphere", unknown: "Surface" }[structure ?? "unknown"];
    addProfile(drawing, figure, { heading: heading ?? `${structure}`, xAxis: "Vertex", first, end, numberOf: siteOf });
  }
  return bare.length ? ["Without a mesh (--mesh), vertices are shown in file order."] : [];
}

function addVoxels(drawing: Drawing, figure: BrainFigure, background?: Background): string[] {
  const volume = volumeOf(figure, background);
  if (!volume) return [];
  if (figure.space.layout.kind === "surface") {
    addGlassBrain(drawing, volume, "Voxels, as a glass brain");
    return [];
  }
  addSlices(drawing, volume);
  addGlassBrain(drawing, volume, "Glass brain");
  const own = `the study's own ${figure.mean ? "mean" : "mask"}`;
  return [
    "The glass brain shows the strongest value along each line of sight, and fades weak values further.",
    volume.backdrop
      ? `Background: ${background?.name.split("/").at(-1)}.`
      : background
        ? `The grey is ${own}: the given background ${background.grid.oriented === volume.grid.oriented ? "does not overlap the maps" : "cannot be aligned, since only one of it and the maps records left and right"}.`
        : `The grey is ${own}.`,
    volume.grid.oriented ? "" : "The files do not record left and right, so no side is marked.",
  ];
}

/** The drawing that suits the figure's space, and sentences for its caption. */
export function drawBrain(
  given: BrainFigure,
  room: number,
  background?: Background,
): { drawing: Drawing; notes: string[] } {
  // Every view asks for the focus, and finding it can take a pass over the map.
  const figure = { ...given, focus: focusOf(given) };
  const drawing = new Drawing(room);
  const { layout, elements } = figure.space;
  const notes: string[] = [];
  if (layout.kind === "edges") addConnectome(drawing, figure, layout);
  else if (layout.kind === "list") {
    addBars(drawing, figure);
    const all = { heading: "All, in file order", xAxis: "Position", first: 0, end: elements.length };
    if (elements.length > MOST_BARS) addProfile(drawing, figure, { ...all, numberOf: (feature) => elements[feature] });
  } else {
    if (layout.kind === "surface") notes.push(...addSurfaces(drawing, figure));
    notes.push(...addVoxels(drawing, figure, background));
  }
  if (drawing.shapes.some(({ kind }) => kind === "image")) {
    addColourBar(drawing, figure);
    if (!figure.peaks.length) notes.unshift("A ring marks the peak.");
    const numbered = numberedPeaks(figure).length;
    if (numbered < figure.peaks.length)
      notes.unshift(`Only the first${numbered > 1 ? ` ${numbered} are` : " is"} numbered.`);
  }
  drawing.height += PAD;
  return { drawing, notes: notes.filter(Boolean) };
}
