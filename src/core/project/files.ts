import { z } from "zod";
import { repositoryPathSchema } from "../checks";

export const MAX_FILE_BYTES = 128 * 1024;
export const MAX_FILES = 20;
export const FILE_TOO_LARGE = `A secret file may have ${MAX_FILE_BYTES / 1024} KB at most`;

/** A file such as .env, which commands find in the workspace and which is never committed. */
export const secretFileSchema = z.object({
  path: repositoryPathSchema,
  base64: z.base64().max(Math.ceil(MAX_FILE_BYTES / 3) * 4, FILE_TOO_LARGE),
});
export type SecretFile = z.infer<typeof secretFileSchema>;

/** Later lists win. */
export function mergeFiles(...lists: SecretFile[][]): SecretFile[] {
  return [...new Map(lists.flat().map((file) => [file.path, file])).values()];
}
