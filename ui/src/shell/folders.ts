import { create } from "zustand";
import { isDesktop, pickFolder } from "../api";
import { openWorkspace } from "./workspace";

export const useFolderDialog = create<{ open: boolean }>(() => ({ open: false }));

export function chooseFolderByPath(): void {
  useFolderDialog.setState({ open: true });
}

export async function chooseFolder(): Promise<void> {
  if (!isDesktop) return chooseFolderByPath();
  const path = await pickFolder();
  if (path !== null) await openWorkspace(path);
}
