import { onDemand } from "../../kit/onDemand";

export { usePendingFiles } from "./changes";
export { restoreCheckpoint } from "./flows/checkpoint";
export { ReviewHost } from "./ReviewHost";
export { RoundCard } from "./RoundCard";
export { type ReviewScope, reviewTitle } from "./scope";

export const ReviewView = onDemand(async () => (await import("./view/ReviewView")).ReviewView);
