export const healthOperations = {};
