/* Pure code, which the admin panel runs too. */
export * from './api';
export * from './fields';
export { starsOf } from './fields/community';
export * from './fields/inputs';
export { playerOf } from './fields/player';
export * from './fields/spec';
export { cleanTags } from './fields/tags';
export * from './ids';
export * from './import-report';
export * from './public-types';
export * from './rules/check';
export * from './rules/spell';
export * from './rules/storable';
export * from './rules/warnings';
export * from './settings-page';
export * from './video';
