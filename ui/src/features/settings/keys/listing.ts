import type { Command } from "../../../kit/commands";
import { ANYWHERE, type Binding, DEFAULT_KEYS } from "../../../kit/defaultKeys";
import { areTyping, formatKeys, readKeys } from "../../../kit/keys";

export interface Listed extends Binding {
  /** What config.toml has for it, which may name no keys. */
  written?: string;
}

type Seen = Pick<Command, "id" | "title" | "ownKeys">;

const family = (id: string): string => id.slice(0, id.lastIndexOf(".") + 1);

/** A command that its view binds works where the rest of its family does. */
function placeOf({ id, ownKeys }: Seen): string {
  const kin = [...DEFAULT_KEYS.values()].find((one) => one.place !== ANYWHERE && id.startsWith(family(one.id)));
  return ownKeys && kin ? kin.place : ANYWHERE;
}

/** The commands that come with keys, those that have been offered, and any other that config.toml names. */
export function listBindings(seen: Seen[], written: Record<string, string>): Listed[] {
  const all = new Map<string, Binding>();
  for (const id of Object.keys(written)) all.set(id, { id, title: id, place: ANYWHERE, keys: "" });
  for (const one of seen) all.set(one.id, { id: one.id, title: one.title, place: placeOf(one), keys: "" });
  for (const binding of DEFAULT_KEYS.values()) all.set(binding.id, binding);
  return [...all.values()]
    .map((binding) => {
      const text = written[binding.id];
      return text === undefined ? binding : { ...binding, written: text, keys: readKeys(text) ?? binding.keys };
    })
    .sort((first, second) => first.title.localeCompare(second.title));
}

/** The commands that can be within reach together with this one, and have its keys or begin with them. */
export function rivalsOf({ id, place, keys }: Binding, all: Listed[]): Listed[] {
  const mine = `${readKeys(keys)} `;
  return all.filter((other) => {
    if (!keys || !other.keys || other.id === id) return false;
    if (other.place !== place && other.place !== ANYWHERE && place !== ANYWHERE) return false;
    const theirs = `${readKeys(other.keys)} `;
    return mine.startsWith(theirs) || theirs.startsWith(mine);
  });
}

/** Belay's own keys are shared on purpose, so a conflict takes a change of the user's. */
export function conflictsOf(binding: Listed, all: Listed[]): Listed[] {
  return rivalsOf(binding, binding.written === undefined ? all.filter(({ written }) => written !== undefined) : all);
}

/** Why a command cannot have these keys. */
export function refusalOf(id: string, keys: string): string | null {
  const usual = DEFAULT_KEYS.get(id)?.keys ?? "";
  const [first = ""] = keys.split(" ");
  if (keys === "" || keys === readKeys(usual)) return null;
  if (/^Mod\+[CXV]$/.test(first)) return `${formatKeys(first)} is the clipboard's.`;
  if (!areTyping(first) || (usual !== "" && areTyping(usual) && first === keys)) return null;
  return `That key would type. Add ${formatKeys("Mod")} or ${formatKeys("Alt")}, or use a function key.`;
}

/** Keys are found whole, as "ctrl+b", and anything else by its words. */
export function findBindings(all: Listed[], typed: string): Listed[] {
  const text = typed.trim().toLowerCase();
  const sought = /\+|^f\d+$/.test(text) ? readKeys(text) : null;
  if (sought) return all.filter(({ keys }) => `${readKeys(keys)} `.startsWith(`${sought} `));
  const words = text.split(/[\s+]+/);
  return all.filter(({ id, title, place, keys }) => {
    const said = `${title} ${id} ${place} ${formatKeys(keys)}`.toLowerCase();
    return words.every((word) => said.includes(word));
  });
}
