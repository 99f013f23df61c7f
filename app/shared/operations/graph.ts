export const graphOperations = {};
