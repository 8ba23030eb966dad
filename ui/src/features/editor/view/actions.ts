import { startCompletion } from "@codemirror/autocomplete";
import {
  addCursorAbove,
  addCursorBelow,
  copyLineDown,
  copyLineUp,
  cursorMatchingBracket,
  deleteLine,
  deleteTrailingWhitespace,
  indentLess,
  indentMore,
  indentSelection,
  insertBlankLine,
  moveLineDown,
  moveLineUp,
  redo,
  selectAll,
  selectLine,
  selectParentSyntax,
  toggleBlockComment,
  toggleComment,
  toggleTabFocusMode,
  undo,
  undoSelection,
} from "@codemirror/commands";
import { foldAll, unfoldAll, unfoldCode } from "@codemirror/language";
import { selectNextOccurrence } from "@codemirror/search";
import type { Command } from "@codemirror/view";
import { goToMatch } from "../find/find";
import { SharedText } from "../SharedText";
import { addCursorsToLineEnds, insertLineAbove, selectAllOccurrences, transformSelection } from "./editing";
import { foldAtCursor } from "./folding";

/** Something to do in the text. Its keys work only there, and Spotlight lists it. */
export interface Action {
  id: string;
  title: string;
  /** It is not offered for a read-only file. */
  edits?: boolean;
  run: Command;
}

export const undoEdit: Command = SharedText.travel(undo);
export const redoEdit: Command = SharedText.travel(redo);

const EDITS: Action[] = [
  { id: "undo", title: "Undo Typing", run: undoEdit },
  { id: "redo", title: "Redo Typing", run: redoEdit },
  { id: "suggest", title: "Trigger Suggestions", run: startCompletion },
  { id: "comment", title: "Toggle Line Comment", run: toggleComment },
  { id: "blockComment", title: "Toggle Block Comment", run: toggleBlockComment },
  { id: "moveUp", title: "Move Line Up", run: moveLineUp },
  { id: "moveDown", title: "Move Line Down", run: moveLineDown },
  { id: "copyUp", title: "Copy Line Up", run: copyLineUp },
  { id: "copyDown", title: "Copy Line Down", run: copyLineDown },
  { id: "deleteLine", title: "Delete Line", run: deleteLine },
  { id: "lineBelow", title: "Insert Line Below", run: insertBlankLine },
  { id: "lineAbove", title: "Insert Line Above", run: insertLineAbove },
  { id: "indent", title: "Indent Lines", run: indentMore },
  { id: "outdent", title: "Outdent Lines", run: indentLess },
  { id: "reindent", title: "Reindent Selected Lines", run: indentSelection },
  { id: "trim", title: "Trim Trailing Whitespace", run: deleteTrailingWhitespace },
  { id: "upper", title: "Transform to Uppercase", run: transformSelection((text) => text.toUpperCase()) },
  { id: "lower", title: "Transform to Lowercase", run: transformSelection((text) => text.toLowerCase()) },
];

const MOVES: Action[] = [
  { id: "findNext", title: "Find Next", run: goToMatch(1) },
  { id: "findPrevious", title: "Find Previous", run: goToMatch(-1) },
  { id: "selectAll", title: "Select All", run: selectAll },
  { id: "selectLine", title: "Select Line", run: selectLine },
  {
    id: "expand",
    title: "Expand Selection",
    run: selectParentSyntax,
  },
  { id: "undoCursor", title: "Cursor Undo", run: SharedText.travel(undoSelection) },
  { id: "nextOccurrence", title: "Add Selection to Next Find Match", run: selectNextOccurrence },
  { id: "allOccurrences", title: "Select All Occurrences", run: selectAllOccurrences },
  { id: "cursorAbove", title: "Add Cursor Above", run: addCursorAbove },
  { id: "cursorBelow", title: "Add Cursor Below", run: addCursorBelow },
  { id: "lineEnds", title: "Add Cursors to Line Ends", run: addCursorsToLineEnds },
  { id: "bracket", title: "Go to Bracket", run: cursorMatchingBracket },
  { id: "fold", title: "Fold", run: foldAtCursor },
  { id: "unfold", title: "Unfold", run: unfoldCode },
  { id: "foldAll", title: "Fold All", run: foldAll },
  { id: "unfoldAll", title: "Unfold All", run: unfoldAll },
  {
    id: "tabFocus",
    title: "Toggle Tab Key Moves Focus",
    run: toggleTabFocusMode,
  },
];

export const ACTIONS: readonly Action[] = [...EDITS.map((action) => ({ ...action, edits: true })), ...MOVES];
