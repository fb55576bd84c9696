import type { MapOptions } from "../formats/map-file.js";
import type { Source } from "../formats/source.js";
import type { Background } from "./pixels/backdrop.js";

export type { Background } from "./pixels/backdrop.js";
export { type ColourScale, colourOver, colourScale, hexOf, type Rgb } from "./pixels/colour-scale.js";
export { profileOf, type RankedFeature, strongestFeatures } from "./pixels/features.js";
export { matrixPicture } from "./pixels/matrix.js";
export { focusOf, type Picture, type Pixels } from "./pixels/picture.js";
export { glassOf, PLANE_AXES, type Plane, pixelMmToFit, sliceOf } from "./pixels/slices.js";
export { surfacePictures } from "./pixels/surface.js";
export { type Volume, volumeOf } from "./pixels/volume.js";
export type * from "./presentation.js";
export { placeName, plainText } from "./text.js";

/** Reads an anatomical image to draw behind slices. Call it before a long run, so that a bad file fails early. */
export const readBackground = async (source: Source, options?: MapOptions): Promise<Background> =>
  (await import("./background.js")).readBackground(source, options);
