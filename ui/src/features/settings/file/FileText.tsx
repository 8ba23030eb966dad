import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { StateEffect } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { WireError } from "../../../api";
import { editorTheme } from "../../../kit/editorTheme";
import { highlighter, loadLanguageByName } from "../../../kit/syntax";
import { showError } from "../../../kit/toast";
import styles from "./File.module.css";

interface FileTextProps {
  initial: string;
  /** The cursor goes to the line that it names. */
  fault: WireError;
  onChange(text: string): void;
  onSave(): void;
}

export function FileText({ initial, fault, onChange, onSave }: FileTextProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView | null>(null);
  const report = useEffectEvent(onChange);
  const save = useEffectEvent(() => {
    onSave();
    return true;
  });

  useLayoutEffect(() => {
    if (!host.current) return;
    const created = new EditorView({
      parent: host.current,
      doc: initial,
      extensions: [
        EditorView.contentAttributes.of({ "aria-label": "Text of config.toml", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && report(state.sliceDoc())),
        keymap.of([{ key: "Mod-s", run: () => save() }, ...defaultKeymap, ...historyKeymap]),
        history(),
        lineNumbers(),
        drawSelection(),
        highlightActiveLine(),
        highlightSpecialChars(),
        syntaxHighlighting(highlighter),
        editorTheme,
        // The room that a tab has below its last line would make a short file scroll.
        EditorView.theme({ ".cm-scroller .cm-content": { paddingBottom: "8px" } }),
      ],
    });
    loadLanguageByName("toml").then(
      (language) => language && created.dispatch({ effects: StateEffect.appendConfig.of(language) }),
      showError,
    );
    setView(created);
    return () => created.destroy();
  }, [initial]);

  useEffect(() => {
    if (!view) return;
    const { doc } = view.state;
    const line = Number(/, line (\d+)/.exec(fault.message)?.[1]);
    if (line > 0)
      view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).from }, scrollIntoView: true });
    view.focus();
  }, [view, fault]);

  return <div ref={host} className={styles.text} />;
}
