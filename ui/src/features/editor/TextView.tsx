import { searchPanelOpen } from "@codemirror/search";
import { EditorSelection, type StateEffect, type Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState, useSyncExternalStore } from "react";
import styles from "./Editor.module.css";
import { FindBar } from "./find/FindBar";
import { focusUnlessInDialog } from "./lateFocus";
import type { OpenFile } from "./OpenFile";
import { useSummaries } from "./openFiles";
import { findPlace, notePlace, type Point } from "./places";
import type { SharedText, Sheet } from "./SharedText";
import { saveAll, saveOnLeaving, saveOrAsk } from "./saving";
import { setupOf } from "./setup";
import { shell } from "./shell";
import { TextMenu, useTextMenu } from "./TextMenu";
import { showCollisions } from "./view/collisions";
import { aids, basicExtensions } from "./view/extensions";
import { type PaneActions, paneActions } from "./view/paneActions";

/** A request to show a place in a file, and to put the focus there. Each object is acted on once. */
export interface Reveal {
  path: string;
  /** Lines and columns are counted from 1. */
  line?: number;
  column?: number;
  /** With an end, the text up to it is selected. */
  endLine?: number;
  endColumn?: number;
  /** By default it takes the focus. A restored tab does so only "if free". */
  focus?: boolean | "if free";
}

const scrollPositions = new WeakMap<Sheet, StateEffect<unknown>>();
export const revealed = new WeakSet<Reveal>();

function positionOf(text: Text, [line, offset]: Point): number {
  const { from, to } = text.line(Math.max(1, Math.min(line, text.lines)));
  return Math.min(from + Math.max(0, offset), to);
}

function pointOf(text: Text, position: number): Point {
  const { number, from } = text.lineAt(position);
  return [number, position - from];
}

function actionsOf(file: OpenFile, pane: string): PaneActions {
  return {
    save: () => saveOrAsk(file),
    saveAll,
    revert: () => file.revert(),
    close: () => shell.current?.onClose(pane, file.path),
  };
}

/** A new sheet starts where the pane, or else another, last was in the file. */
function sheetOf(file: OpenFile, shared: SharedText, pane: string): Sheet {
  const known = shared.sheets.get(pane);
  if (known) return known;
  const { path, text } = file;
  const place = findPlace(path, pane);
  const sheet = shared.add(pane, {
    selection: place && EditorSelection.single(positionOf(text, place.anchor), positionOf(text, place.head)),
    extensions: [
      basicExtensions(`Text of ${path}`),
      setupOf(file).extension,
      aids,
      paneActions.of(actionsOf(file, pane)),
    ],
  });
  if (place && place.top > 1) {
    scrollPositions.set(sheet, EditorView.scrollIntoView(positionOf(text, [place.top, 0]), { y: "start", yMargin: 0 }));
  }
  return sheet;
}

/** Keeps the view's place for when its tab comes back, and for the next start. Gives the function that ends it. */
function trackPlace(
  sheet: Sheet,
  view: EditorView,
  path: string,
  pane: string,
  onScroll: (line: number) => void,
): () => void {
  let top = findPlace(path, pane)?.top ?? 1;
  let noted = view.state.selection;
  function note(): void {
    const { doc, selection } = view.state;
    noted = selection;
    notePlace({
      path,
      pane,
      top,
      anchor: pointOf(doc, selection.main.anchor),
      head: pointOf(doc, selection.main.head),
    });
  }
  // A view that is being hidden has already lost its scroll offset, so it is noted on the way.
  view.scrollDOM.addEventListener("scroll", () => {
    const block = view.lineBlockAtHeight(
      view.scrollDOM.scrollTop - view.documentPadding.top + view.defaultLineHeight / 2,
    );
    top = view.state.doc.lineAt(block.from).number;
    scrollPositions.set(sheet, view.scrollSnapshot());
    note();
    onScroll(top);
  });
  return sheet.subscribe(() => view.state.selection === noted || note());
}

function revealIn(view: EditorView, { line, column = 1, endLine, endColumn = 1, focus = true }: Reveal): void {
  const { doc } = view.state;
  if (line !== undefined) {
    const anchor = positionOf(doc, [line, column - 1]);
    const head = endLine === undefined ? anchor : positionOf(doc, [endLine, endColumn - 1]);
    view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  }
  if (focus === "if free" ? document.activeElement === document.body : focus) focusUnlessInDialog(view);
}

interface TextViewProps {
  file: OpenFile;
  shared: SharedText;
  pane: string;
  reveal: Reveal | null;
  /** Told of the first line in sight. It must not change. */
  onScroll(line: number): void;
}

export function TextView({ file, shared, pane, reveal, onScroll }: TextViewProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const [sheet] = useState(() => sheetOf(file, shared, pane));
  const [view, setView] = useState<EditorView | null>(null);
  const finding = useSyncExternalStore(sheet.subscribe, () => searchPanelOpen(sheet.state));
  const menu = useTextMenu(view);

  useLayoutEffect(() => {
    if (!parent.current) return;
    const position = scrollPositions.get(sheet);
    const scrollTo = sheet.behind ? position?.map(sheet.behind) : position;
    const shown = shared.show(sheet, { parent: parent.current, scrollTo });
    setupOf(file).apply();
    setView(shown);
    const stopTracking = trackPlace(sheet, shown, file.path, pane, onScroll);
    return () => {
      stopTracking();
      shared.hide(sheet);
      saveOnLeaving(file);
    };
  }, [file, shared, sheet, pane, onScroll]);

  useLayoutEffect(() => {
    if (!sheet.view || reveal?.path !== file.path || revealed.has(reveal)) return;
    revealed.add(reveal);
    revealIn(sheet.view, reveal);
  }, [file, sheet, reveal]);

  const staleAgainst = useSummaries(() => (file.stale ? file.diskVersion : null));
  useEffect(() => {
    if (view) showCollisions(view, staleAgainst === null ? [] : file.collisions());
  }, [file, view, staleAgainst]);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: It only hears of the focus leaving what it holds.
    <div
      className={styles.column}
      onFocus={() => shared.use(sheet)}
      onBlur={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget) || menu.at || saveOnLeaving(file)
      }
    >
      {finding && view && <FindBar sheet={sheet} view={view} />}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: The text within has the role. */}
      <div ref={parent} className={styles.text} onContextMenu={menu.open} />
      {menu.at && view && <TextMenu file={file} view={view} at={menu.at} onClose={menu.close} />}
    </div>
  );
}
