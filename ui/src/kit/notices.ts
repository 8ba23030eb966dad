import { useEffect, useEffectEvent } from "react";
import { type Notice, onNotice } from "../api";

/** Hears notices while the component is mounted. The handler need not be memoised. */
export function useNotices(handler: (notice: Notice) => void): void {
  const hear = useEffectEvent(handler);
  useEffect(() => onNotice((notice) => hear(notice)), []);
}

export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  handler: (event: WindowEventMap[Name]) => void,
): void {
  const hear = useEffectEvent(handler);
  useEffect(() => {
    const listener = (event: WindowEventMap[Name]): void => hear(event);
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  }, [name]);
}

/** Whether `path` is `folder` or lies below it. The empty folder is the workspace. */
export function isWithin(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}
