import type { ImportCounts, ImportProblem, ImportResult } from '../../shared';
import { remark } from '../files/found';
import type { Line } from '../lists/lines';

// The result is held in memory.
const MOST_PROBLEMS = 200_000;

/** Gathers a run's problems for the service that returns them. */
export function collectProblems(): {
  onLines(lines: Line[]): void;
  resultOf(counts: ImportCounts): ImportResult;
} {
  const problems: ImportProblem[] = [];
  let unlisted = 0;
  return {
    onLines(lines) {
      for (const { where, title, documentId, problems: own } of lines) {
        if (problems.length >= MOST_PROBLEMS) unlisted += own.length;
        else {
          problems.push(
            ...own.map((problem) => ({
              where,
              ...problem,
              title,
              ...(documentId && { documentId }),
            }))
          );
        }
      }
    },
    resultOf(counts) {
      const { problem } = remark('file', `${unlisted} more problems are not listed.`);
      return {
        ...counts,
        problems: unlisted ? [...problems, { ...problem, title: null }] : problems,
      };
    },
  };
}
