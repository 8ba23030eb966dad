import { useCallback } from "react";
import { create } from "zustand";
import { call } from "../api";
import { showError } from "./toast";

const SAVE_INTERVAL_MS = 250;

const useValues = create<Record<string, unknown>>(() => ({}));
const unsent = new Set<string>();
const delayedWrites = new Map<() => void, ReturnType<typeof setTimeout>>();
let workspace: string | null = null;
let timer: ReturnType<typeof setTimeout> | undefined;
let failing = false;

/** Sends what has changed. A value that fails to save goes again with the next. */
async function send(): Promise<void> {
  const target = workspace;
  if (target === null) return;
  const keys = [...unsent];
  const values = useValues.getState();
  unsent.clear();
  try {
    await Promise.all(
      keys.map((key) => call("workspace.save_state", { workspace: target, key, value: values[key] ?? null })),
    );
    failing = false;
  } catch (thrown) {
    if (workspace === target) for (const key of keys) unsent.add(key);
    if (!failing) showError(thrown);
    failing = true;
  }
}

/** The first change is sent at once, and a burst once per interval. */
function sendSoon(): void {
  if (timer !== undefined || unsent.size === 0) return;
  void send();
  timer = setTimeout(() => {
    timer = undefined;
    if (!failing) sendSoon();
  }, SAVE_INTERVAL_MS);
}

/** For a value that changes with every key: `write` runs once, after the delay or at the next flush. */
export function writeLater(write: () => void, delayMs: number): void {
  if (!delayedWrites.has(write)) delayedWrites.set(write, setTimeout(writeNow, delayMs, write));
}

function writeNow(write: () => void): void {
  clearTimeout(delayedWrites.get(write));
  delayedWrites.delete(write);
  write();
}

/** Sends all that waits, as the page may be about to go. */
export function flushStored(): Promise<void> {
  for (const write of [...delayedWrites.keys()]) writeNow(write);
  return send();
}

export async function fetchStored(path: string): Promise<Record<string, unknown>> {
  await flushStored();
  return call("workspace.state", { workspace: path });
}

/** Replaces all values by those fetched for a workspace. Nothing that uses them may be mounted since the fetch began. */
export function adoptStored(path: string, values: Record<string, unknown>): void {
  workspace = path;
  unsent.clear();
  useValues.setState(values, true);
}

/** Null counts as nothing stored. */
export function readStored<Value>(key: string, initial: Value): Value {
  return (useValues.getState()[key] ?? initial) as Value;
}

export function writeStored<Value>(key: string, value: Value): void {
  if (Object.is(useValues.getState()[key], value)) return;
  useValues.setState({ [key]: value });
  unsent.add(key);
  sendSoon();
}

/** State of the window that belongs to the workspace and survives a restart. */
export function useStored<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const value = useValues((values) => values[key]);
  const write = useCallback((next: Value) => writeStored(key, next), [key]);
  return [(value ?? initial) as Value, write];
}
