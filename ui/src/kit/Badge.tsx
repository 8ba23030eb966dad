import type { ComponentProps, ReactNode } from "react";
import styles from "./Badge.module.css";
import { classes } from "./classes";

export interface BadgeProps extends ComponentProps<"span"> {
  tone?: "neutral" | "accent" | "added" | "removed" | "info";
}

export function Badge({ tone = "neutral", className, ...rest }: BadgeProps): ReactNode {
  return <span className={classes(styles.badge, className)} data-tone={tone} {...rest} />;
}
