export const knownFailures = {};
