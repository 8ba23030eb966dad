import { GitFork, History } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Session, Step } from "../../api";
import { Button } from "../../kit/Button";
import { useCommands } from "../../kit/commands";
import { grouped } from "../../kit/format";
import { requestFork } from "../../kit/sessions";
import { showError, showToast } from "../../kit/toast";
import { ForkDialog } from "./ForkDialog";
import type { Axis } from "./replay/axis";
import type { Player } from "./replay/usePlayer";
import { hasChanges } from "./steps";
import styles from "./TrajectoryView.module.css";

export interface StepHost {
  /** Asks, then takes back what the session changed after the step. False when the user backed out or it failed. */
  onRestore(session: string, step: string, name: string): Promise<boolean>;
  onShowSession(session: string): void;
}

interface Props {
  session: Session;
  axis: Axis;
  player: Player;
  shown: boolean;
  host: StepHost;
}

export function StepActions({ session, axis, player, shown, host }: Props): ReactNode {
  const [forking, setForking] = useState<{ step: Step; name: string; offersFiles: boolean } | null>(null);
  const { current: step, index } = player;
  const name = `step ${grouped(index + 1)}`;

  function restore(): void {
    if (!step) return;
    player.choose(step.id);
    void host.onRestore(session.id, step.id, name);
  }

  function askToFork(): void {
    if (!step) return;
    player.choose(step.id);
    setForking({ step, name, offersFiles: axis.steps.slice(index + 1).some(hasChanges) });
  }

  async function fork(withFiles: boolean): Promise<void> {
    if (!forking) return;
    setForking(null);
    if (withFiles && !(await host.onRestore(session.id, forking.step.id, forking.name))) return;
    const copy = await requestFork({ session: session.id, step: forking.step.id });
    if (!copy) return;
    showToast({ message: `Forked “${session.title}” from ${forking.name}` });
    host.onShowSession(copy.id);
  }

  const commands = [
    { id: "trajectory.restore", title: "Trajectory: Restore to Here…", run: restore },
    { id: "trajectory.fork", title: "Trajectory: Fork from Here…", run: askToFork },
  ];
  useCommands(shown ? commands : []);

  return (
    <div className={styles.actions}>
      <Button variant="ghost" icon={GitFork} aria-label="Fork from here" title="Fork from here" onClick={askToFork}>
        <span>Fork from here</span>
      </Button>
      <Button variant="ghost" icon={History} aria-label="Restore to here" title="Restore to here" onClick={restore}>
        <span>Restore to here</span>
      </Button>
      {forking && (
        <ForkDialog {...forking} onFork={(files) => fork(files).catch(showError)} onClose={() => setForking(null)} />
      )}
    </div>
  );
}
