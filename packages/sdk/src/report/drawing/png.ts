import { joinBytes } from "../../formats/bytes.js";

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

const words = (...values: number[]) => values.flatMap((value) => [value >>> 24, value >>> 16, value >>> 8, value]);

function chunk(type: string, data: ArrayLike<number>): Uint8Array {
  const bytes = new Uint8Array(data.length + 12);
  bytes.set([...words(data.length), ...new TextEncoder().encode(type)]);
  bytes.set(data, 8);
  let crc = -1;
  for (let i = 4; i < bytes.length - 4; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  bytes.set(words(~crc), bytes.length - 4);
  return bytes;
}

export function pngOf(width: number, height: number, deflatedRows: Uint8Array, dpi?: number): Uint8Array {
  const perMetre = Math.round((dpi ?? 0) / 0.0254);
  return joinBytes([
    Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10),
    chunk("IHDR", [...words(width, height), 8, 2, 0, 0, 0]),
    ...(dpi ? [chunk("pHYs", [...words(perMetre, perMetre), 1])] : []),
    chunk("IDAT", deflatedRows),
    chunk("IEND", []),
  ]);
}
