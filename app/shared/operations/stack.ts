export const stackOperations = {};
