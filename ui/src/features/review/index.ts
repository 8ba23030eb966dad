import { lazy } from "react";

export { usePendingFiles } from "./changes";
export { restoreCheckpoint } from "./flows/checkpoint";
export { ReviewHost } from "./ReviewHost";
export { RoundCard } from "./RoundCard";
export { type ReviewScope, reviewTitle } from "./scope";

export const ReviewView = lazy(() => import("./view/ReviewView").then((module) => ({ default: module.ReviewView })));
