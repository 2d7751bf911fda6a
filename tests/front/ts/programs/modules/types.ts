export interface Settings {
  depth: number;
}
export type Unused = {};
export enum Level {
  Low,
  High,
}
