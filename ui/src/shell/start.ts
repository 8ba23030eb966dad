import { isDesktop, type Notice, onConnection, onNotice } from "../api";
import { keepSettingsInForce } from "../features/settings/inForce";
import { reloadSettings, useSettings } from "../features/settings/store";
import { windowDrawn } from "../kit/drawn";
import { paced } from "../kit/paced";
import { flushStored } from "../kit/stored";
import { showError, showWireError } from "../kit/toast";
import { useConnection } from "./connection";
import { restCaretWhenIdle } from "./restingCaret";
import { followTheme } from "./theme";
import { openFirstScreen, openLaunched, refreshWorkspace, reopenWorkspace, setCoverage, useScreen } from "./workspace";

/** The window is drawn after this long, whatever is still awaited. */
const PATIENCE_MS = 500;

const refreshWorkspaceSoon = paced(refreshWorkspace, 1000);

function hear(notice: Notice): void {
  if (notice.type === "problem") showWireError(notice.error);
  else if (notice.type === "settings_changed") {
    reloadSettings();
    refreshWorkspace();
  } else if (notice.type === "coverage") setCoverage(notice.workspace, notice.coverage);
  else if (notice.type === "files_changed") refreshWorkspaceSoon();
  else if (notice.type === "launched") {
    const { workspace } = notice;
    if (workspace !== null) windowDrawn.then(() => openLaunched(workspace)).catch(showError);
  } else if (notice.type === "lagged") {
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

/** A font is otherwise asked for by the first text in it, which is then laid out twice. Failing, it is the system's. */
function loadFont(family: string): Promise<unknown> {
  return document.fonts.load(`1em "${family}"`).catch(() => undefined);
}

function firstSettings(): Promise<void> {
  return new Promise((resolve) => {
    const stop = useSettings.subscribe(() => resolve(stop()));
    reloadSettings();
  });
}

/** Most of the page's code is not needed to type, so the file that was open comes before the window around it. */
async function drawInSteps(): Promise<void> {
  const drawing = new AbortController();
  const [settings, screen] = [firstSettings(), openFirstScreen()];
  const text = Promise.all([import("./firstText"), loadFont("JetBrains Mono"), settings, screen])
    .then(([{ showFirstText }]) => showFirstText(drawing.signal))
    .catch(showError);
  await Promise.race([text, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  const [{ drawWindow }] = await Promise.all([import("./window"), loadFont("Inter")]);
  drawing.abort();
  drawWindow();
}

/** Sets up what lasts as long as the page, and opens the first screen. */
export async function start(): Promise<void> {
  followTheme();
  keepSettingsInForce();
  onNotice(hear);
  onConnection((connection) => useConnection.setState({ connection }));
  addEventListener("dragover", refuseStrayFiles);
  addEventListener("drop", refuseStrayFiles);
  if (isDesktop) addEventListener("contextmenu", keepMenuForText);
  if (isDesktop) restCaretWhenIdle();
  addEventListener("focus", () => {
    refreshWorkspace();
    reloadSettings();
  });
  addEventListener("blur", flushStored);
  addEventListener("beforeunload", flushStored);
  await drawInSteps();
}
