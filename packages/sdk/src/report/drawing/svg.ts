import { escapeMarkup } from "../text.js";
import { deflatedRowsOf } from "./canvas.js";
import { DASH, type Drawing, type Paint, type Shape, STROKE_WIDTH, short, type TextShape } from "./drawing.js";
import { pngOf } from "./png.js";

function attributes(values: Record<string, string | number | false | undefined>): string {
  let text = "";
  for (const name in values) {
    const value = values[name];
    if (value !== undefined && value !== false)
      text += ` ${name}="${typeof value === "number" ? short(value) : value}"`;
  }
  return text;
}

const paintOf = ({ fill = "none", stroke, strokeWidth = STROKE_WIDTH, dashed, opacity }: Paint) => ({
  fill,
  stroke,
  "stroke-width": stroke && strokeWidth,
  "stroke-dasharray": dashed && DASH.join(" "),
  opacity,
});

function textOf({ text, x, y, size, bold, colour, anchor, turned }: TextShape): string {
  const style = { "font-size": size, "font-weight": bold && "bold", fill: colour };
  const place = {
    "text-anchor": anchor !== "start" && anchor,
    transform: turned && `rotate(-90 ${short(x)} ${short(y)})`,
  };
  return `<text${attributes({ x, y, ...style, ...place })}>${escapeMarkup(text)}</text>`;
}

function base64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + 8192));
  }
  return btoa(text);
}

async function elementOf(shape: Shape): Promise<string> {
  switch (shape.kind) {
    case "path": {
      const d = `M${shape.points.map((point) => point.map(short).join(" ")).join("L")}${shape.closed ? "Z" : ""}`;
      return `<path${attributes({ d, ...paintOf(shape) })}/>`;
    }
    case "circle":
      return `<circle${attributes({ cx: shape.x, cy: shape.y, r: shape.radius, ...paintOf(shape) })}/>`;
    case "text":
      return textOf(shape);
    case "image": {
      const { x, y, width, height, pixels } = shape;
      const png = pngOf(pixels.width, pixels.height, await deflatedRowsOf(pixels));
      // Illustrator and older Inkscapes read only the xlink form.
      const link = { "xlink:href": `data:image/png;base64,${base64(png)}` };
      return `<image${attributes({ x, y, width, height, preserveAspectRatio: "none", ...link })}/>`;
    }
  }
}

/** Valid both as a file and inside HTML. Text stays text, so that it can be edited. */
export async function svgOf({ width, height, shapes }: Drawing, description: string): Promise<string> {
  const root = attributes({
    xmlns: "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    width: `${short(width)}pt`,
    height: `${short(height)}pt`,
    viewBox: `0 0 ${short(width)} ${short(height)}`,
    role: "img",
    "aria-label": escapeMarkup(description),
    "font-family": "Arial, Helvetica, Arimo, 'Liberation Sans', sans-serif",
    "stroke-linejoin": "round",
    "text-rendering": "geometricPrecision",
  });
  const page = `<rect${attributes({ width, height, fill: "#ffffff" })}/>`;
  return [`<svg${root}>`, page, ...(await Promise.all(shapes.map(elementOf))), "</svg>\n"].join("\n");
}
