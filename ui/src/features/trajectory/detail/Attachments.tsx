import type { ReactNode } from "react";
import type { Attachment, Event } from "../../../api";
import { countOf } from "../../../kit/format";
import styles from "./Detail.module.css";
import { Entry } from "./Entry";
import { holds } from "./sought";

function attachmentsOf(event: Event): Attachment[] {
  if (event.type === "round_start") return event.attachments ?? [];
  return event.type === "message_delivered" ? (event.message.attachments ?? []) : [];
}

/** What came with a prompt, as the model was sent it. One that holds the sought text is open. */
export function Attachments({ events, sought }: { events: readonly Event[]; sought: string }): ReactNode {
  return events.flatMap(attachmentsOf).map(({ name, text, image }, index) => {
    const open = holds(text, sought);
    const size = text ? countOf(text.length, "character") : image ? "image" : "its name only";
    return (
      <Entry key={`${index} ${open}`} name="attached" line={name} size={size} open={open}>
        {text && <pre className={styles.text}>{text}</pre>}
        {image?.data && (
          <img className={styles.image} src={`data:${image.media_type};base64,${image.data}`} alt={name} />
        )}
      </Entry>
    );
  });
}
