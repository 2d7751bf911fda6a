/**
 * Which register is taken at which position: one bit each, in words of 32 positions, with the
 * words of all registers side by side. Each word also lists the pieces that set its bits, for
 * eviction; bits that no piece owns are reserved by fixed operands and clobbers.
 */

import { IntList } from "../../machine/int-list.ts";
import {
  classOf,
  maskOf,
  REGISTER_COUNT,
  type Register,
  type RegisterClass,
  type RegisterMask,
  registerOf,
} from "../../machine/registers.ts";
import { filled, ints, lowestBit, NO_INTS, NONE } from "../scratch.ts";
import type { Position } from "./flow-graph.ts";
import { bitsWithin } from "./position-sets.ts";

enum OwnerField {
  Piece,
  Bits,
  Next,
  Size,
}

export class Occupancy {
  /** By class: the registers that are reserved somewhere. */
  readonly reservedAnywhere: RegisterMask[] = [0, 0];
  /** Set by `findTaken`. */
  firstTaken: Position = 0;
  lastTaken: Position = 0;
  isTakenByReservation = false;

  private size = 0;
  private taken = NO_INTS;
  private reserved = NO_INTS;
  private firstOwner = NO_INTS;
  private readonly owners = new IntList();

  reset(positionCount: number): void {
    const size = ((positionCount >> 5) + 1) * REGISTER_COUNT;
    this.size = size;
    this.taken = filled(this.taken, size, 0);
    this.firstOwner = filled(this.firstOwner, size, NONE);
    this.owners.clear();
    this.reservedAnywhere[0] = 0;
    this.reservedAnywhere[1] = 0;
  }

  reserve(register: Register, position: Position): void {
    this.taken[(position >> 5) * REGISTER_COUNT + register] |= 1 << position;
    this.reservedAnywhere[classOf(register)] |= maskOf(register);
  }

  reserveAll(registerClass: RegisterClass, registers: RegisterMask, position: Position): void {
    const first = (position >> 5) * REGISTER_COUNT + registerOf(registerClass, 0);
    for (let left = registers; left !== 0; left &= left - 1) {
      this.taken[first + lowestBit(left)] |= 1 << position;
    }
    this.reservedAnywhere[registerClass] |= registers;
  }

  /** Call this after the last reservation. */
  closeReservations(): void {
    this.reserved = ints(this.reserved, this.size);
    this.reserved.set(this.taken.subarray(0, this.size));
  }

  isFree(register: Register, from: Position, to: Position): boolean {
    for (let word = from >> 5; word << 5 < to; word++) {
      const bits = this.taken[word * REGISTER_COUNT + register];
      if ((bits & bitsWithin(word, from, to)) !== 0) return false;
    }
    return true;
  }

  /** Those of `candidates` that are free throughout a range. */
  freeAmong(
    registerClass: RegisterClass,
    candidates: RegisterMask,
    from: Position,
    to: Position,
  ): RegisterMask {
    let free = candidates;
    for (let word = from >> 5; word << 5 < to && free !== 0; word++) {
      const bits = bitsWithin(word, from, to);
      const first = word * REGISTER_COUNT + registerOf(registerClass, 0);
      for (let left = free; left !== 0; left &= left - 1) {
        if ((this.taken[first + lowestBit(left)] & bits) !== 0) free ^= left & -left;
      }
    }
    return free;
  }

  /** Whether a register is taken within a range. If so, the three fields for this say more. */
  findTaken(register: Register, from: Position, to: Position): boolean {
    let isFound = false;
    for (let word = from >> 5; word << 5 < to; word++) {
      const cell = word * REGISTER_COUNT + register;
      const bits = this.taken[cell] & bitsWithin(word, from, to);
      if (bits === 0) continue;
      if (!isFound) {
        isFound = true;
        this.firstTaken = (word << 5) + lowestBit(bits);
        this.isTakenByReservation = false;
      }
      this.lastTaken = (word << 5) + 31 - Math.clz32(bits);
      if ((this.reserved[cell] & bits) !== 0) this.isTakenByReservation = true;
    }
    return isFound;
  }

  occupy(register: Register, from: Position, to: Position, pieceId: number): void {
    for (let word = from >> 5; word << 5 < to; word++) {
      const cell = word * REGISTER_COUNT + register;
      const bits = bitsWithin(word, from, to);
      const owner = this.owners.extend(OwnerField.Size);
      const owners = this.owners.items;
      owners[owner + OwnerField.Piece] = pieceId;
      owners[owner + OwnerField.Bits] = bits;
      owners[owner + OwnerField.Next] = this.firstOwner[cell];
      this.firstOwner[cell] = owner;
      this.taken[cell] |= bits;
    }
  }

  /** Undoes `occupy` of the same range. */
  release(register: Register, from: Position, to: Position): void {
    const owners = this.owners.items;
    for (let word = from >> 5; word << 5 < to; word++) {
      const cell = word * REGISTER_COUNT + register;
      const bits = bitsWithin(word, from, to);
      let previous = NONE;
      let owner = this.firstOwner[cell];
      while (owners[owner + OwnerField.Bits] !== bits) {
        previous = owner;
        owner = owners[owner + OwnerField.Next];
      }
      if (previous === NONE) this.firstOwner[cell] = owners[owner + OwnerField.Next];
      else owners[previous + OwnerField.Next] = owners[owner + OwnerField.Next];
      this.taken[cell] &= ~bits;
    }
  }

  /**
   * Appends the ids of the pieces that hold a register within a range, perhaps repeatedly.
   * Returns false, having stopped early, if the register is reserved there.
   */
  collectOwners(register: Register, from: Position, to: Position, pieceIds: IntList): boolean {
    const owners = this.owners.items;
    for (let word = from >> 5; word << 5 < to; word++) {
      const cell = word * REGISTER_COUNT + register;
      let unexplained = this.taken[cell] & bitsWithin(word, from, to);
      let owner = this.firstOwner[cell];
      for (; unexplained !== 0; owner = owners[owner + OwnerField.Next]) {
        if (owner === NONE) return false;
        if ((owners[owner + OwnerField.Bits] & unexplained) === 0) continue;
        unexplained &= ~owners[owner + OwnerField.Bits];
        pieceIds.push(owners[owner + OwnerField.Piece]);
      }
    }
    return true;
  }
}
