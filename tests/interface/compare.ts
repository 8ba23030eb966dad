import type { Shape, Surface } from "./shape";

type Fields = Record<string, Shape>;
type Alternative = Exclude<Shape, { oneOf: unknown } | { allOf: unknown }>;

/** Whatever worked with `before` and would not with `after`, a sentence for each. */
export function breaks(before: Surface, after: Surface): string[] {
  return Object.entries(before).flatMap(([name, shape]) => {
    if (name.startsWith("type ")) return [];
    const now = after[name];
    if (now === undefined) return [`${name} is gone`];
    return new Comparison(before, after, /^(result|notice)\b/.test(name)).of(shape, now, name);
  });
}

/**
 * What Belay takes may widen, and may gain optional fields. What it gives may narrow, and may gain fields and
 * named variants, which a reader has to pass over.
 */
class Comparison {
  /** The pairs of types that are being compared, as a type may contain itself. */
  private readonly open = new Set<string>();

  constructor(
    private readonly before: Surface,
    private readonly after: Surface,
    private readonly isGiven: boolean,
  ) {}

  of(old: Shape, now: Shape, place: string): string[] {
    const pair = JSON.stringify([old, now]);
    if (this.open.has(pair)) return [];
    this.open.add(pair);
    const found = this.ofAlternatives(alternatives(old, this.before), alternatives(now, this.after), place);
    this.open.delete(pair);
    return [...new Set(found)];
  }

  private ofAlternatives(old: Alternative[], now: Alternative[], place: string): string[] {
    if ((this.isGiven ? old : now).includes("unknown")) return [];
    const lost = old.flatMap((one) => {
      const label = old.length > 1 ? labelOf(one) : kindOf(one);
      const attempts = now
        .filter((other) => (old.length > 1 ? labelOf(other) : kindOf(other)) === label && fitsValue(one, other))
        .map((other) => this.ofContents(one, other, label === kindOf(one) ? place : `${place}(${label})`));
      const [closest] = attempts.sort((a, b) => a.length - b.length);
      if (closest) return closest;
      const isHarmless = this.isGiven
        ? one === "null" || now.some((other) => includes(one, other) || includes(other, one))
        : now.some((other) => includes(other, one));
      return isHarmless ? [] : [`${place} can no longer be ${labelOf(one)}`];
    });
    const isExpected = (one: Alternative) => old.some((other) => kindOf(other) === kindOf(one) || includes(other, one));
    const surprises = this.isGiven ? now.filter((one) => !isExpected(one)) : [];
    return [...lost, ...surprises.map((one) => `${place} can now be ${labelOf(one)}`)];
  }

  private ofContents(old: Alternative, now: Alternative, place: string): string[] {
    if (typeof old === "string" || typeof now === "string") return [];
    if ("fields" in old && "fields" in now) return this.ofFields(old.fields, now.fields, place);
    const [[inOld], [inNow]] = [Object.values(old), Object.values(now)];
    return this.of(inOld, inNow, `${place}[]`);
  }

  private ofFields(oldFields: Fields, newFields: Fields, place: string): string[] {
    const [old, now] = [byName(oldFields), byName(newFields)];
    const changed = [...old].flatMap(([name, was]) => {
      const field = now.get(name);
      if (!field) return [`${place}: ${name} is gone`];
      const absence = this.isGiven && was.required && !field.required ? [`${place}: ${name} can now be missing`] : [];
      return [...absence, ...this.of(was.shape, field.shape, `${place}: ${name}`)];
    });
    const demanded = [...now].filter(([name, { required }]) => !this.isGiven && required && !old.get(name)?.required);
    return [...changed, ...demanded.map(([name]) => `${place}: ${name} is now required`)];
  }
}

function alternatives(shape: Shape, surface: Surface): Alternative[] {
  if (typeof shape === "string") {
    if (!shape.startsWith("#")) return [shape];
    const named = surface[`type ${shape.slice(1)}`];
    if (named === undefined) throw new Error(`There is no type ${shape}.`);
    return alternatives(named, surface);
  }
  if ("oneOf" in shape) return shape.oneOf.flatMap((one) => alternatives(one, surface));
  if (!("allOf" in shape)) return [shape];
  return shape.allOf
    .map((part) => alternatives(part, surface))
    .reduce((all, part) => all.flatMap((a) => part.map((b) => ({ fields: { ...fieldsOf(a), ...fieldsOf(b) } }))));
}

function fieldsOf(shape: Alternative): Fields {
  return typeof shape !== "string" && "fields" in shape ? shape.fields : {};
}

function byName(fields: Fields): Map<string, { shape: Shape; required: boolean }> {
  return new Map(
    Object.entries(fields).map(([name, shape]) => [name.replace(/\?$/, ""), { shape, required: !name.endsWith("?") }]),
  );
}

function isValue(shape: Shape): shape is `=${string}` {
  return typeof shape === "string" && shape.startsWith("=");
}

function kindOf(shape: Alternative): string {
  if (typeof shape === "string") return isValue(shape) ? "string" : shape;
  return "fields" in shape ? "an object" : "list" in shape ? "a list" : "a map";
}

/** A variant is known by its tag, which is the field that has one value. */
function labelOf(shape: Alternative): string {
  if (isValue(shape)) return JSON.stringify(shape.slice(1));
  const tag = Object.entries(fieldsOf(shape)).find(([name, value]) => !name.endsWith("?") && isValue(value));
  return tag ? tag.join("") : kindOf(shape);
}

function fitsValue(old: Alternative, now: Alternative): boolean {
  return typeof old !== "string" || old === now;
}

function includes(wide: Alternative, narrow: Alternative): boolean {
  return (wide === "string" && isValue(narrow)) || (wide === "number" && narrow === "integer");
}
