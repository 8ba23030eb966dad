import { defaultKeymap, history, historyKeymap, redo } from "@codemirror/commands";
import { yamlFrontmatter } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  drawSelection,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import {
  type ReactNode,
  type Ref,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { editorTheme } from "../../kit/editorTheme";
import { highlighter, loadLanguageByName } from "../../kit/syntax";
import { showError } from "../../kit/toast";
import styles from "./Agents.module.css";

export interface AgentTextHandle {
  goToLine(line: number): void;
}

export interface AgentTextProps {
  name: string;
  text: string;
  takesFocus: boolean;
  faultLine: number | null;
  onChange(text: string): void;
  ref: Ref<AgentTextHandle>;
}

const keyHighlighter = tagHighlighter([{ tag: tags.definition(tags.propertyName), class: "syntax-function" }]);
const fromOutside = Annotation.define<true>();
const setFault = StateEffect.define<DecorationSet>();
const faultMark = Decoration.line({ class: styles.fault });
const fault = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) => effects.find((effect) => effect.is(setFault))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function startOfLine({ state: { doc } }: EditorView, line: number): number {
  return doc.line(Math.min(line, doc.lines)).from;
}

export function AgentText({ name, text, takesFocus, faultLine, onChange, ref }: AgentTextProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView | null>(null);
  // The editor holds lines without their endings, so the file's own are put back.
  const report = useEffectEvent((next: string) =>
    onChange(text.includes("\r\n") ? next.replaceAll("\n", "\r\n") : next),
  );
  const [initialText] = useState(text);

  useLayoutEffect(() => {
    if (!host.current) return;
    const created = new EditorView({
      parent: host.current,
      doc: initialText,
      extensions: [
        EditorView.contentAttributes.of({ "aria-label": `Definition of ${name}`, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((one) => one.annotation(fromOutside))) report(state.sliceDoc());
        }),
        EditorView.lineWrapping,
        keymap.of([...defaultKeymap, ...searchKeymap, ...historyKeymap, { key: "Mod-Shift-z", run: redo }]),
        history(),
        lineNumbers(),
        drawSelection(),
        highlightSpecialChars(),
        search({ top: true }),
        syntaxHighlighting(highlighter),
        syntaxHighlighting(keyHighlighter),
        fault,
        editorTheme,
      ],
    });
    loadLanguageByName("markdown").then(
      (content) => content && created.dispatch({ effects: StateEffect.appendConfig.of(yamlFrontmatter({ content })) }),
      showError,
    );
    setView(created);
    return () => created.destroy();
  }, [name, initialText]);

  useLayoutEffect(() => {
    if (!view || view.state.doc.eq(view.state.toText(text))) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, annotations: fromOutside.of(true) });
  }, [view, text]);

  useLayoutEffect(() => {
    if (!view) return;
    const marks = faultLine === null ? [] : [faultMark.range(startOfLine(view, faultLine))];
    view.dispatch({ effects: setFault.of(Decoration.set(marks)) });
  }, [view, faultLine]);

  useLayoutEffect(() => {
    // By the next frame the dialog that named it has let go of the focus.
    if (takesFocus) requestAnimationFrame(() => view?.focus());
  }, [view, takesFocus]);

  useImperativeHandle(ref, () => ({
    goToLine(line) {
      view?.dispatch({ selection: { anchor: startOfLine(view, line) }, scrollIntoView: true });
      view?.focus();
    },
  }));

  return <div ref={host} className={styles.text} />;
}
