import dynamic from "next/dynamic";
import { LoadingState } from "@/components/common/states";

/** The diff between two commits, whose code loads when it is first shown. */
export const Changes = dynamic(() => import("./commit-diff"), { ssr: false, loading: () => <LoadingState /> });
