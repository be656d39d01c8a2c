import { z } from "zod";
import { exportJson, exportMarkdown } from "@/core/prd/export";
import { defineOperation } from "../operation";
import { findPrd, readDocument } from "./document";
import { prdInputSchema } from "./fields";

export const exportPrd = defineOperation({
  permission: "read",
  input: prdInputSchema.extend({ to: z.enum(["json", "markdown"]) }),
  async run({ db }, { prdId, to }) {
    const { prd } = await readDocument(db, await findPrd(db, prdId));
    return { text: to === "json" ? exportJson(prd) : exportMarkdown(prd) };
  },
});
