import { z } from "zod";
import { defineOperation } from "../operation";
import { query, router } from "../trpc/procedures";
import { readChunks, readLines } from "./read";

const lineNumber = z.int32();

const getLines = defineOperation({
  permission: "read",
  input: z.object({ jobId: z.string(), from: lineNumber, count: z.number().int().min(0).max(2_000) }),
  run: ({ db }, { jobId, from, count }) => readLines(db, jobId, from, count),
});

const getChunks = defineOperation({
  permission: "read",
  input: z.object({ jobId: z.string(), fromLine: lineNumber.min(0) }),
  async run({ db }, { jobId, fromLine }) {
    const chunks = await readChunks(db, jobId, fromLine);
    const last = chunks.at(-1);
    return {
      chunks: chunks.map(({ stream, bytes }) => ({ stream, base64: Buffer.from(bytes).toString("base64") })),
      nextLine: last ? last.firstLine + last.lineCount : fromLine,
    };
  },
});

export const logRouter = router({ lines: query(getLines), chunks: query(getChunks) });
