/** How long work tells of its course. `done` may come without a `total`. */
export type Progress = (label: string, done?: number, total?: number) => void;
