import { isDesktop, type Notice, onConnection, onNotice } from "../api";
import { preloadEditor } from "../features/editor";
import { reloadSettings } from "../features/settings";
import { flushStored } from "../kit/stored";
import { showError, showWireError } from "../kit/toast";
import { useConnection } from "./Banners";
import { followKeys } from "./keymap";
import { followTheme } from "./theme";
import { openFirstScreen, openLaunched, refreshWorkspace, reopenWorkspace, setCoverage, useScreen } from "./workspace";

function hear(notice: Notice): void {
  if (notice.type === "problem") showWireError(notice.error);
  else if (notice.type === "settings_changed") {
    reloadSettings();
    refreshWorkspace();
  } else if (notice.type === "coverage") setCoverage(notice.workspace, notice.coverage);
  else if (notice.type === "files_changed") refreshWorkspace();
  else if (notice.type === "launched" && notice.workspace !== null) openLaunched(notice.workspace).catch(showError);
  else if (notice.type === "lagged") {
    reloadSettings();
    void flushStored();
    if (useScreen.getState().screen.kind === "failed") void openFirstScreen();
    else reopenWorkspace();
  }
}

/** Away from text, the web view's own menu offers only Back and Reload. */
function keepMenuForText(event: MouseEvent): void {
  const editable = event.target instanceof Element && event.target.closest("input, textarea, [contenteditable=true]");
  if (!editable && getSelection()?.isCollapsed) event.preventDefault();
}

/** A file that is dropped where nothing takes it would be opened in place of the page. */
function refuseStrayFiles(event: DragEvent): void {
  const taken = event.target instanceof Element && event.target.closest("[data-drop-zone]");
  if (taken || !event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = "none";
}

/** A font is otherwise asked for by the first text in it, which is then laid out twice. */
function preloadFonts(): void {
  const style = getComputedStyle(document.documentElement);
  for (const token of ["--font-ui", "--font-mono"]) {
    // Text falls back to the system's font.
    document.fonts.load(`1em ${style.getPropertyValue(token)}`).catch(() => undefined);
  }
}

/** Sets up what lasts as long as the page, and opens the first screen. */
export function start(): void {
  followTheme();
  onNotice(hear);
  onConnection((connection) => useConnection.setState({ connection }));
  followKeys();
  addEventListener("dragover", refuseStrayFiles);
  addEventListener("drop", refuseStrayFiles);
  if (isDesktop) addEventListener("contextmenu", keepMenuForText);
  addEventListener("focus", () => {
    refreshWorkspace();
    reloadSettings();
  });
  addEventListener("blur", flushStored);
  addEventListener("beforeunload", flushStored);
  reloadSettings();
  void openFirstScreen();
  preloadEditor();
  preloadFonts();
}
