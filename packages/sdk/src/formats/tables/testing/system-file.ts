import { deflateSync } from "node:zlib";

export interface SpssVariable {
  name: string;
  values: (number | string | null)[];
  /** Bytes of a string, up to 255. */
  width?: number;
  format?: number;
  missing?: number[];
  missingRange?: [number, number];
  labels?: Record<number, string>;
  nominal?: boolean;
}

/** The bytes of an SPSS system file. `compression` is 0 for none, 1 for bytecode and 2 for zlib. */
export function systemFile(variables: SpssVariable[], compression = 1, bigEndian = false): Uint8Array {
  const ordered = (bytes: Uint8Array) => Buffer.from(bigEndian ? bytes.reverse() : bytes);
  const ints = (...values: number[]) =>
    Buffer.concat(values.map((value) => ordered(new Uint8Array(Int32Array.of(value).buffer))));
  const long = (value: number) => ordered(new Uint8Array(BigInt64Array.of(BigInt(value)).buffer));
  const float = (value: number) => ordered(new Uint8Array(Float64Array.of(value).buffer));
  const padded = (text: string, length: number) =>
    Buffer.concat([Buffer.from(text), Buffer.alloc(length, " ")]).subarray(0, length);
  const extension = (subtype: number, data: Buffer) => [ints(7, subtype, 1, data.length), data];
  const slotsOf = ({ width = 8 }: SpssVariable) => Math.ceil(width / 8);
  const rows = variables[0].values.length;

  const parts = [
    padded(compression === 2 ? "$FL3" : "$FL2", 64),
    ints(2, -1, compression, 0, rows),
    float(100),
    padded("", 84),
  ];
  variables.forEach((variable, i) => {
    const { width = 0, format = 5, missing = [], missingRange } = variable;
    parts.push(
      ints(2, width, 0, missingRange ? -2 - missing.length : missing.length, format << 16, 0),
      padded(`V${i}`, 8),
    );
    parts.push(...[...(missingRange ?? []), ...missing].map(float));
    for (let slot = 1; slot < slotsOf(variable); slot++) parts.push(ints(2, -1, 0, 0, 0, 0), padded("", 8));
  });
  let slot = 1;
  for (const variable of variables) {
    const labels = Object.entries(variable.labels ?? {});
    if (labels.length) parts.push(ints(3, labels.length));
    for (const [value, label] of labels) {
      const length = Buffer.byteLength(label);
      parts.push(float(Number(value)), Buffer.of(length), padded(label, length + 7 - (length % 8)));
    }
    if (labels.length) parts.push(ints(4, 1, slot));
    slot += slotsOf(variable);
  }
  parts.push(...extension(11, ints(...variables.flatMap(({ nominal }) => [nominal ? 1 : 3, 8, 0]))));
  parts.push(...extension(13, Buffer.from(variables.map(({ name }, i) => `V${i}=${name}`).join("\t"))));
  parts.push(...extension(20, Buffer.from("UTF-8")), ints(999, 0));

  const slots = Array.from({ length: rows }, (_, row) =>
    variables.flatMap((variable) => {
      const value = variable.values[row];
      if (variable.width) {
        const text = padded(String(value ?? ""), 8 * slotsOf(variable));
        const pieces = Array.from({ length: slotsOf(variable) }, (_, i) => text.subarray(8 * i, 8 * i + 8));
        return pieces.map((raw) => ({ raw, code: raw.toString().trim() ? 253 : 254 }));
      }
      if (typeof value !== "number") return [{ raw: float(-Number.MAX_VALUE), code: 255 }];
      return [{ raw: float(value), code: Number.isInteger(value) && value > -100 && value < 152 ? value + 100 : 253 }];
    }),
  ).flat();
  if (!compression) return new Uint8Array(Buffer.concat([...parts, ...slots.map(({ raw }) => raw)]));

  const bytecode: Buffer[] = [];
  for (let at = 0; at < slots.length; at += 8) {
    const group = slots.slice(at, at + 8);
    bytecode.push(Buffer.from(Array.from({ length: 8 }, (_, i) => group[i]?.code ?? 0)));
    bytecode.push(...group.filter(({ code }) => code === 253).map(({ raw }) => raw));
  }
  const data = Buffer.concat(bytecode);
  if (compression === 1) return new Uint8Array(Buffer.concat([...parts, data]));
  const start = Buffer.concat(parts).length;
  const block = deflateSync(data);
  parts.push(long(start), long(start + 24 + block.length), long(48), block);
  parts.push(long(-100), long(0), ints(0x3ff000, 1), long(start), long(start + 24), ints(data.length, block.length));
  return new Uint8Array(Buffer.concat(parts));
}
