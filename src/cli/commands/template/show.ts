import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { plain, stderr, stdout } from "../../output/terminal";
import type { TemplateFlags } from "../../program/prd-commands";
import { findProject } from "../../project/find";

const SOURCES = {
  default: "the built-in template",
  server: "the server's template",
  project: "the project's own template",
};

export default async function show(flags: TemplateFlags) {
  const { api } = await connect();
  const { text, source } = await api.template.get.query({
    projectId: flags.server ? undefined : await findProject(api, flags),
  });
  stderr.line(["dim", `This is ${SOURCES[source]}.`]);
  stdout.bytes(plain(text));
  return EXIT.ok;
}
