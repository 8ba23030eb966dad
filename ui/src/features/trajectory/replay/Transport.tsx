import { Pause, Play, Radio, SkipBack, SkipForward } from "lucide-react";
import type { ReactNode } from "react";
import type { Step } from "../../../api";
import { Button, IconButton } from "../../../kit/Button";
import { useCommands } from "../../../kit/commands";
import { grouped } from "../../../kit/format";
import { Segmented } from "../../../kit/Segmented";
import type { Axis } from "./axis";
import { Scrubber } from "./Scrubber";
import styles from "./Transport.module.css";
import { type Player, SPEEDS } from "./usePlayer";

const SPEED_OPTIONS = SPEEDS.map((value) => ({ value, label: `${value}×` }));

interface Props {
  axis: Axis;
  passed: ReadonlySet<Step>;
  player: Player;
  running: boolean;
  shown: boolean;
}

export function Transport({ axis, passed, player, running, shown }: Props): ReactNode {
  const { playing, live } = player;
  const back = (): void => player.choose(player.previous?.id);
  const forward = (): void => player.choose(player.next?.id);

  const commands = [
    { id: "trajectory.play", title: `Trajectory: ${playing ? "Pause" : "Play"}`, run: player.togglePlay },
    { id: "trajectory.previous", title: "Trajectory: Previous Step", run: back },
    { id: "trajectory.next", title: "Trajectory: Next Step", run: forward },
    { id: "trajectory.live", title: "Trajectory: Follow Live", run: player.followLive },
    ...SPEED_OPTIONS.map(({ value, label }) => ({
      id: `trajectory.speed.${value}`,
      title: `Trajectory: Set the Speed to ${label}`,
      run: () => player.setSpeed(value),
    })),
  ];
  useCommands(shown ? commands : []);

  // A button that was disabled at the last step would drop the focus.
  return (
    <div className={styles.transport}>
      <Scrubber axis={axis} passed={passed} player={player} />
      <div className={styles.controls}>
        <IconButton icon={SkipBack} size={14} label="Previous step" aria-disabled={!player.previous} onClick={back} />
        <Button className={styles.play} icon={playing ? Pause : Play} onClick={player.togglePlay}>
          {playing ? "Pause" : "Play"}
        </Button>
        <IconButton icon={SkipForward} size={14} label="Next step" aria-disabled={!player.next} onClick={forward} />
        <span className={styles.count}>
          Step {grouped(player.index + 1)} of {grouped(axis.steps.length)}
        </span>
        <Segmented label="Speed" value={player.speed} options={SPEED_OPTIONS} onChange={player.setSpeed} />
        <Button
          variant="ghost"
          icon={Radio}
          className={styles.live}
          aria-label="Follow live"
          title="Follow live"
          aria-pressed={live}
          data-running={running}
          onClick={() => (live ? player.choose(player.current?.id) : player.followLive())}
        >
          <span>Follow live</span>
        </Button>
      </div>
    </div>
  );
}
