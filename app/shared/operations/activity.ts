export const activityOperations = {};
