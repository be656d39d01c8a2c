import { useState } from "react";

/** Text that is being typed, kept through a reload of the tab. */
export function useUnsent(name: string): [string, (text: string) => void] {
  const key = `unsent ${name}`;
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? "");
  function write(next: string) {
    setText(next);
    if (next) sessionStorage.setItem(key, next);
    else sessionStorage.removeItem(key);
  }
  return [text, write];
}
