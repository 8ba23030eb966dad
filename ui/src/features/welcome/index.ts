export { FirstSteps } from "./FirstSteps";
export { FolderDialog } from "./FolderDialog";
export { Logo } from "./Logo";
export { TourBanner, TourGuide } from "./Tour";
export { Welcome } from "./Welcome";
