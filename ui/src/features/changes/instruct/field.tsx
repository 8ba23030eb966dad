import { type EditorState, type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import type { Attachment } from "../../../api";
import type { OpenBuffer } from "../../../kit/buffers";
import { commandKeymap } from "../../../kit/commandKeymap";
import type { Command } from "../../../kit/commands";
import { showToast } from "../../../kit/toast";
import { blockAbove } from "../view/Block";
import { following } from "../view/following";
import styles from "./Instruct.module.css";
import { Instruction, type Instructions } from "./Instruction";
import { InstructionView } from "./InstructionView";

/** More than this is sent as the file's lines, which Belay reads and cuts as it does for the model. */
const LARGEST_SELECTION = 100_000;
const FIELD_HEIGHT = 76;

interface Target {
  instruction: Instruction;
  from: number;
  to: number;
}

const aimed = StateEffect.define<Target | null>();

const target = StateField.define<Target | null>({
  create: () => null,
  update(last, { changes, docChanged, effects }) {
    const asked = effects.findLast((effect) => effect.is(aimed));
    if (asked) return asked.value;
    if (!last || !docChanged) return last;
    return { ...last, from: changes.mapPos(last.from, -1), to: changes.mapPos(last.to, 1) };
  },
});

/** From 1. A selection that ends at the start of a line does not take that line in. */
function linesOf({ doc }: EditorState, { from, to }: Target): { first: number; last: number } {
  return { first: doc.lineAt(from).number, last: doc.lineAt(Math.max(from, to - 1)).number };
}

function attachmentOf(state: EditorState, aim: Target): Attachment {
  const { first, last } = linesOf(state, aim);
  const lines = { name: aim.instruction.buffer.path, first_line: first, last_line: last };
  if (aim.from === aim.to) return { kind: "active_file", ...lines };
  if (aim.to - aim.from > LARGEST_SELECTION) return { kind: "path", ...lines };
  return { kind: "selection", ...lines, text: state.sliceDoc(aim.from, aim.to) };
}

const chosen = Decoration.mark({ class: styles.chosen });

const decorations = EditorView.decorations.compute([target], (state) => {
  const aim = state.field(target);
  if (!aim) return Decoration.none;
  const { instruction, from, to } = aim;
  const { first, last } = linesOf(state, aim);
  const block = blockAbove(state.doc, first - 1, 3, {
    identity: [instruction, first, last],
    lines: 0,
    pixels: FIELD_HEIGHT,
    render: (view) => (
      <InstructionView
        instruction={instruction}
        subject={first === last ? `line ${first}` : `lines ${first}–${last}`}
        onRun={(mode) => instruction.run(() => attachmentOf(view.state, view.state.field(target) ?? aim), mode)}
        onLeave={() => view.focus()}
      />
    ),
  });
  return Decoration.set(from < to ? [block, chosen.range(from, to)] : [block], true);
});

/** While a round works for the field, it stays where it is. Otherwise it moves, with what was written in it. */
function open(view: EditorView, buffer: OpenBuffer, instructions: Instructions): boolean {
  if (buffer.readOnly) {
    showToast({ message: "This file is read-only", detail: buffer.readOnly });
    return true;
  }
  const { state } = view;
  const { current } = instructions.getState();
  const held = current?.store.getState();
  const busy = held !== undefined && held.progress.phase !== "writing";
  const instruction = busy && current ? current : new Instruction(buffer, instructions);
  if (!busy) instruction.store.setState({ text: held?.text ?? "" });
  const { main } = state.selection;
  const { from, to } = (busy && state.field(target)) || (main.empty ? state.doc.lineAt(main.head) : main);
  instructions.setState({ current: instruction });
  view.dispatch({
    effects: [aimed.of({ instruction, from, to }), EditorView.scrollIntoView(from, { yMargin: FIELD_HEIGHT + 24 })],
  });
  view.dom.querySelector<HTMLElement>(`.${styles.input}`)?.focus({ preventScroll: true });
  return true;
}

function closeIdle(view: EditorView): boolean {
  const instruction = view.state.field(target)?.instruction;
  if (instruction?.store.getState().progress.phase !== "writing") return false;
  instruction.close();
  return true;
}

export function instructionField(buffer: OpenBuffer, instructions: Instructions): Extension {
  return [
    target,
    decorations,
    following(instructions.subscribe, (view) => {
      const aim = view.state.field(target);
      if (!aim || aim.instruction === instructions.getState().current) return;
      const hadFocus = view.dom.contains(document.activeElement);
      // The selection would cover the hunks, and the next key would replace them.
      const { main } = view.state.selection;
      const done = aim.instruction.store.getState().progress.phase === "working" && hadFocus && !view.hasFocus;
      view.dispatch({ effects: aimed.of(null), selection: done ? { anchor: main.from } : undefined });
      if (hadFocus) view.focus();
    }),
    Prec.high([
      commandKeymap([{ id: "agent.instruct", run: (view) => open(view, buffer, instructions) }]),
      keymap.of([{ key: "Escape", run: closeIdle }]),
    ]),
  ];
}

export function instructCommands(view: EditorView, buffer: OpenBuffer, instructions: Instructions): Command[] {
  if (buffer.readOnly) return [];
  const run = (): unknown => open(view, buffer, instructions);
  return [{ id: "agent.instruct", title: "Edit with the Agent…", ownKeys: true, run }];
}
