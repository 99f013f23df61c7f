// Apart from the schemas, so that the screens can import them without zod.

/** The most entities that are drawn at once. */
export const MOST_GRAPH_NODES = 2_000;
