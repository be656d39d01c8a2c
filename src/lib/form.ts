import type { SyntheticEvent } from "react";

/** An onSubmit handler that gets the form's fields by name. */
export function submitWith(handle: (field: (name: string) => string, form: HTMLFormElement) => unknown) {
  return (event: SyntheticEvent<HTMLFormElement>) => {
    event.preventDefault();
    // React would carry the event out of a dialog to the form behind it.
    event.stopPropagation();
    const data = new FormData(event.currentTarget);
    handle((name) => String(data.get(name) ?? ""), event.currentTarget);
  };
}

export function splitList(text: string, separator: string | RegExp): string[] {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}
