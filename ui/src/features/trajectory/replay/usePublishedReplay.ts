import { useEffect, useEffectEvent } from "react";
import { grouped } from "../../../kit/format";
import { useReplay } from "../../../kit/trajectory";
import type { Player } from "./usePlayer";

/** Has the chat show itself as it was at the player's step. The last step is the present. */
export function usePublishedReplay(session: string, player: Player, count: number, shown: boolean): void {
  const { index, current } = player;
  const past = shown && !player.live && (index < count - 1 || player.playing) ? current : undefined;
  const [round, moment] = [past?.round, past?.moment];
  const leave = useEffectEvent(player.followLive);

  useEffect(() => {
    const label = `step ${grouped(index + 1)} of ${grouped(count)}`;
    const present = round === undefined || moment === undefined;
    useReplay.setState({ replay: present ? null : { session, round, moment, label, leave: () => leave() } });
  }, [session, round, moment, index, count]);
  useEffect(() => () => useReplay.setState({ replay: null }), []);
}
