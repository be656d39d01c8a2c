import { UserError } from "@/core/errors";
import { compareStories, inWorkOrder } from "@/core/prd/compare";
import { explainReading } from "@/core/prd/explain";
import { defineOperation } from "../operation";
import { findVersion, readDocument } from "./document";
import { importSchema } from "./fields";
import { keepProgress, readIncoming } from "./incoming";

const MAX_SHOWN = 200;

/** What an import would do. A file that cannot be read is an answer here, not a failure. */
export const previewImport = defineOperation({
  permission: "prd:edit",
  input: importSchema,
  async run(context, input) {
    const { db } = context;
    try {
      const { file, prd: read, target } = await readIncoming(context, input);
      const document = target && (await readDocument(db, target));
      const { prd } = document ? await keepProgress(db, document, file, read) : { prd: read };
      const differences = document ? compareStories(document.prd.stories, prd.stories) : [];
      const latest = target && (await findVersion(db, target.id, target.version));
      const reading = {
        ...explainReading(file),
        name: prd.name,
        branchName: prd.branchName,
        storyCount: prd.stories.length,
        doneCount: prd.stories.filter(({ passes }) => passes).length,
        stories: inWorkOrder(prd.stories).slice(0, MAX_SHOWN),
        updates: latest && { prdId: latest.prdId, version: latest.number, authorName: latest.authorName, differences },
      };
      return { reading, problem: null };
    } catch (error) {
      if (error instanceof UserError) return { reading: null, problem: error.message };
      throw error;
    }
  },
});
