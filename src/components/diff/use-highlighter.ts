import { useQuery } from "@tanstack/react-query";

/** Undefined until its code has loaded; text stays plain until then. */
export function useHighlighter() {
  return useQuery({
    queryKey: ["highlighter"],
    queryFn: async () => (await import("./highlight")).highlightLines,
    staleTime: "static",
  }).data;
}
