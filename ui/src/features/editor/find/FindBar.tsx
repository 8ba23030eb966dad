import { findNext, getSearchQuery, replaceAll, replaceNext, type SearchQuery, selectMatches } from "@codemirror/search";
import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import {
  ArrowDown,
  ArrowUp,
  CaseSensitive,
  ChevronDown,
  ChevronRight,
  type LucideIcon,
  Regex,
  Replace,
  ReplaceAll,
  TextSelect,
  WholeWord,
  X,
} from "lucide-react";
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import { IconButton } from "../../../kit/Button";
import { TextInput } from "../../../kit/fields";
import { grouped } from "../../../kit/format";
import { isMac, matchesKeys } from "../../../kit/keys";
import type { Sheet } from "../SharedText";
import { countMatches, MOST_MATCHES } from "./countMatches";
import styles from "./FindBar.module.css";
import {
  changeFind,
  changeQuery,
  closeFind,
  findState,
  goToMatch,
  type QueryChange,
  type Span,
  scrollToMatch,
} from "./find";

/** After an edit, the matches are counted again once the keys pause. */
const RECOUNT_MS = 150;
const OPTION = isMac ? "Mod+Alt" : "Alt";

const OPTIONS: { name: "caseSensitive" | "wholeWord" | "regexp"; label: string; icon: LucideIcon; keys: string }[] = [
  { name: "caseSensitive", label: "Match case", icon: CaseSensitive, keys: `${OPTION}+C` },
  { name: "wholeWord", label: "Whole word", icon: WholeWord, keys: `${OPTION}+W` },
  { name: "regexp", label: "Regular expression", icon: Regex, keys: `${OPTION}+R` },
];

function tally(state: EditorState, query: SearchQuery, counted: boolean): string {
  const { matches } = state.field(findState);
  if (query.search === "") return "";
  if (!query.valid) return "Invalid pattern";
  if (matches.length === 0) return counted ? "No results" : "Searching…";
  const { from, to } = state.selection.main;
  const index = matches.findIndex((match) => match.from === from && match.to === to);
  const total = `${grouped(Math.min(matches.length, MOST_MATCHES))}${matches.length > MOST_MATCHES ? "+" : ""}`;
  return index < 0 ? `${total} found` : `${grouped(index + 1)} of ${total}`;
}

/** Selects the first match from the cursor on. */
function selectNearest(view: EditorView, matches: Span[]): void {
  const { from } = view.state.selection.main;
  const next = matches.find((match) => match.from >= from);
  const match = next ?? matches[0];
  if (!next && matches.length > MOST_MATCHES) {
    view.dispatch({ selection: { anchor: from } });
    findNext(view);
  } else if (match) {
    const selection = { anchor: match.from, head: match.to };
    view.dispatch({ selection, effects: scrollToMatch(match, view), userEvent: "select.search" });
  }
}

/** The sheets' last requests that were answered, so that a bar which only comes back into sight takes no focus. */
const answered = new WeakMap<Sheet, number>();

