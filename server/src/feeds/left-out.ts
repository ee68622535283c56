import type { Row } from '../catalogue/columns';
import { markAfterBuild, saveMarks, wasDerivedInFormat1 } from '../catalogue/marks';
import { REDERIVE_BATCH, refreshRows } from '../catalogue/rederive';
import type { App } from '../settings';
import type { LeftOut } from '../shared';
import { groupBy, inBatches } from '../util/batches';

/** Corrects, in the background, the rows whose stored mark a build has found to be wrong. */
export function createMarker({ strapi, settings, background }: App): {
  note(rows: Row[], leftOut: Map<Row, LeftOut>): void;
  save(): void;
} {
  const outdated: Row[] = [];
  const changed: { row: Row; mark: string | null }[] = [];

  async function write(): Promise<void> {
    for await (const batch of inBatches(outdated, REDERIVE_BATCH)) await refreshRows(strapi, batch);
    for (const [mark, group] of groupBy(changed, ({ mark }) => mark)) {
      const rows = group.map(({ row }) => row);
      for await (const batch of inBatches(rows, 500)) await saveMarks(strapi, batch, mark);
    }
  }

  return {
    note(rows, leftOut) {
      for (const row of rows) {
        const mark = markAfterBuild(row, leftOut.get(row), settings.bases);
        if (wasDerivedInFormat1(row)) outdated.push(row);
        else if (row.leftOut !== mark) changed.push({ row, mark });
      }
    },
    save() {
      if (outdated.length || changed.length) background.start('Noting what was left out', write);
    },
  };
}
