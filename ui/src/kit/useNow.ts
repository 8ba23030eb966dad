import { useEffect, useState } from "react";

/** The time, with a render each second while `ticking`. Let it tick only for what runs and is in sight. */
export function useNow(ticking = true): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}
