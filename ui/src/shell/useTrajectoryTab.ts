import { useEffect, useRef } from "react";
import { call } from "../api";
import { useCommands } from "../kit/commands";
import { openTrajectory, registerTrajectoryOpener } from "../kit/trajectory";
import type { TabActions } from "./centre/actions";

/** Keeps the Trajectory tab and the chat on one session. Only a session of another workspace is in the tab alone. */
export function useTrajectoryTab(
  workspace: string,
  session: string | null,
  setSession: (session: string) => void,
  actions: TabActions,
): void {
  const wanted = useRef(session);
  useEffect(() => {
    if (session === wanted.current) return;
    wanted.current = session;
    if (session !== null) actions.followSession(session);
  }, [session, actions]);

  useEffect(
    () =>
      registerTrajectoryOpener((spot) => {
        wanted.current = spot.session;
        actions.openTrajectory(spot);
        call("sessions.events", { session: spot.session, after: Number.MAX_SAFE_INTEGER }).then(
          (read) => read.session.workspace === workspace && wanted.current === spot.session && setSession(spot.session),
          // The tab shows why the session cannot be read.
          () => {},
        );
      }),
    [workspace, actions, setSession],
  );

  useCommands(
    session === null
      ? []
      : [{ id: "trajectory.open", title: "Open Trajectory", run: () => openTrajectory({ session }) }],
  );
}
