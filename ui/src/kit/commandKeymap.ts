import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { type Command, EditorView, type KeyBinding, keymap } from "@codemirror/view";
import { keysOf, useChangedKeys } from "./bindings";

const keysChanged = StateEffect.define<Record<string, string>>();

const changedKeys = StateField.define<Record<string, string>>({
  create: () => useChangedKeys.getState(),
  update: (value, { effects }) => effects.find((effect) => effect.is(keysChanged))?.value ?? value,
});

/** A file's state outlives its view, so it catches up with the user's keys when one is pressed. */
const catchUp = EditorView.domEventObservers({
  keydown(_, view) {
    const latest = useChangedKeys.getState();
    if (view.state.field(changedKeys) !== latest) view.dispatch({ effects: keysChanged.of(latest) });
  },
});

function inCodeMirrorSpelling(keys: string): string {
  return keys
    .replaceAll("+", "-")
    .replace(/\b[A-Z]$/, (letter) => letter.toLowerCase())
    .replace(/Plus$/, "+");
}

/** Binds commands in an editor to the keys in force. Keys that are pressed in turn are the window's to take. */
export function commandKeymap(commands: { id: string; run: Command }[]): Extension {
  function bindings(changed: Record<string, string>): KeyBinding[] {
    return commands
      .toSorted((first, second) => Number(second.id in changed) - Number(first.id in changed))
      .map(({ id, run }) => ({ key: inCodeMirrorSpelling(keysOf({ id })), run, preventDefault: true }))
      .filter(({ key }) => key !== "" && !key.includes(" "));
  }
  return [changedKeys, catchUp, keymap.from(changedKeys, bindings)];
}
