import { create } from "zustand";
import { toWireError, type WireError } from "../api";

export interface Toast {
  message: string;
  detail?: string;
  action?: { label: string; run(): unknown };
  /** An error stays until it is dismissed. */
  error?: boolean;
}

export type ShownToast = Toast & { id: number };

const MOST_TOASTS = 3;
let nextId = 1;

export const useToasts = create<{ toasts: ShownToast[] }>(() => ({ toasts: [] }));

export function showToast(toast: Toast): void {
  useToasts.setState(({ toasts }) => {
    const others = toasts.filter((shown) => shown.message !== toast.message);
    return { toasts: [...others, { ...toast, id: nextId++ }].slice(-MOST_TOASTS) };
  });
}

export function showWireError(error: WireError): void {
  showToast({ message: error.message, detail: error.hint, error: true });
}

export function showError(thrown: unknown): void {
  showWireError(toWireError(thrown));
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}
