function everyKey(valueAt: (key: string) => unknown): object {
  return new Proxy({}, { get: (_, key) => valueAt(String(key)) });
}

/** An object with the shape of a tRPC client, which hands each call to `call`. */
export function procedureProxy<Client>(call: (procedure: string, input: unknown) => Promise<unknown>): Client {
  const procedureAt = (path: string) => {
    const send = (input: unknown) => call(path, input);
    return { query: send, mutate: send };
  };
  return everyKey((router) => everyKey((name) => procedureAt(`${router}.${name}`))) as Client;
}
