import type { Match } from "../detect/types.ts";

/** Matches in order of `start`. An array will do. */
export interface Matches {
  readonly length: number;
  at(index: number): Match | undefined;
}

/** Numbers for each match: its start, its end and its kind. */
const WIDTH = 3;

/** The matches of one reading, at twelve bytes each. As objects, those of a dense text outweigh the text. */
export class PackedMatches {
  length = 0;
  /** The first match of each kind. */
  private readonly samples: Match[] = [];
  private numbers = new Int32Array(4 * WIDTH);

  add(match: Match): void {
    const at = this.length++ * WIDTH;
    if (at === this.numbers.length) {
      const larger = new Int32Array(at * 4);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    const { numbers, samples } = this;
    let sample = 0;
    while (sample < samples.length && samples[sample].kind !== match.kind) sample++;
    if (sample === samples.length) samples.push(match);
    numbers[at] = match.start;
    numbers[at + 1] = match.end;
    numbers[at + 2] = sample;
  }

  at(index: number): Match {
    const at = index * WIDTH;
    const { detector, kind } = this.samples[this.numbers[at + 2]];
    return { detector, kind, start: this.numbers[at], end: this.numbers[at + 1] };
  }

  /** Those from `start` to `end`, less any of a kind in `spared`. */
  select(start: number, end: number, spared: ReadonlySet<string> | undefined): Matches {
    if (spared === undefined) return new Run(this, start, end - start);
    const kept = new PackedMatches();
    for (let index = start; index < end; index++) {
      const match = this.at(index);
      if (!spared.has(match.kind)) kept.add(match);
    }
    return kept;
  }
}

class Run implements Matches {
  constructor(private readonly all: PackedMatches, private readonly start: number, readonly length: number) {}

  at(index: number): Match {
    return this.all.at(this.start + index);
  }
}
