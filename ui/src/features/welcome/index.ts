export { FirstSteps } from "./FirstSteps";
export type { FolderPurpose } from "./FolderDialog";
export { FolderDialog } from "./FolderDialog";
export { Logo } from "./Logo";
export { TourBanner, TourGuide } from "./Tour";
export { Welcome } from "./Welcome";
