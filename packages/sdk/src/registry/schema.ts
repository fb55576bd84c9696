// JSON Schema that also carries its TypeScript type, so that a result's shape is written once.

export interface Schema<T = unknown> {
  readonly json: Record<string, unknown>;
  readonly optional?: boolean;
  /** Never set: it only carries the type. */
  readonly value?: T;
}

export type Infer<S> = S extends Schema<infer T> ? T : never;
export type Fields = Record<string, Schema>;
type OptionalKeys<F> = { [K in keyof F]: F[K] extends { optional: true } ? K : never }[keyof F];
export type Flatten<T> = { [K in keyof T]: T[K] } & {};
export type InferFields<F> = Flatten<
  { [K in Exclude<keyof F, OptionalKeys<F>>]: Infer<F[K]> } & { [K in OptionalKeys<F>]?: Infer<F[K]> }
>;

const typed = <T>(type: string, description?: string, rest = {}): Schema<T> => ({
  json: { type, description, ...rest },
});

export const number = (description?: string) => typed<number>("number", description);
export const text = (description?: string) => typed<string>("string", description);
export const flag = (description?: string) => typed<boolean>("boolean", description);
export const oneOf = <const T extends string>(choices: readonly T[], description?: string) =>
  typed<T>("string", description, { enum: choices });
export const list = <T>(item: Schema<T>, description?: string) =>
  typed<T[]>("array", description, { items: item.json });
export const pair = <T>(item: Schema<T>, description?: string) =>
  typed<[T, T]>("array", description, { items: item.json, minItems: 2, maxItems: 2 });
export const triple = (description?: string) =>
  typed<[number, number, number]>("array", description, { items: number().json, minItems: 3, maxItems: 3 });
export const interval = (description = "95% interval") => pair(number(), description);
export const optional = <T>(schema: Schema<T>): Schema<T> & { optional: true } => ({ ...schema, optional: true });
export const nullable = <T>(schema: Schema<T>): Schema<T | null> => ({
  json: { anyOf: [schema.json, { type: "null" }] },
});

export function object<F extends Fields>(fields: F, description?: string): Schema<InferFields<F>> {
  const entries = Object.entries(fields);
  return typed("object", description, {
    properties: Object.fromEntries(entries.map(([name, field]) => [name, field.json])),
    required: entries.filter(([, field]) => !field.optional).map(([name]) => name),
  });
}
