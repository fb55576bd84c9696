import { deflatedRowsOf } from "./canvas.js";
import {
  type CircleShape,
  DASH,
  type Drawing,
  type ImageShape,
  type PathShape,
  STROKE_WIDTH,
  short,
  type TextShape,
} from "./drawing.js";
import { type Font, typeset } from "./fonts.js";
import { PdfFile } from "./pdf-file.js";
import { PdfFont } from "./pdf-font.js";
import { remembered } from "./remembered.js";

const numbers = (...values: number[]) => values.map(short).join(" ");
const colourOf = (colour: string) =>
  [1, 3, 5].map((at) => (Number.parseInt(colour.slice(at, at + 2), 16) / 255).toFixed(4)).join(" ");

/** How far a cubic's control points lie from its ends, in radii, when it stands for a quarter of a circle. */
const HANDLE = (4 / 3) * (Math.SQRT2 - 1);

function circlePath({ x, y, radius: r }: CircleShape): string {
  const [left, right, top, bottom] = [x - r, x + r, y - r, y + r].map(short);
  const [x0, x1, x2, y0, y1, y2] = [x - HANDLE * r, x, x + HANDLE * r, y - HANDLE * r, y, y + HANDLE * r].map(short);
  return `${right} ${y1} m ${right} ${y2} ${x2} ${bottom} ${x1} ${bottom} c ${x0} ${bottom} ${left} ${y2} ${left} ${y1} c
${left} ${y0} ${x0} ${top} ${x1} ${top} c ${x2} ${top} ${right} ${y0} ${right} ${y1} c h`;
}

const linePath = ({ points, closed }: PathShape) =>
  points.map(([x, y], at) => `${short(x)} ${short(y)} ${at ? "l" : "m"}`).join(" ") + (closed ? " h" : "");

/** Turns shapes into operators, and keeps the resources that those name. */
class Page {
  readonly #fonts = new Map<Font, PdfFont>();
  readonly #opacities = new Set<number>();
  readonly #images: string[] = [];

  constructor(readonly file: PdfFile) {}

  text(shape: TextShape): string {
    const { font, glyphs, x, y } = typeset(shape);
    const used = remembered(this.#fonts, font, () => new PdfFont(font));
    const place = `${shape.turned ? "0 -1 -1 0" : "1 0 0 -1"} ${numbers(x, y)} Tm`;
    return `${colourOf(shape.colour)} rg BT /${font.name} ${shape.size} Tf ${place} ${used.stringOf(glyphs)} Tj ET`;
  }

  outline(shape: PathShape | CircleShape): string {
    const { fill, stroke, strokeWidth = STROKE_WIDTH, dashed, opacity } = shape;
    if (opacity !== undefined) this.#opacities.add(opacity);
    const operators = [
      opacity !== undefined && `/Opacity${opacity} gs`,
      fill && `${colourOf(fill)} rg`,
      stroke && `${colourOf(stroke)} RG ${short(strokeWidth)} w`,
      dashed && `[${DASH.join(" ")}] 0 d`,
      shape.kind === "circle" ? circlePath(shape) : linePath(shape),
      fill && stroke ? "B" : fill ? "f" : "S",
    ];
    return operators.filter(Boolean).join(" ");
  }

  /** A PDF can take a PNG's compressed rows as they are. */
  image({ pixels, x, y, width, height }: ImageShape): string {
    const name = `/Image${this.#images.length}`;
    const entries = `/Type /XObject /Subtype /Image /Width ${pixels.width} /Height ${pixels.height}
/ColorSpace /DeviceRGB /BitsPerComponent 8 /DecodeParms <</Predictor 15 /Colors 3 /Columns ${pixels.width}>>`;
    this.#images.push(`${name} ${this.file.addDeflated(deflatedRowsOf(pixels), entries)}`);
    return `${numbers(width, 0, 0, -height, x, y + height)} cm ${name} Do`;
  }

  resources(): string {
    const fonts = [...this.#fonts].map(([{ name }, used]) => `/${name} ${used.addTo(this.file)}`);
    const opacities = [...this.#opacities].map((opacity) => `/Opacity${opacity} <</ca ${opacity} /CA ${opacity}>>`);
    return `/Font <<${fonts.join(" ")}>> /ExtGState <<${opacities.join(" ")}>> /XObject <<${this.#images.join(" ")}>>`;
  }
}

/** Vector shapes and real text, with the fonts embedded. */
export function pdfOf({ width, height, shapes }: Drawing): Promise<Uint8Array> {
  const file = new PdfFile();
  const page = new Page(file);
  const drawn = shapes.map((shape) =>
    shape.kind === "text" ? page.text(shape) : shape.kind === "image" ? page.image(shape) : page.outline(shape),
  );
  // A PDF's y runs upwards, and its corners are not round unless it is told.
  const contents = file.addStream(`1 0 0 -1 0 ${short(height)} cm 1 j\nq ${drawn.join(" Q\nq ")} Q\n`);
  const entries = `/MediaBox [${numbers(0, 0, width, height)}] /Contents ${contents} /Resources <<${page.resources()}>>`;
  const leaf = file.add(`/Type /Page /Parent ${file.next(1)} ${entries}`);
  const root = file.add(`/Type /Catalog /Pages ${file.add(`/Type /Pages /Count 1 /Kids [${leaf}]`)}`);
  return file.bytes(`/Root ${root} /Info ${file.add("/Creator (truer)")}`);
}
