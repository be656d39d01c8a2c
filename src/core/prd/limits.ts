export const MAX_PRD_BYTES = 10 * 1024 * 1024;
export const MAX_STORIES = 10_000;
export const MAX_DEPTH = 64;
export const MAX_ID_LENGTH = 200;

export const TOO_LARGE = "The file is larger than 10 MB. Split it into several PRDs.";
export const TOO_MANY_STORIES = "The file has more than 10,000 stories. Split it into several PRDs.";
export const TOO_DEEP = `The file is nested more than ${MAX_DEPTH} levels deep.`;
