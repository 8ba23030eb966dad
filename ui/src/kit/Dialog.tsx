import * as Primitive from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { IconButton } from "./Button";
import { classes } from "./classes";
import styles from "./Dialog.module.css";
import { giveFocusBack } from "./giveFocusBack";

export interface DialogProps {
  open: boolean;
  onClose(): void;
  /** It has closed, and what had the focus before is gone. */
  onFocusLost?: (() => void) | undefined;
  title: string;
  description?: ReactNode;
  wide?: boolean;
  /** For a long form. */
  tall?: boolean;
  footer?: ReactNode;
  children?: ReactNode;
}

/** Focus goes to the element with `data-autofocus`, else to the dialog, and returns to where it was. */
export function Dialog(props: DialogProps): ReactNode {
  const { open, onClose, title, description, wide, tall, footer, children } = props;
  const content = useRef<HTMLDivElement>(null);
  const opener = useRef<Element | null>(null);

  function takeFocus(event: Event): void {
    event.preventDefault();
    // A menu closes as its dialog opens, so its button stands for it.
    const menu = document.activeElement?.closest("[role=menu]");
    opener.current = document.getElementById(menu?.getAttribute("aria-labelledby") ?? "") ?? document.activeElement;
    (content.current?.querySelector<HTMLElement>("[data-autofocus]") ?? content.current)?.focus();
  }

  function returnFocus(event: Event): void {
    event.preventDefault();
    if (document.activeElement === document.body) giveFocusBack(opener.current);
    if (document.activeElement === document.body) props.onFocusLost?.();
  }

  return (
    <Primitive.Root open={open} onOpenChange={(next) => next || onClose()}>
      <Primitive.Portal>
        <Primitive.Overlay className={styles.scrim} />
        <Primitive.Content
          ref={content}
          className={classes(styles.dialog, wide && styles.wide, tall && styles.tall)}
          onOpenAutoFocus={takeFocus}
          onCloseAutoFocus={returnFocus}
          {...(description ? {} : { "aria-describedby": undefined })}
        >
          <div className={styles.heading}>
            <Primitive.Title className={styles.title}>{title}</Primitive.Title>
            {description && (
              <Primitive.Description asChild>
                <div className={styles.description}>{description}</div>
              </Primitive.Description>
            )}
          </div>
          {children && <div className={styles.body}>{children}</div>}
          {footer && <div className={styles.footer}>{footer}</div>}
          <IconButton className={styles.close} icon={X} label="Close" onClick={onClose} />
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
