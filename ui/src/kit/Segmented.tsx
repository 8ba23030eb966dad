import * as Primitive from "@radix-ui/react-toggle-group";
import type { ReactNode } from "react";
import styles from "./Segmented.module.css";

export interface SegmentedProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange(value: NoInfer<Value>): void;
  disabled?: boolean;
}

export function Segmented<Value extends string>(props: SegmentedProps<Value>): ReactNode {
  const { label, value, options, onChange, disabled } = props;
  return (
    <Primitive.Root
      type="single"
      className={styles.group}
      aria-label={label}
      value={value}
      disabled={disabled}
      onValueChange={(next) => next && onChange(next as Value)}
    >
      {options.map((option) => (
        <Primitive.Item key={option.value} value={option.value} className={styles.option}>
          {option.label}
        </Primitive.Item>
      ))}
    </Primitive.Root>
  );
}
