/** The values that may stand somewhere, in one notation for flags, settings, arguments and JSON. */
export type Shape =
  /** `string`, `number`, `integer`, `boolean`, `null` or `unknown`; `=VALUE` for that value alone; or `#NAME` of a type. */
  | string
  /** A name that ends in `?` may be left out. */
  | { fields: Record<string, Shape> }
  | { list: Shape }
  | { map: Shape }
  | { oneOf: Shape[] }
  | { allOf: Shape[] };

/**
 * By name, whose first word is its kind: `command`, `route`, `settings`, `tool`, `parameters`, `result`, `notice` or `type`.
 * A `type` is no promise by itself, and only what refers to it is.
 */
export type Surface = Record<string, Shape>;

export function choices(values: string[]): Shape {
  return { oneOf: values.map((value) => `=${value}`) };
}
