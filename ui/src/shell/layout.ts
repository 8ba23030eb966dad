import { useMemo } from "react";
import { readStored, useStored, writeStored } from "../kit/stored";

export type SideView = "explorer" | "sessions";

export interface Layout {
  view: SideView;
  sidebarOpen: boolean;
  sidebarWidth: number;
  chatOpen: boolean;
  chatWidth: number;
  /** The chat fills the window. The other panes keep their places behind it. */
  chatWide: boolean;
}

const LAYOUT_KEY = "shell.layout";

export function defaultWidths(): Pick<Layout, "sidebarWidth" | "chatWidth"> {
  const roomy = innerWidth >= 1280;
  return { sidebarWidth: roomy ? 232 : 172, chatWidth: roomy ? 400 : 320 };
}

function complete(stored: Partial<Layout> | null): Layout {
  return { view: "explorer", sidebarOpen: true, chatOpen: true, chatWide: false, ...defaultWidths(), ...stored };
}

export function useLayout(): Layout {
  const [stored] = useStored<Partial<Layout> | null>(LAYOUT_KEY, null);
  return useMemo(() => complete(stored), [stored]);
}

export function readLayout(): Layout {
  return complete(readStored(LAYOUT_KEY, null));
}

export function changeLayout(change: Partial<Layout>): void {
  const before = readLayout();
  if (Object.entries(change).every(([key, value]) => before[key as keyof Layout] === value)) return;
  writeStored(LAYOUT_KEY, { ...readStored<Partial<Layout>>(LAYOUT_KEY, {}), ...change });
}

export function sidebarShows(layout: Layout): boolean {
  return layout.sidebarOpen && !layout.chatWide;
}

export function toggleSidebar(): void {
  changeLayout({ sidebarOpen: !sidebarShows(readLayout()), chatWide: false });
}

export function showView(view: SideView): void {
  changeLayout({ view, sidebarOpen: true, chatWide: false });
}

export function toggleChat(): void {
  changeLayout({ chatOpen: !readLayout().chatOpen, chatWide: false });
}

export function toggleWideChat(): void {
  changeLayout({ chatOpen: true, chatWide: !readLayout().chatWide });
}
