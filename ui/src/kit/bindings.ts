import { create } from "zustand";
import type { Command } from "./commands";
import { type BoundId, DEFAULT_KEYS } from "./defaultKeys";
import { formatKeys, type KeyPress, matchesKeys } from "./keys";

/** The user's keys by command, as `readKeys` spells them. An empty text is no keys. Settings writes it. */
export const useChangedKeys = create<Record<string, string>>(() => ({}));

/** The keys in force for a command, or an empty text. What draws them calls `useChangedKeys` too. */
export function keysOf(command: BoundId | Pick<Command, "id" | "keys">): string {
  const { id, keys } = typeof command === "string" ? { id: command, keys: undefined } : command;
  return useChangedKeys.getState()[id] ?? keys ?? DEFAULT_KEYS.get(id)?.keys ?? "";
}

export function useKeys(id: BoundId): string {
  return useChangedKeys(() => keysOf(id));
}

/** For a sentence that tells how to run a command. */
export function useWayTo(id: BoundId): string {
  return formatKeys(useKeys(id)) || `“${DEFAULT_KEYS.get(id)?.title}” in Spotlight`;
}

export function isPressed(id: BoundId, press: KeyPress): boolean {
  return matchesKeys(keysOf(id), press);
}

/** Of several commands with the same keys, one that the user gave them to wins, and then the first. */
export function preferChanged<Item extends { id: string }>(commands: readonly Item[]): Item | undefined {
  return commands.find(({ id }) => id in useChangedKeys.getState()) ?? commands[0];
}

export function pressedCommand<Item extends Pick<Command, "id" | "keys">>(
  commands: readonly Item[],
  press: KeyPress,
): Item | undefined {
  return preferChanged(commands.filter((command) => matchesKeys(keysOf(command), press)));
}
