import { create } from "zustand";
import { isDesktop, pickFolder } from "../api";
import type { FolderPurpose } from "../features/welcome";
import { openWorkspace } from "./workspace";

export const useFolderDialog = create<{ purpose: FolderPurpose | null }>(() => ({ purpose: null }));

const OPENING: FolderPurpose = { title: "Open Folder", verb: "Open", use: openWorkspace };

export function chooseFolderByPath(): void {
  useFolderDialog.setState({ purpose: OPENING });
}

export async function chooseFolder(purpose: FolderPurpose = OPENING): Promise<void> {
  if (!isDesktop) return useFolderDialog.setState({ purpose });
  const path = await pickFolder(purpose.title);
  if (path !== null) await purpose.use(path);
}
