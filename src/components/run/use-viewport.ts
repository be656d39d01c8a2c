import { useCallback, useState } from "react";

/** What a scrolling element shows, so that only that need be drawn. */
export function useViewport() {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const [box, setBox] = useState({ left: 0, top: 0, width: 0, height: 0 });
  const ref = useCallback((node: HTMLElement) => {
    const measure = () =>
      setBox({ left: node.scrollLeft, top: node.scrollTop, width: node.clientWidth, height: node.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(node);
    node.addEventListener("scroll", measure, { passive: true });
    setElement(node);
    return () => {
      observer.disconnect();
      node.removeEventListener("scroll", measure);
    };
  }, []);
  return { ref, element, box };
}
