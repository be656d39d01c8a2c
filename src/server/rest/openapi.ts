import { packageVersion } from "@/node/package";
import { inputSchemaOf, PROCEDURES, type Procedure } from "./procedures";
import { isTextField } from "./query-input";

const json = (schema: object) => ({ "application/json": { schema } });

const RESPONSES = {
  200: { description: "The result", content: json({}) },
  "4XX": { $ref: "#/components/responses/Refusal" },
};

function describeProcedure(path: string, procedure: Procedure) {
  const schema = inputSchemaOf(procedure);
  const { properties, required = [] } = schema;
  const common = {
    operationId: path.replace(".", "_"),
    tags: [path.split(".")[0]],
    description: `Takes the permission "${procedure.permission}".`,
    responses: RESPONSES,
  };
  if (procedure.type === "mutation") {
    const takesInput = Object.keys(schema).length > 0;
    return { post: { ...common, ...(takesInput && { requestBody: { required: true, content: json(schema) } }) } };
  }
  const parameters = Object.entries(properties ?? {}).map(([name, field]) => ({
    ...{ name, in: "query", required: required.includes(name) },
    ...(isTextField(field) ? { schema: field } : { content: json(Object(field)) }),
  }));
  return { get: { ...common, parameters } };
}

export function describeApi(publicUrl: string) {
  const paths = [...PROCEDURES].map(([path, procedure]) => [
    `/${path.replace(".", "/")}`,
    describeProcedure(path, procedure),
  ]);
  const refusal = { type: "object", properties: { message: { type: "string" } }, required: ["message"] };
  return {
    openapi: "3.1.0",
    info: { title: "Ralph Fleet", version: packageVersion() },
    servers: [{ url: `${publicUrl}/api/v1` }],
    security: [{ token: [] }],
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: { Refusal: { description: "Why nothing was done", content: json(refusal) } },
    },
  };
}
