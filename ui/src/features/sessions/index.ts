export { canFork, forkSession } from "./fork";
export { HitIcon, keyOfHit, openHit, Snippet, sourceOf } from "./hits";
export { SessionsHost } from "./SessionsHost";
export { SessionsSidebar } from "./SessionsSidebar";
export { useAttention } from "./useAttention";
export { type HistorySearch, useHistorySearch } from "./useHistorySearch";
export { type Sessions, useSessions } from "./useSessions";
export { useTitleMatches } from "./useTitleMatches";
