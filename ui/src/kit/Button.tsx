import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import styles from "./Button.module.css";
import { classes } from "./classes";
import { formatKeys } from "./keys";
import { Tooltip, type TooltipProps } from "./Tooltip";

export type ButtonVariant = "primary" | "secondary" | "ghost" | "danger";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: ButtonVariant;
  icon?: LucideIcon;
  /** Shown as a hint. It binds nothing, and is not part of the button's name. */
  keys?: string;
}

export function Button({
  variant = "secondary",
  icon: Icon,
  keys,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={classes(styles.button, styles[variant], className)} {...rest}>
      {Icon && <Icon size={14} aria-hidden />}
      {children}
      {keys && (
        <span className={styles.keys} aria-hidden>
          {formatKeys(keys)}
        </span>
      )}
    </button>
  );
}

export interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  keys?: string;
  variant?: ButtonVariant;
  size?: number;
  tooltipSide?: TooltipProps["side"];
}

export function IconButton(props: IconButtonProps): ReactNode {
  const { icon: Icon, label, keys, variant = "ghost", size = 15, tooltipSide, className, children, ...rest } = props;
  return (
    <Tooltip label={label} keys={keys} side={tooltipSide}>
      <button
        type="button"
        aria-label={label}
        className={classes(styles.button, styles[variant], styles.square, className)}
        {...rest}
      >
        <Icon size={size} aria-hidden />
        {children}
      </button>
    </Tooltip>
  );
}
