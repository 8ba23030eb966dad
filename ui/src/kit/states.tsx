import { CircleAlert, LoaderCircle, type LucideIcon, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import type { WireError } from "../api";
import { Button } from "./Button";
import { Sentence } from "./Sentence";
import styles from "./states.module.css";
import { keepTurning } from "./turning";

export interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** What to do. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className={styles.state}>
      {Icon && <Icon className={styles.icon} size={22} aria-hidden />}
      <p className={styles.title}>{title}</p>
      {children && <div className={styles.detail}>{children}</div>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}

/** Without a label it is decoration. */
export function Spinner({ size = 14, label }: { size?: number; label?: string }): ReactNode {
  const naming = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return <LoaderCircle ref={keepTurning} className={styles.spinner} size={size} {...naming} />;
}

/** It appears after a moment, so that quick work does not flash. */
export function Loading({ label = "Loading…" }: { label?: string }): ReactNode {
  return (
    <div className={styles.loading} role="status">
      <Spinner />
      {label}
    </div>
  );
}

interface ErrorStateProps {
  error: WireError;
  onRetry?(): void;
  /** More buttons, after the one that tries again. */
  children?: ReactNode;
}

export function ErrorState({ error, onRetry, children }: ErrorStateProps): ReactNode {
  return (
    <div className={styles.state} role="alert">
      <CircleAlert className={styles.errorIcon} size={22} aria-hidden />
      <p className={styles.title}>
        <Sentence>{error.message}</Sentence>
      </p>
      <p className={styles.detail}>
        <Sentence>{error.hint}</Sentence>
      </p>
      {onRetry && (
        <div className={styles.action}>
          <Button icon={RotateCw} onClick={() => onRetry()}>
            Try again
          </Button>
          {children}
        </div>
      )}
    </div>
  );
}
