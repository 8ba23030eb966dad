import { CaseSensitive, ListFilter, type LucideIcon, Regex, Replace, WholeWord } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../kit/Button";
import type { BoundId } from "../../kit/defaultKeys";
import { TextInput } from "../../kit/fields";
import { changeForm, type Form } from "./form";
import styles from "./Search.module.css";

interface Toggle {
  key: "matchCase" | "wholeWord" | "regex" | "replacing" | "filtering";
  icon: LucideIcon;
  label: string;
  keysOf?: BoundId;
}

export const TOGGLES: Toggle[] = [
  { key: "matchCase", icon: CaseSensitive, label: "Match case", keysOf: "search.matchCase" },
  { key: "wholeWord", icon: WholeWord, label: "Whole word", keysOf: "search.wholeWord" },
  { key: "regex", icon: Regex, label: "Regular expression", keysOf: "search.regex" },
  { key: "replacing", icon: Replace, label: "Show replace" },
  { key: "filtering", icon: ListFilter, label: "Filter files" },
];

interface SearchFieldsProps {
  form: Form;
  invalid: boolean;
  /** Beside the replacement. */
  replaceAll: ReactNode;
}

export function SearchFields({ form, invalid, replaceAll }: SearchFieldsProps): ReactNode {
  const field = (
    key: "query" | "replacement" | "include" | "exclude",
    label: string,
    placeholder = label,
  ): ReactNode => (
    <TextInput
      name={key}
      aria-label={label}
      aria-invalid={key === "query" && invalid}
      placeholder={placeholder}
      value={form[key]}
      onChange={(event) => changeForm({ [key]: event.target.value })}
    />
  );
  return (
    <div className={styles.fields}>
      {field("query", "Search")}
      {form.replacing && (
        <div className={styles.line}>
          {field("replacement", "Replace")}
          {replaceAll}
        </div>
      )}
      <div className={styles.line}>
        {TOGGLES.map(({ key, ...look }) => (
          <IconButton
            key={key}
            {...look}
            className={styles.toggle}
            data-apart={key === "replacing"}
            aria-pressed={form[key]}
            onClick={() => changeForm({ [key]: !form[key] })}
          />
        ))}
      </div>
      {form.filtering && field("include", "Files to include", "Include: src, *.ts")}
      {form.filtering && field("exclude", "Files to exclude", "Exclude: *.test.ts")}
    </div>
  );
}
