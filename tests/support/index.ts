export { ADMIN, createAdmin, signIn } from "./account";
export { openBrowser } from "./browser";
export { descendantsOf, findDescendant, isRunning } from "./processes";
export { cleanEnvironment, findProgram, requireProgram, runCli, runProgram, startProgram } from "./programs";
export { git, makeRepository, writeFiles } from "./repository";
export { connectTo, freePort, startServer } from "./server";
export { temporaryFolder } from "./temporary";
export { waitFor } from "./wait-for";
