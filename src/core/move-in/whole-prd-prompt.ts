const OPENING = `{{> story}}

The instructions below were written for a loop over the whole PRD. In this iteration, do the story above and no other:
other agents have those. Stay on the branch that is checked out, and do not push. Once this one story is done, end your
final message with {{marker}} and nothing after it, whatever they say about that tag.

`;

/** A prompt that lets the agent pick its story would have it do one that it was not given. */
export const forOneStory = (template: string) => OPENING + template;

/** Plain text as a template that prints it. */
export const literal = (text: string) => text.replaceAll("{{", "\\{{");
