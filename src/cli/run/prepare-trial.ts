import type { TrialInput } from "@/protocol/inputs";
import { connect } from "../connection/connect";
import { findCommit, openRepository, readBranches } from "../git/repository";
import type { TrialFlags } from "../program/project-commands";
import { withEnvironment } from "./environment-layer";
import { readSecretFiles } from "./files";
import { sendRepository } from "./send";
import { readSettings } from "./settings";
import { readVariables } from "./variables";

/** Sends HEAD to the server, to be tried out in a test or a shell. */
export async function prepareTrial(flags: TrialFlags) {
  const variables = readVariables(flags.env);
  const { settings, fromEnvironment } = await withEnvironment(await readSettings(flags));
  const repository = await openRepository();
  const { root } = repository;
  const files = await readSecretFiles(root, flags.secretFile);
  const [head, { defaultBranch }] = await Promise.all([findCommit(root, "HEAD"), readBranches(root)]);
  const server = await connect();
  const sent = await sendRepository(server, { ...repository, defaultBranch, head });
  return { server, input: { ...sent, settings, fromEnvironment, variables, files } satisfies TrialInput };
}
