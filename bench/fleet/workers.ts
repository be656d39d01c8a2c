import { waitFor } from "../../tests/support";
import { simulateWorker } from "./simulated-worker";

const { url, token, count, slots } = JSON.parse(process.argv[2]);
process.on("disconnect", () => process.exit());
const printed = new Map<string, number>();
const joinedAt = Date.now();
const workers = Array.from({ length: count }, () => simulateWorker(url, token, slots, printed));
await waitFor(() => printed.size === count * slots);
process.send(Date.now() - joinedAt);
await Promise.all(workers);
process.send([...printed], () => process.exit());
