/** GitHub shows a block quote that opens so as a box with the writer's own words, and not as a quotation. */
export const ALERT = /^\s*>\s*\[!\w+\]/;
