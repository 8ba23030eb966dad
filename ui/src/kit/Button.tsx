import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import styles from "./Button.module.css";
import { classes } from "./classes";
import { type Hinted, KeysHint } from "./KeysHint";
import { Tooltip, type TooltipProps } from "./Tooltip";

export type ButtonVariant = "primary" | "secondary" | "ghost" | "danger";

export interface ButtonProps extends ComponentProps<"button">, Hinted {
  variant?: ButtonVariant;
  icon?: LucideIcon;
}

export function Button({
  variant = "secondary",
  icon: Icon,
  keys,
  keysOf,
  className,
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={classes(styles.button, styles[variant], className)} {...rest}>
      {Icon && <Icon size={14} aria-hidden />}
      {children}
      {(keys || keysOf) && <KeysHint className={styles.keys} keys={keys} keysOf={keysOf} aria-hidden />}
    </button>
  );
}

export interface IconButtonProps extends ComponentProps<"button">, Hinted {
  icon: LucideIcon;
  label: string;
  variant?: ButtonVariant;
  size?: number;
  tooltipSide?: TooltipProps["side"];
}

export function IconButton(props: IconButtonProps): ReactNode {
  const {
    icon: Icon,
    label,
    keys,
    keysOf,
    variant = "ghost",
    size = 15,
    tooltipSide,
    className,
    children,
    ...rest
  } = props;
  return (
    <Tooltip label={label} keys={keys} keysOf={keysOf} side={tooltipSide}>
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
