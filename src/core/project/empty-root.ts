const SIGNATURE = "Ralph Fleet <ralph-fleet@localhost> 0 +0000";

/** The commit that runs start from in a repository that has none. It is the same on every server. */
export const EMPTY_ROOT = {
  id: "ff7a562f34c9472d8ad79ee8ae05d89bdbf62581",
  text: `tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904\nauthor ${SIGNATURE}\ncommitter ${SIGNATURE}\n\nStart\n`,
};
