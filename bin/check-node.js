// Only syntax that an old Node still parses belongs in this folder, or it would never get to the message.
const [major, minor] = process.versions.node.split(".").map(Number);

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Ralph Fleet needs Node.js 20.19 or newer, and this is ${process.versions.node}.`);
  process.exit(1);
}
