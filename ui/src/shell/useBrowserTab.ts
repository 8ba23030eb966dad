import { useCallback, useEffect } from "react";
import { useLaunchedApp, visitPage } from "../features/browser";
import { registerPageOpener } from "../kit/browser";
import { useCommands } from "../kit/commands";
import { showToast } from "../kit/toast";
import type { TabActions } from "./centre/actions";

/** The ways into the Browser tab: its command, a link in the chat, and an app that the agent starts. */
export function useBrowserTab(workspace: string, session: string | null, actions: TabActions): void {
  const show = useCallback(
    (url: string) => {
      const complaint = visitPage(url);
      if (complaint) showToast({ message: complaint, detail: url });
      else actions.openBrowser(false);
    },
    [actions],
  );
  useEffect(() => registerPageOpener(show), [show]);
  useLaunchedApp(workspace, session, show);
  useCommands([{ id: "browser.open", title: "Open the Browser", run: () => actions.openBrowser(true) }]);
}
