import { ArrowDown, ArrowUp, CaseSensitive, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { IconButton } from "../../../kit/Button";
import { TextInput } from "../../../kit/fields";
import { matchesKeys } from "../../../kit/keys";
import type { Screen } from "./Screen";
import styles from "./ScreenView.module.css";
import { matchColours } from "./theme";

interface FindBarProps {
  screen: Screen;
  /** Each new object takes the focus. */
  request: object;
  onClose(): void;
}

/** Output is searched from its end, so Enter goes up. */
export function FindBar({ screen: { search, terminal }, request, onClose }: FindBarProps): ReactNode {
  const [text, setText] = useState(() => terminal.getSelection().split("\n")[0] ?? "");
  const [caseSensitive, setCaseSensitive] = useState(false);
  const [{ resultIndex, resultCount }, setResults] = useState({ resultIndex: -1, resultCount: 0 });
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    const subscription = search.onDidChangeResults(setResults);
    return () => subscription.dispose();
  }, [search]);
  useEffect(() => {
    search.findPrevious(text, { caseSensitive, incremental: true, decorations: matchColours() });
    return () => search.clearDecorations();
  }, [search, text, caseSensitive]);
  useEffect(() => {
    if (!request) return;
    input.current?.focus();
    input.current?.select();
  }, [request]);

  const step = (way: "findPrevious" | "findNext"): unknown =>
    search[way](text, { caseSensitive, decorations: matchColours() });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") onClose();
    else if (matchesKeys("Mod+F", event)) input.current?.select();
    else if (event.target !== input.current) return;
    else if (matchesKeys("Enter", event)) step("findPrevious");
    else if (matchesKeys("Shift+Enter", event)) step("findNext");
    else return;
    event.preventDefault();
  }

  const none = text === "" || resultCount === 0;
  const count = none ? "No results" : resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1} of ${resultCount}`;
  return (
    // biome-ignore lint/a11y/useSemanticElements: Safari 16 has no search element.
    <div className={styles.find} role="search" aria-label="Find in the output" onKeyDown={onKeyDown}>
      <TextInput
        ref={input}
        aria-label="Find"
        placeholder="Find"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <span className={styles.count} role="status">
        {text !== "" && count}
      </span>
      <IconButton
        icon={CaseSensitive}
        label="Match case"
        aria-pressed={caseSensitive}
        onClick={() => setCaseSensitive(!caseSensitive)}
      />
      <IconButton
        icon={ArrowUp}
        label="Earlier match"
        keys="Enter"
        disabled={none}
        onClick={() => step("findPrevious")}
      />
      <IconButton
        icon={ArrowDown}
        label="Later match"
        keys="Shift+Enter"
        disabled={none}
        onClick={() => step("findNext")}
      />
      <IconButton icon={X} label="Close the search" keys="Escape" onClick={onClose} />
    </div>
  );
}
