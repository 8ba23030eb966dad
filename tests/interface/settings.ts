import type { Server } from "../support/server";
import type { World } from "../support/world";
import { choices, type Shape } from "./shape";

/** A key's path, and the `config.toml` that gives it a value. */
interface Place {
  path: string;
  file(value: string): string;
}

const SAMPLES: [Shape, string[]][] = [
  ["boolean", ["true"]],
  ["integer", ["1", "10", "300"]],
  ["number", ["1.5"]],
  ["string", ['"probe"']],
  [{ list: "string" }, ['["probe"]']],
];

/** The keys as the parser itself has them: it names the ones that it knows when it refuses another. */
export function settingsOf(world: World, server: Server): Promise<Shape> {
  async function refusal(place: Place, value: string): Promise<{ key: string; reason: string }> {
    world.configure({ "config.toml": place.file(value) });
    const { error } = await server.call("settings.get", {});
    const [, key = "", reason = ""] = error?.message.match(/, key `(.*?)`: (.*)/) ?? [];
    return { key, reason };
  }

  async function shapeAt(place: Place): Promise<Shape> {
    const { key, reason } = await refusal(place, "{ probe = [true] }");
    if (key.startsWith(inside(place, "probe").path)) {
      if (!reason.startsWith("unknown field")) return { map: await shapeAt(inside(place, "probe")) };
      const fields: Record<string, Shape> = {};
      for (const name of expectedIn(reason)) fields[`${name}?`] = await shapeAt(inside(place, name));
      return { fields };
    }
    if (key !== place.path) return "unknown";
    if (reason.includes("expected a sequence")) {
      return { list: await shapeAt({ path: `${place.path}[0]`, file: (value) => place.file(`[${value}]`) }) };
    }
    if (reason.includes("expected a string")) {
      const { reason: ofWord } = await refusal(place, '"probe"');
      return ofWord.startsWith("unknown variant") ? choices(expectedIn(ofWord)) : "string";
    }
    const taken = new Set<Shape>();
    for (const [kind, values] of SAMPLES) {
      for (const value of values) if ((await refusal(place, value)).key !== place.path) taken.add(kind);
    }
    return taken.size > 0 ? { oneOf: [...taken] } : "unknown";
  }

  return shapeAt({ path: "", file: (table) => table.slice(1, -1) });
}

function inside({ path, file }: Place, name: string): Place {
  return { path: path ? `${path}.${name}` : name, file: (value) => file(`{ ${name} = ${value} }`) };
}

function expectedIn(reason: string): string[] {
  return [...reason.matchAll(/`(.*?)`/g)].slice(1).map(([, name = ""]) => name);
}