export function FindBar({ sheet, view }: { sheet: Sheet; view: EditorView }): ReactNode {
  const state = useSyncExternalStore(sheet.subscribe, () => sheet.state);
  const query = getSearchQuery(state);
  const { asked, replacing, scope, matches } = state.field(findState);
  const [counted, setCounted] = useState<SearchQuery | null>(null);
  const input = useRef<HTMLInputElement>(null);
  /** The user changed what is looked for, so the cursor goes to a match. */
  const refined = useRef(false);

  useLayoutEffect(() => {
    if (answered.get(sheet) === asked) return;
    answered.set(sheet, asked);
    input.current?.focus();
    input.current?.select();
  }, [sheet, asked]);

  const { doc } = state;
  useEffect(() => {
    const { selection } = view.state;
    const jump = refined.current;
    refined.current = false;
    function show(found: Span[]): void {
      view.dispatch({ effects: changeFind.of({ matches: found }) });
      setCounted(query);
      if (jump && view.state.selection.eq(selection)) selectNearest(view, found);
    }
    let stop = (): void => {};
    function count(): void {
      if (query.valid) stop = countMatches(view.state, query, show);
      else show([]);
    }
    if (jump) count();
    const timer = jump ? undefined : setTimeout(count, view.hasFocus ? RECOUNT_MS : 0);
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [view, query, doc, scope]);

  function refine(change: QueryChange): void {
    refined.current = true;
    changeQuery(view, change);
  }

  function toggleScope(): void {
    const { from, to, empty } = state.selection.main;
    if (scope || !empty) view.dispatch({ effects: changeFind.of({ scope: scope ? null : { from, to } }) });
  }

  function ifValid(command: (view: EditorView) => unknown): () => void {
    return () => void (query.valid && command(view));
  }

  const [next, previous] = [ifValid(goToMatch(1)), ifValid(goToMatch(-1))];
  // The first press selects a match, so that nothing is replaced unseen.
  const [replaceOne, replaceEvery] = [ifValid(replaceNext), ifValid(replaceAll)];

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    const inField = event.target instanceof HTMLInputElement;
    const onEnter = event.target === input.current ? next : replaceOne;
    const keys: [string, (() => unknown) | false][] = [
      ["Escape", () => closeFind(view)],
      ["Enter", inField && onEnter],
      ["Shift+Enter", previous],
      ["F3", next],
      ["Shift+F3", previous],
      ["Alt+Enter", ifValid(() => selectMatches(view) && closeFind(view))],
      ["Mod+Alt+Enter", replacing && replaceEvery],
      [`${OPTION}+L`, toggleScope],
      ...OPTIONS.map(({ name, keys }): [string, () => void] => [keys, () => refine({ [name]: !query[name] })]),
    ];
    const run = keys.find(([pressed]) => matchesKeys(pressed, event))?.[1];
    if (!run) return;
    event.preventDefault();
    run();
  }

  const none = matches.length === 0;
  const failing = query.search !== "" && none && counted === query;
  return (
    <div className={styles.frame}>
      {/* biome-ignore lint/a11y/useSemanticElements: A fieldset cannot be laid out as a grid everywhere. */}
      <div className={styles.bar} role="group" aria-label="Find and replace" onKeyDown={onKeyDown}>
        <IconButton
          icon={replacing ? ChevronDown : ChevronRight}
          label="Toggle replace"
          aria-expanded={replacing}
          disabled={state.readOnly}
          onClick={() => view.dispatch({ effects: changeFind.of({ replacing: !replacing }) })}
        />
        <TextInput
          ref={input}
          className={styles.find}
          aria-label="Find"
          placeholder="Find"
          aria-invalid={query.search !== "" && !query.valid}
          value={query.search}
          onChange={({ target }) => refine({ search: target.value })}
        />
        {replacing && (
          <TextInput
            className={styles.replace}
            aria-label="Replace"
            placeholder={query.regexp ? "Replace, with $1 for a group" : "Replace"}
            value={query.replace}
            onChange={({ target }) => changeQuery(view, { replace: target.value })}
          />
        )}
        <div className={styles.options}>
          {OPTIONS.map(({ name, ...button }) => (
            <IconButton
              key={name}
              {...button}
              aria-pressed={query[name]}
              onClick={() => refine({ [name]: !query[name] })}
            />
          ))}
        </div>
        <div className={styles.moves}>
          <span className={styles.tally} role="status" data-failing={failing}>
            {tally(state, query, counted === query)}
          </span>
          <IconButton icon={ArrowUp} label="Previous match" keys="Shift+Enter" disabled={none} onClick={previous} />
          <IconButton icon={ArrowDown} label="Next match" keys="Enter" disabled={none} onClick={next} />
          <IconButton
            icon={TextSelect}
            label="Find in selection"
            keys={`${OPTION}+L`}
            aria-pressed={scope !== null}
            disabled={!scope && state.selection.main.empty}
            onClick={toggleScope}
          />
          <IconButton icon={X} label="Close find" keys="Escape" onClick={() => closeFind(view)} />
        </div>
        {replacing && (
          <div className={styles.replacements}>
            <IconButton icon={Replace} label="Replace this match" keys="Enter" disabled={none} onClick={replaceOne} />
            <IconButton
              icon={ReplaceAll}
              label="Replace all"
              keys="Mod+Alt+Enter"
              disabled={none}
              onClick={replaceEvery}
            />
          </div>
        )}
      </div>
    </div>
  );
}
