export type * from './commands';
export { HandrailError } from './errors';
export { App, Instance, Machine, Window } from './machine';
export { Session } from './session';
export { AccessibilityTree, ariaRoleToString } from './tree';
export {
  type AccessibilityNodeJs,
  AriaRole,
  type BoundingBox,
  FocusPolicy,
  TraversalOrder,
  Visibility,
} from './values';
