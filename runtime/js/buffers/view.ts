/**
 * Buffers and the views on them. A buffer's bytes lie outside the heap and never move: one that
 * can grow has room for its greatest length from the start. A view keeps its own address and
 * length, so that an access checks one bound, and its buffer corrects them when it changes.
 */

import { WeakList } from "../../heap/cell.ts";
import type { ExternalMemory } from "../../heap/external.ts";
import { readWeak, writeWeak } from "../../heap/manager.ts";
import {
  advance,
  hole,
  type int,
  isLinked,
  max,
  nullPointer,
  type Pointer,
  type uint8,
  type uint32,
  unlikely,
} from "../../system.ts";
import { throwTypeError } from "../core/errors.ts";
import { JSObject } from "../core/object.ts";
import type { Shape } from "../core/shape.ts";
import { elementShift } from "./element.ts";

/** As a buffer's `maxByteLength`: it cannot be resized. */
export const NOT_RESIZABLE = -1;
/** As a view's `fixedLength`: it ends where its buffer does. */
export const FOLLOWS_BUFFER = -1;

export class JSArrayBuffer extends JSObject {
  /** Most buffers have only this view. Any others are held weakly. */
  private firstView: JSView | undefined = undefined;
  private otherViews: WeakList | undefined = undefined;
  private otherViewCount: uint32 = 0;

  /** `memory` is undefined once the buffer is detached. */
  constructor(
    shape: Shape,
    public memory: ExternalMemory | undefined,
    public byteLength: int,
    readonly maxByteLength: int,
    readonly isShared: boolean,
  ) {
    super(shape);
  }

  /** @inline */
  get isDetached(): boolean {
    return this.memory === undefined;
  }

  /** @inline */
  get isResizable(): boolean {
    return this.maxByteLength !== NOT_RESIZABLE;
  }

  /** @inline */
  get data(): Pointer {
    const memory = this.memory;
    return memory === undefined ? nullPointer : memory.data;
  }

  requireAttached(method: string): void {
    if (this.isDetached) throwDetached(method);
  }

  /** Lets go of the bytes, which are freed unless another buffer has taken them over. */
  detach(): void {
    this.memory = undefined;
    setBufferLength(this, 0);
  }

  refreshViews(): void {
    const first = this.firstView;
    if (first !== undefined) first.followBuffer();
    const others = this.otherViews;
    if (others === undefined) return;
    for (let index = 0; index < this.otherViewCount; index++) {
      const view = readWeak(others, index);
      if (view instanceof JSView) view.followBuffer();
    }
  }

  addView(view: JSView): void {
    if (this.firstView === undefined) {
      this.firstView = view;
      return;
    }
    let others = this.otherViews;
    if (others === undefined || this.otherViewCount === others.length) others = this.pruneViews();
    writeWeak(others, this.otherViewCount++, view);
  }

  /** Drops the views that have died, and makes room for as many again as are left. */
  private pruneViews(): WeakList {
    const old = this.otherViews ?? new WeakList(0);
    let living = 0;
    for (let index = 0; index < old.length; index++) if (readWeak(old, index) !== hole) living++;
    const views = new WeakList(living * 2 + 4);
    this.otherViewCount = 0;
    for (let index = 0; index < old.length; index++) {
      const view = readWeak(old, index);
      if (view !== hole) writeWeak(views, this.otherViewCount++, view);
    }
    this.otherViews = views;
    return views;
  }
}

/** Only a program that can reach this has its buffers keep track of their views. @noinline */
export function setBufferLength(buffer: JSArrayBuffer, byteLength: int): void {
  buffer.byteLength = byteLength;
  buffer.refreshViews();
}

/** @cold */
export function throwDetached(method: string): never {
  throwTypeError(`Cannot perform ${method} on a detached ArrayBuffer`);
}

/** A typed array, or a `DataView`, whose elements are bytes. */
export abstract class JSView extends JSObject {
  /** The address of the first element. */
  data: Pointer = nullPointer;
  /** The number of elements; zero while it is out of bounds. */
  length: int = 0;
  /** Its buffer is detached, or has become too short for it. */
  isOutOfBounds: boolean = false;

  constructor(
    shape: Shape,
    readonly kind: uint8,
    readonly buffer: JSArrayBuffer,
    readonly byteOffset: int,
    readonly fixedLength: int,
  ) {
    super(shape);
    this.followBuffer();
    if (isLinked(setBufferLength)) buffer.addView(this);
  }

  /** @inline */
  get shift(): int {
    return elementShift(this.kind);
  }

  /** @inline */
  get byteLength(): int {
    return this.length << this.shift;
  }

  /** @inline */
  addressAt(index: int): Pointer {
    return advance(this.data, index << this.shift);
  }

  followBuffer(): void {
    const room = (this.buffer.byteLength - this.byteOffset) >> this.shift;
    const length = this.fixedLength === FOLLOWS_BUFFER ? max(room, 0) : this.fixedLength;
    this.isOutOfBounds = this.buffer.isDetached || length > room;
    this.length = this.isOutOfBounds ? 0 : length;
    this.data = advance(this.buffer.data, this.byteOffset);
  }

  /** @inline */
  requireInBounds(method: string): void {
    if (unlikely(this.isOutOfBounds)) throwDetached(method);
  }
}
