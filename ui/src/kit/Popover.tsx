import * as Primitive from "@radix-ui/react-popover";
import { type ReactElement, type ReactNode, useRef } from "react";
import styles from "./Popover.module.css";

export interface PopoverProps {
  /** A button. */
  trigger: ReactElement;
  label: string;
  side?: "top" | "bottom";
  align?: "start" | "center" | "end";
  open?: boolean;
  onOpenChange?(open: boolean): void;
  children: ReactNode;
}

/** A small dialog beside its button. It takes the focus itself, so that no key changes a control by accident. */
export function Popover({ trigger, label, side, align = "start", children, ...state }: PopoverProps): ReactNode {
  const content = useRef<HTMLDivElement>(null);
  return (
    <Primitive.Root {...state}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal container={document.getElementById("overlays")}>
        <Primitive.Content
          ref={content}
          className={styles.popover}
          aria-label={label}
          side={side}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            content.current?.focus();
          }}
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
