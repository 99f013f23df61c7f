export const settingsOperations = {};
