import PDFDocument from "pdfkit";
import { joinBytes } from "../../formats/bytes.js";
import { pngOf } from "./canvas.js";
import {
  ANCHOR_SHARE,
  type CircleShape,
  DASH,
  type Drawing,
  type PathShape,
  STROKE_WIDTH,
  type TextShape,
} from "./drawing.js";
import { fonts } from "./fonts.js";

function drawText(page: PDFKit.PDFDocument, { text, x, y, size, bold, colour, anchor, turned }: TextShape): void {
  page.font(bold ? "bold" : "regular", size).fillColor(colour);
  if (turned) page.rotate(-90, { origin: [x, y] });
  page.text(text, x - ANCHOR_SHARE[anchor] * page.widthOfString(text), y, { baseline: "alphabetic", lineBreak: false });
}

function drawOutline(page: PDFKit.PDFDocument, shape: PathShape | CircleShape): void {
  const { fill, stroke, strokeWidth = STROKE_WIDTH, dashed, opacity } = shape;
  // PDF allows no change of state between a path and its painting.
  if (opacity !== undefined) page.opacity(opacity);
  if (fill) page.fillColor(fill);
  if (stroke) page.strokeColor(stroke).lineWidth(strokeWidth).lineJoin("round");
  if (dashed) page.dash(DASH[0], { space: DASH[1] });
  if (shape.kind === "circle") page.circle(shape.x, shape.y, shape.radius);
  else {
    for (const [at, point] of shape.points.entries()) page[at ? "lineTo" : "moveTo"](...point);
    if (shape.closed) page.closePath();
  }
  page[fill && stroke ? "fillAndStroke" : fill ? "fill" : "stroke"]();
}

/** Vector shapes and real text, with the fonts embedded. */
export async function pdfOf({ width, height, shapes }: Drawing): Promise<Uint8Array> {
  const page = new PDFDocument({
    size: [width, height],
    margin: 0,
    font: "",
    // A fixed date keeps two runs' files identical.
    info: { Creator: "truer", CreationDate: new Date(0) },
  });
  const chunks: Uint8Array[] = [];
  const ended = new Promise((resolve) => page.on("data", (chunk) => chunks.push(chunk)).on("end", resolve));
  // pdfkit takes an opened font, though its types do not say so.
  for (const [name, font] of Object.entries(fonts)) page.registerFont(name, font as never);
  for (const shape of shapes) {
    page.save();
    if (shape.kind === "text") drawText(page, shape);
    else if (shape.kind !== "image") drawOutline(page, shape);
    else {
      const png = await pngOf(shape.pixels);
      page.image(png.slice().buffer, shape.x, shape.y, { width: shape.width, height: shape.height });
    }
    page.restore();
  }
  page.end();
  await ended;
  return joinBytes(chunks);
}
