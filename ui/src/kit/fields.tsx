import type { ComponentProps, ReactNode } from "react";
import { classes } from "./classes";
import styles from "./fields.module.css";

export function TextInput({ className, ...rest }: ComponentProps<"input">): ReactNode {
  return (
    <input
      className={classes(styles.input, className)}
      autoComplete="off"
      autoCapitalize="off"
      autoCorrect="off"
      spellCheck={false}
      {...rest}
    />
  );
}

export interface SwitchProps extends Omit<ComponentProps<"button">, "onChange"> {
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Switch({ checked, onChange, ...rest }: SwitchProps): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={checked}
      className={styles.switch}
      onClick={() => onChange(!checked)}
      {...rest}
    />
  );
}
