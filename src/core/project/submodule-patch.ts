/** Where a snapshot holds the changes inside submodules, which its tree cannot. A commit with this file never lands. */
export const SUBMODULE_PATCH = ".ralph-submodules.patch";
