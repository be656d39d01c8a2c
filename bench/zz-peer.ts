import { runPeer } from "./engine/ralph-tui";
import { AGENT, independent } from "./engine/workloads";
import { writeFiles } from "../tests/support";
process.env.RALPH_TEST_ROOT="/tmp/lead-scratch";
writeFiles("/tmp/lead-scratch",{claude:AGENT});
(async()=>{ for (const parallel of [1,4]) console.log(await runPeer("/tmp/lead-scratch/claude",{stories:independent(4,0.1),parallel})) })()
